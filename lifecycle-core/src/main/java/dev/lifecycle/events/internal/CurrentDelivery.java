package dev.lifecycle.events.internal;

import dev.lifecycle.events.EventDelivery;
import dev.lifecycle.internal.Baggage;
import java.util.function.Supplier;

/** Knows which delivery a thread is handling. */
public final class CurrentDelivery {

    private static final ThreadLocal<EventDelivery> CURRENT = new ThreadLocal<>();

    private CurrentDelivery() {}

    /** As {@link EventDelivery#current}. */
    public static EventDelivery require() {
        EventDelivery delivery = CURRENT.get();
        if (delivery == null) {
            throw new IllegalStateException("This thread is not running the handler of a durable or scheduled event.");
        }
        return delivery;
    }

    /** Calls a handler, with the baggage that its event was stored with. */
    static <T> T during(EventDelivery delivery, EventHeader header, Supplier<T> handler) {
        CURRENT.set(delivery);
        try {
            return Baggage.during(header.baggage(), handler);
        } finally {
            CURRENT.remove();
        }
    }
}
