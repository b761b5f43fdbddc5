package dev.lifecycle.bus;

import org.jspecify.annotations.Nullable;

/**
 * A failed call of a handler.
 *
 * @param event the name that was triggered; for a published event without an {@link EventName}, that of its class
 * @param payload what the handler was given
 */
public record HandlerFailure(
        String event, String owner, @Nullable Object payload, Throwable cause) {}
