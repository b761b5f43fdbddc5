package dev.lifecycle.bus.internal;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * How many things have come in and not gone out. The two sides count in cache lines of their own, as they are mostly
 * different threads. Thread-safe.
 */
final class PaddedCounter {

    private static final int IN = 16;
    private static final int OUT_SEEN = IN + 1;
    private static final int OUT = 32;

    private final AtomicLongArray counts = new AtomicLongArray(48);

    void in() {
        counts.incrementAndGet(IN);
    }

    /** As {@link #in}, and tells whether the count is now past the limit. */
    boolean inPast(int limit) {
        long in = counts.incrementAndGet(IN);
        if (in - counts.get(OUT_SEEN) <= limit) {
            return false;
        }
        long out = counts.get(OUT);
        counts.lazySet(OUT_SEEN, out);
        return in - out > limit;
    }

    void out() {
        counts.incrementAndGet(OUT);
    }

    /** Never less than it was at some moment of this call. */
    int count() {
        long out = counts.get(OUT);
        return (int) (counts.get(IN) - out);
    }
}
