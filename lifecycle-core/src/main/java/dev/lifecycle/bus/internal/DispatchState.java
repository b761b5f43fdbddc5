package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.LifecycleBus;
import org.jspecify.annotations.Nullable;

/** What one thread is doing on one bus. Only that thread uses it. */
final class DispatchState {

    static final int MAX_DEPTH = 100;

    // Each event writes the depth. The fields around it keep what other threads use out of its cache line.
    long before1, before2, before3, before4, before5, before6;

    /** How many events have led to the running code, across threads. Zero outside a handler. */
    long depth;

    long after1, after2, after3, after4, after5, after6;

    @Nullable
    EventCause cause;

    /** The transaction in which the running event was triggered, if that was on another thread or is reactive. */
    @Nullable
    EventTransaction transaction;

    /** Who owns what this thread registers without naming an owner. */
    String owner = LifecycleBus.DEFAULT_OWNER;

    boolean isInReactiveTransaction() {
        return transaction != null && transaction.isReactive();
    }
}
