package dev.lifecycle.events.internal;

import dev.lifecycle.events.EventDelivery;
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

    static <T> T during(EventDelivery delivery, Supplier<T> handler) {
        CURRENT.set(delivery);
        try {
            return handler.get();
        } finally {
            CURRENT.remove();
        }
    }
}
