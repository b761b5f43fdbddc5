package dev.lifecycle.bus.internal;

/** Stores the events of durable handlers, and later {@linkplain Subscriber#invoke invokes} them. */
public interface DurableSink {

    /** Runs on the thread that triggers the event. What it throws fails the triggering call. */
    void store(DurableEvent event);

    /** A durable handler is about to be registered. A throw refuses it. Called under the bus's registration lock. */
    void subscribed(Subscriber subscriber);

    /** A durable handler was removed. Called under the bus's registration lock. */
    void unsubscribed(Subscriber subscriber);
}
