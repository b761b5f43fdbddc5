package dev.lifecycle.bus.internal;

import dev.lifecycle.internal.Permits;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Test;

/** Explores the interleavings of callers and of a call that ends, with Lincheck's model checker. */
class KeyedLanesTests {

    private static final int INTERLEAVINGS = 200;

    /** Calls of one handler that may run one at a time. Each notes its digit. */
    private static final class Calls {
        final KeyedLanes lanes = new KeyedLanes(Runnable::run);
        final Permits limit = new Permits(1);
        final AtomicInteger running = new AtomicInteger();
        final AtomicInteger most = new AtomicInteger();
        final AtomicInteger digits = new AtomicInteger();

        void submit(String key, int digit, CompletableFuture<Void> end) {
            lanes.submit("owner", key, "event", limit, () -> {
                most.accumulateAndGet(running.incrementAndGet(), Math::max);
                digits.updateAndGet(earlier -> 10 * earlier + digit);
                return end.thenRun(running::decrementAndGet);
            });
        }
    }

    @Test
    void everyCallRunsWithinTheLimitAndInTheOrderOfItsKey() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            var calls = new Calls();
            var first = new CompletableFuture<Void>();
            calls.submit("a", 1, first);
            var other = new Thread(() -> {
                calls.submit("a", 2, CompletableFuture.completedFuture(null));
                calls.submit("b", 3, CompletableFuture.completedFuture(null));
            });

            other.start();
            first.complete(null);
            try {
                other.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }

            int order = calls.digits.get();
            if ((order != 123 && order != 132) || calls.most.get() != 1 || calls.lanes.unfinished("event") != 0) {
                throw new AssertionError(order);
            }
        });
    }
}
