package dev.lifecycle.bus.internal;

import java.util.concurrent.CompletableFuture;

/** Stores the events of durable handlers, and later {@linkplain Subscriber#invoke invokes} them. */
public interface DurableSink {

    /** Runs on the thread that triggers the event. What it throws fails the triggering call. */
    void store(DurableEvent event);

    /** As {@link #store}, but outside a transaction the result tells when the event is stored, and nothing waits for that. */
    default CompletableFuture<Void> storeWithoutWaiting(DurableEvent event) {
        store(event);
        return CompletableFuture.allOf();
    }

    /** A durable handler is about to be registered. A throw refuses it. Called under the bus's registration lock. */
    void subscribed(Subscriber subscriber);

    /** A durable handler was removed. Called under the bus's registration lock. */
    void unsubscribed(Subscriber subscriber);
}
