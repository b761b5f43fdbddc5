package dev.lifecycle.bus.internal;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A count that some threads raise and others lower. Increments and decrements are summed apart, each in a cache line
 * of its own, so the two sides do not slow each other. Thread-safe.
 */
final class PaddedCounter {

    private static final int INCREMENTS = 16;
    private static final int DECREMENTS_LAST_READ = INCREMENTS + 1;
    private static final int DECREMENTS = 32;

    private final AtomicLongArray sums = new AtomicLongArray(48);

    void increment() {
        sums.incrementAndGet(INCREMENTS);
    }

    /** Increments, and tells whether the count is now past the limit. Far below it, the other side's sum is not read. */
    boolean incrementPast(int limit) {
        long increments = sums.incrementAndGet(INCREMENTS);
        if (increments - sums.get(DECREMENTS_LAST_READ) <= limit) {
            return false;
        }
        long decrements = sums.get(DECREMENTS);
        sums.lazySet(DECREMENTS_LAST_READ, decrements);
        return increments - decrements > limit;
    }

    void decrement() {
        sums.incrementAndGet(DECREMENTS);
    }

    /** The count. Under concurrent changes it can be too high, but is never below every value that it had meanwhile. */
    int count() {
        long decrements = sums.get(DECREMENTS);
        return (int) (sums.get(INCREMENTS) - decrements);
    }
}
