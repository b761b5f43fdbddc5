package dev.lifecycle.bus.internal;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One triggered event with all the durable handlers that want it.
 *
 * @param name the triggered name; for a published event its declared name, or else that of its class
 * @param transaction null if the event is to be stored at once
 * @param trace the headers of the current trace, empty without one
 */
public record DurableEvent(
        String name,
        @Nullable Object payload,
        List<Recipient> recipients,
        @Nullable EventTransaction transaction,
        Map<String, String> trace) {

    /** A handler whose type and condition fit the event, and its key for it. */
    public record Recipient(Subscriber subscriber, @Nullable String key) {}

    /** Whether any of the handlers takes the payload. */
    public boolean needsPayload() {
        for (Recipient target : recipients) {
            if (target.subscriber().takesPayload()) {
                return true;
            }
        }
        return false;
    }
}
