package dev.lifecycle.spring.events;

import dev.lifecycle.events.EventDelivery;
import dev.lifecycle.spring.LifecycleHandler;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The application that {@link EventProcessTests} runs in processes of its own. Its writers number the events of each key
 * in their transactions, and its handlers record each call in the same database.
 */
@EnableAutoConfiguration
class OrderService {

    static final int KEYS = 20;

    sealed interface Step {
        int key();

        /** Negative in a transaction that rolls back. */
        int number();
    }

    record Placed(int key, int number) implements Step {}

    record Paid(int key, int number) implements Step {}

    record Refunded(int key, int number) implements Step {}

    static class Refunds {

        private final OrderService service;

        Refunds(OrderService service) {
            this.service = service;
        }

        @LifecycleHandler(durable = true, owner = "orders", key = "#step.key", retryDelay = "10ms")
        void refunded(Refunded step) throws InterruptedException {
            service.record(step);
        }
    }

    private final JdbcTemplate jdbc;

    OrderService(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    public static void main(String[] arguments) {
        // A build that is killed leaves no process behind.
        ProcessHandle.current()
                .parent()
                .orElseThrow()
                .onExit()
                .thenRun(() -> Runtime.getRuntime().halt(1));
        ConfigurableApplicationContext context = SpringApplication.run(OrderService.class, arguments);
        for (int writer = 0; writer < 2; writer++) {
            var random = new Random(writer + ProcessHandle.current().pid());
            var thread = new Thread(() -> keepWriting(context, random));
            thread.start();
        }
        System.out.println("started");
    }

    @Bean
    @ConditionalOnBooleanProperty("refunds")
    Refunds refunds() {
        return new Refunds(this);
    }

    @LifecycleHandler(durable = true, owner = "orders", key = "#step.key", retryDelay = "10ms")
    void placed(Placed step) throws InterruptedException {
        record(step);
    }

    @LifecycleHandler(durable = true, owner = "orders", key = "#step.key", retryDelay = "10ms")
    void paid(Paid step) throws InterruptedException {
        record(step);
    }

    /** Takes a moment, so that a kill or an outage meets handlers in mid-run. */
    void record(Step step) throws InterruptedException {
        EventDelivery delivery = EventDelivery.current();
        if (step.number() % 11 == 0 && delivery.attempt() == 1) {
            var failure = new IllegalStateException("on purpose");
            failure.setStackTrace(new StackTraceElement[0]);
            throw failure;
        }
        jdbc.update(
                "INSERT INTO handled (key, number, kind, may_repeat) VALUES (?, ?, ?, ?)",
                step.key(),
                step.number(),
                step.getClass().getSimpleName(),
                delivery.mayBeRepeat());
        Thread.sleep(5);
    }

    private static void keepWriting(ConfigurableApplicationContext context, Random random) {
        TransactionTemplate transactions = context.getBean(TransactionTemplate.class);
        JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
        int kinds = context.containsBean("refunds") ? 3 : 2;
        while (context.isActive()) {
            try {
                pause(20);
                transactions.executeWithoutResult(transaction -> {
                    int key = random.nextInt(KEYS);
                    boolean rollsBack = random.nextInt(10) == 0;
                    String next = "UPDATE committed SET last = last + 1 WHERE key = ? AND open RETURNING last";
                    for (int found : jdbc.queryForList(next, Integer.class, key)) {
                        int number = rollsBack ? -found : found;
                        context.publishEvent(
                                List.of(new Placed(key, number), new Paid(key, number), new Refunded(key, number))
                                        .get(random.nextInt(kinds)));
                    }
                    if (random.nextInt(30) == 0) {
                        // Commits after events that were written later have been handled.
                        pause(700);
                    }
                    if (rollsBack) {
                        transaction.setRollbackOnly();
                    }
                });
            } catch (RuntimeException outage) {
                System.out.println("write failed: " + outage.getClass().getSimpleName());
            }
        }
    }

    private static void pause(long millis) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
    }
}
