package dev.lifecycle.test;

import dev.lifecycle.bus.HandlerFailure;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusEngine;
import java.util.Iterator;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** The failures that a bus has reported during one test, and that the test has not expected yet. Thread-safe. */
final class HandlerFailures {

    private final Queue<HandlerFailure> unexpected = new ConcurrentLinkedQueue<>();
    private volatile LifecycleBus bus;
    private volatile boolean allowed;

    HandlerFailures(LifecycleBus bus) {
        this.bus = bus;
        observe(bus);
    }

    /** Goes on with that bus, as after a restart. */
    void observe(LifecycleBus next) {
        bus = next;
        BusEngine.of(next).observeFailures(unexpected::add);
    }

    /** Removes and gives the oldest failure of that type. */
    synchronized Optional<HandlerFailure> take(Class<? extends Throwable> type) {
        for (Iterator<HandlerFailure> failures = unexpected.iterator(); failures.hasNext(); ) {
            HandlerFailure failure = failures.next();
            if (type.isInstance(failure.cause())) {
                failures.remove();
                return Optional.of(failure);
            }
        }
        return Optional.empty();
    }

    void allowAll() {
        allowed = true;
    }

    String story() {
        return unexpected.stream()
                .map(failure -> "\n  A handler of '%s' owned by '%s' failed with %s, on %s"
                        .formatted(failure.event(), failure.owner(), failure.cause(), failure.payload()))
                .collect(Collectors.joining());
    }

    /** Stops observing, and fails the test if a failure is left. */
    synchronized void finish() {
        BusEngine.of(bus).observeFailures(failure -> {});
        HandlerFailure first = unexpected.peek();
        if (first == null || allowed) {
            return;
        }
        var failed = new Patience.Failure("The test did not expect a handler to fail. If it should, call "
                + "TestKit.expectFailure or allowFailures." + story());
        failed.initCause(first.cause());
        unexpected.clear();
        throw failed;
    }
}
