package dev.lifecycle.bus.internal;

import dev.lifecycle.internal.ThreadContext;
import org.jspecify.annotations.Nullable;

/** What follows an event to another thread: the thread's context, and the event's place in its cascade. */
final class EventContext {

    private final ThreadContext threadContext = ThreadContext.captureForNewWork();
    private final Invoker invoker;
    private final long depth;
    private final @Nullable EventCause cause;
    private final @Nullable EventTransaction transaction;

    EventContext(Invoker invoker, long depth, @Nullable EventCause cause, @Nullable EventTransaction transaction) {
        this.invoker = invoker;
        this.depth = depth;
        this.cause = cause;
        this.transaction = transaction;
    }

    /** Runs the work in the captured context, and leaves the thread as it was. */
    void run(Runnable work) {
        DispatchState state = invoker.state();
        long depthBefore = state.depth;
        EventCause causeBefore = state.cause;
        EventTransaction transactionBefore = state.transaction;

        state.depth = depth;
        state.cause = cause;
        state.transaction = transaction;
        try {
            threadContext.run(work);
        } finally {

            state.depth = depthBefore;
            state.cause = causeBefore;
            state.transaction = transactionBefore;
        }
    }
}
