package dev.lifecycle.bus.internal;

import dev.lifecycle.internal.ThreadContext;
import org.jspecify.annotations.Nullable;

/** What follows an event to another thread: the thread's context, and the event's place in its cascade. */
final class EventContext {

    private final ThreadContext threadContext = ThreadContext.captureForNewWork();
    private final Invoker invoker;
    private final long depth;
    private final @Nullable EventCause cause;
    private final @Nullable Object attachment;

    EventContext(Invoker invoker, long depth, @Nullable EventCause cause, @Nullable Object attachment) {
        this.invoker = invoker;
        this.depth = depth;
        this.cause = cause;
        this.attachment = attachment;
    }

    /** Runs the work in the captured context, and leaves the thread as it was. */
    void run(Runnable work) {
        DispatchState state = invoker.state();
        long depthBefore = state.depth;
        EventCause causeBefore = state.cause;
        Object attachmentBefore = state.attachment;

        state.depth = depth;
        state.cause = cause;
        state.attachment = attachment;
        try {
            threadContext.run(work);
        } finally {

            state.depth = depthBefore;
            state.cause = causeBefore;
            state.attachment = attachmentBefore;
        }
    }
}
