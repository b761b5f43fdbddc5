package dev.lifecycle.bus;

import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each test explores the interleavings of its threads with Lincheck's model checker. */
@Tag("slow")
class BusLinearizabilityTests {

    private static final int INTERLEAVINGS = 200;

    @Test
    void twoRacingEmitsCallAOnceHandlerOnce() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            var bus = new LifecycleBus();
            var calls = new AtomicInteger();
            bus.once("a", payload -> calls.incrementAndGet());
            race(() -> bus.emitSync("a.b", 1), () -> bus.emitSync("a", 1));
            check(calls.get() == 1 && !bus.hasHandlers("a.b"));
        });
    }

    @Test
    void aOnceHandlerIsEitherCalledOrRemoved() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            var bus = new LifecycleBus();
            var outcomes = new AtomicInteger();
            bus.once("a", payload -> outcomes.incrementAndGet());
            race(() -> bus.emitSync("a", 1), () -> outcomes.addAndGet(bus.unregister("a")));
            check(outcomes.get() == 1);
        });
    }

    @Test
    void anEmitSeesEveryChangeThatReturnedBeforeIt() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            var bus = new LifecycleBus();
            var results = new AtomicInteger();
            race(
                    () -> {
                        Registration registration = bus.on("a", (payload, event) -> 1);
                        int registered = bus.emitSync("a.b", 0);
                        registration.close();
                        results.set(10 * registered + bus.emitSync("a.b", 0));
                    },
                    () -> {
                        bus.emitSync("a.b", 0);
                        bus.on("a.b", payload -> {});
                    });
            check(results.get() == 10 && bus.hasHandlers("a.b") && !bus.hasHandlers("a"));
        });
    }

    private static void check(boolean holds) {
        if (!holds) {
            throw new AssertionError();
        }
    }

    private static void race(Runnable first, Runnable second) {
        Thread[] threads = {new Thread(first), new Thread(second)};
        threads[0].start();
        threads[1].start();
        try {
            threads[0].join();
            threads[1].join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
