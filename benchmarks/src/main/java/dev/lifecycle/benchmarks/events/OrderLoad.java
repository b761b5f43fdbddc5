package dev.lifecycle.benchmarks.events;

import dev.lifecycle.benchmarks.harness.Samples;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The load that every subject gets, in its own JVM: transactions that each insert an order and publish its event. */
final class OrderLoad {

    /** Begins the line with a subject's figures, each of which follows a tab. */
    static final String RESULT = "result";

    private static final int WRITERS = 8;
    private static final int ROUND = 10_000;
    private static final int WARM_UP_ROUNDS = Integer.getInteger("warm-up-rounds", 2);
    private static final int ROUNDS = 3;
    private static final int PACED = 400;
    private static final long PACE_NANOS = 5_000_000;
    private static final int TOTAL = (WARM_UP_ROUNDS + ROUNDS) * ROUND + PACED;
    private static final AtomicLongArray HANDLED_AT = new AtomicLongArray(TOTAL);
    private static final AtomicInteger HANDLED = new AtomicInteger();

    private final long[] committedAt = new long[TOTAL];
    private final ExecutorService writers = Executors.newFixedThreadPool(WRITERS);
    private final JdbcTemplate jdbc;
    private final TransactionTemplate transactions;
    private final IntConsumer publisher;
    private final String anyUnfinished;

    /** The event. */
    public record OrderPlaced(int id) {}

    /**
     * Creates one for a running subject.
     *
     * @param anyUnfinished a query that gives a row while an event is not recorded as handled
     */
    OrderLoad(ApplicationContext context, IntConsumer publisher, String anyUnfinished) {
        this.jdbc = context.getBean(JdbcTemplate.class);
        this.transactions = context.getBean(TransactionTemplate.class);
        this.publisher = publisher;
        this.anyUnfinished = anyUnfinished;
    }

    /** Starts an application in a new schema. */
    static ConfigurableApplicationContext start(Class<?> application, String... arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection(System.getProperty("spring.datasource.url"));
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE SCHEMA " + System.getProperty("schema"));
            statement.execute("CREATE TABLE orders (id INT PRIMARY KEY, customer TEXT)");
        }
        return SpringApplication.run(application, arguments);
    }

    /** All that a handler does. */
    static void handle(int order) {
        if (HANDLED_AT.getAndSet(order, System.nanoTime()) != 0) {
            throw new IllegalStateException("The order " + order + " was handled twice");
        }
        HANDLED.incrementAndGet();
    }

    static void report(String... figures) {
        System.out.println(RESULT + "\t" + String.join("\t", figures));
    }

    void measure() throws InterruptedException {
        List<Double> rates = new ArrayList<>();
        for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
            if (round == WARM_UP_ROUNDS) {
                System.out.println("measuring");
            }
            rates.add(rateOfRound(round * ROUND));
        }
        writers.shutdown();
        System.out.println("rounds " + rates);
        for (int order = TOTAL - PACED; order < TOTAL; order++) {
            commit(order);
            LockSupport.parkNanos(PACE_NANOS);
        }
        awaitRecorded(TOTAL);
        Samples delays = Samples.of(
                IntStream.range(TOTAL - PACED, TOTAL).boxed().toList(),
                order -> Math.max(0, HANDLED_AT.get(order) - committedAt[order]) / 1e6);
        report(
                Samples.of(rates.subList(WARM_UP_ROUNDS, rates.size()), rate -> rate)
                        .toString(),
                Samples.format(delays.median()),
                Samples.format(delays.percentile(99)));
    }

    private double rateOfRound(int first) throws InterruptedException {
        var next = new AtomicInteger(first);
        long began = System.nanoTime();
        for (int writer = 0; writer < WRITERS; writer++) {
            writers.execute(() -> {
                for (int order = next.getAndIncrement(); order < first + ROUND; order = next.getAndIncrement()) {
                    commit(order);
                }
            });
        }
        awaitRecorded(first + ROUND);
        return ROUND * 1e9 / (System.nanoTime() - began);
    }

    private void commit(int order) {
        transactions.executeWithoutResult(transaction -> {
            jdbc.update("INSERT INTO orders VALUES (?, ?)", order, "customer " + order);
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    committedAt[order] = System.nanoTime();
                }
            });
            publisher.accept(order);
        });
    }

    /** Prepared, like the load's statements: a plain one would have the JIT compile the driver again at a round's end. */
    private boolean hasUnfinished() {
        return Boolean.TRUE.equals(jdbc.query(anyUnfinished, unchanged -> {}, ResultSet::next));
    }

    private void awaitRecorded(int count) throws InterruptedException {
        while (HANDLED.get() < count || hasUnfinished()) {
            Thread.sleep(5);
        }
    }
}
