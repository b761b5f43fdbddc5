package dev.lifecycle.bus.internal;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One handler on one name or class, as the runtime of durable events sees it. Thread-safe. */
public interface Subscriber {

    /** The name that it listens to, or the name of the class. */
    String name();

    /** Its owner. */
    String owner();

    /** Whether it listens to a class, not to a name. */
    boolean byClass();

    /** The type that it takes. */
    Class<?> payloadType();

    /** What names it across restarts: its durable id, or else that of its bean's method. Null for any other lambda. */
    @Nullable
    String id();

    /** Whether it has not been removed. */
    boolean isRegistered();

    /** Whether it is for a single call. */
    boolean isOnce();

    /** False for a method with no parameter. */
    boolean takesPayload();

    /** Whether it is a method that only queues its work, and gives no future of it. */
    boolean returnsBeforeItRuns();

    /** Its options. */
    SubscriptionSettings settings();

    /**
     * Calls the handler on this thread, with its span and its timer. The condition is not tested again, and nothing waits
     * for a transaction. A failure is not reported: see {@link #reportFailure}.
     *
     * @param trace the {@linkplain DurableEvent#trace trace} that the span continues
     * @return done when the handler has ended, an asynchronous one too; failed if it failed or has been removed
     */
    CompletableFuture<?> invoke(String event, @Nullable Object payload, Map<String, String> trace);

    /** Logs and counts a failed call, and tells the bus's error handler. */
    void reportFailure(String event, @Nullable Object payload, Throwable failure);
}
