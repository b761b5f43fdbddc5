package dev.lifecycle.events;

import dev.lifecycle.events.internal.CurrentDelivery;

/**
 * What a durable handler can learn about the event that it is handling.
 *
 * @param eventId the same for all handlers of the event and for all attempts, so it can serve as an idempotency key
 * @param attempt 1, plus the failures that have counted so far
 * @param mayBeRepeat false if this handler has surely not run for this event before
 */
public record EventDelivery(String eventId, int attempt, boolean mayBeRepeat) {

    /**
     * The delivery whose handler runs on this thread. A handler that goes on asynchronously asks before it returns.
     *
     * @throws IllegalStateException on any other thread
     */
    public static EventDelivery current() {
        return CurrentDelivery.require();
    }
}
