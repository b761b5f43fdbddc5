package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.internal.HookMarks;
import org.jspecify.annotations.Nullable;

/**
 * What the outbox knows of a message without looking at its content.
 *
 * @param method the platform's name for the call that sends it
 * @param bulk whether no user waits for it
 * @param marks those of the thread that queued it
 * @param awaited whether a future waits for its fate, perhaps in another process
 * @param expiresAtMillis when it is no longer worth sending; 0 for never
 * @param tag the handler or broadcast that sent it, for operators
 */
public record Envelope(
        Chat chat,
        String method,
        boolean bulk,
        HookMarks marks,
        boolean awaited,
        long expiresAtMillis,
        @Nullable String tag) {

    boolean hasExpired(long nowMillis) {
        return expiresAtMillis != 0 && expiresAtMillis <= nowMillis;
    }
}
