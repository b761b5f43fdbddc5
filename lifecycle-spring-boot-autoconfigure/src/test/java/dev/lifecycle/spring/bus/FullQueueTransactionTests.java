package dev.lifecycle.spring.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.testing.Waits;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

class FullQueueTransactionTests extends BusContextFixture {

    private final ExecutorService committers = Executors.newCachedThreadPool();

    static class Receipts {

        private final AtomicInteger sent = new AtomicInteger();

        @Transactional
        @LifecycleHandler(value = "paid", afterCommit = true)
        public void send(int order) {
            sent.incrementAndGet();
        }

        @LifecycleHandler(value = "slow", afterCommit = true)
        public void await(CountDownLatch gate) throws InterruptedException {
            gate.await();
        }

        public int sent() {
            return sent.get();
        }
    }

    @AfterEach
    void endCommitters() {
        committers.shutdownNow();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void committersThatHoldThePoolAndOverfillTheQueueDoNotDeadlock(boolean fire) {
        withTransactions().withBean(Receipts.class).run(context -> {
            var bus = context.getBean(LifecycleBus.class);
            var transactions = context.getBean(TransactionTemplate.class);
            var wholePoolHeld = new CountDownLatch(10);
            Runnable importOrders = () -> transactions.executeWithoutResult(status -> {
                wholePoolHeld.countDown();
                Waits.until(() -> wholePoolHeld.getCount() == 0);
                IntStream.range(0, 1_500).forEach(fire ? i -> bus.fire("paid", i) : i -> bus.emitSync("paid", i));
            });

            var all = CompletableFuture.allOf(IntStream.range(0, 24)
                    .mapToObj(i -> CompletableFuture.runAsync(importOrders, committers))
                    .toArray(CompletableFuture[]::new));

            assertThat(all).succeedsWithin(PATIENCE);
            drain(bus);
            assertThat(context.getBean(Receipts.class).sent()).isEqualTo(36_000);
            assertThat(failures).isEmpty();
        });
    }

    @Test
    void aCommitterWaitsBeforeItsNextTransactionAndHoldsNoConnectionThen() {
        withTransactions().withBean(Receipts.class).run(context -> {
            var bus = context.getBean(LifecycleBus.class);
            var transactions = context.getBean(TransactionTemplate.class);
            var gate = new CountDownLatch(1);
            var committer = new Thread(() -> {
                transactions.executeWithoutResult(
                        status -> IntStream.range(0, 10_010).forEach(i -> bus.emitSync("slow", gate)));
                HEARD.add("committed");
                transactions.executeWithoutResult(status -> HEARD.add("next"));
            });
            committer.start();

            Waits.until(() -> HEARD.contains("committed") && committer.getState() == Thread.State.TIMED_WAITING);
            assertThat(HEARD).containsExactly("committed");
            assertThat(context.getBean(HikariDataSource.class)
                            .getHikariPoolMXBean()
                            .getActiveConnections())
                    .isZero();
            gate.countDown();
            committer.join();
            assertThat(HEARD).containsExactly("committed", "next");
        });
    }

    @Test
    void atTheLimitATransactionOfThatNameIsRefusedBeforeItCommits() {
        withTransactions().withBean(Receipts.class).run(context -> {
            var bus = context.getBean(LifecycleBus.class);
            var transactions = context.getBean(TransactionTemplate.class);
            var gate = new CountDownLatch(1);
            Hook<CountDownLatch> slow = Hook.of("slow", CountDownLatch.class);
            IntStream.range(0, 110_010).forEach(i -> bus.fireWhenRoom(slow, gate));

            assertThatThrownBy(() -> transactions.executeWithoutResult(status -> {
                        bus.emitSync("paid", 1);
                        bus.emitSync(slow, gate);
                    }))
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContaining("'slow'");
            assertThatThrownBy(() -> transactions.executeWithoutResult(status -> bus.fire(slow, gate)))
                    .isInstanceOf(RejectedExecutionException.class);
            transactions.executeWithoutResult(status -> bus.emitSync("paid", 2));
            gate.countDown();
            drain(bus);
            transactions.executeWithoutResult(status -> bus.fire(slow, gate));

            assertThat(context.getBean(Receipts.class).sent()).isOne();
        });
    }
}
