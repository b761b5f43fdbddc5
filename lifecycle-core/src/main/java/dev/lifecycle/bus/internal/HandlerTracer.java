package dev.lifecycle.bus.internal;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a span for each call of a handler. Thread-safe. */
public interface HandlerTracer {

    /** The headers from which another process can continue this thread's trace; empty without one. */
    Map<String, String> currentTrace();

    /**
     * Starts a span and makes it this thread's current one.
     *
     * @param trace the headers of its parent; null for this thread's current span
     */
    HandlerSpan start(String event, String owner, @Nullable Map<String, String> trace);

    /** The span of one call. */
    interface HandlerSpan {

        /** The handler has returned or thrown, so the span is no longer current. Called on the thread that started it. */
        void leave();

        /** The handler's work has ended. Called on any thread. */
        void end(@Nullable Throwable failure);
    }
}
