package dev.lifecycle.bot.adapter;

import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import org.jspecify.annotations.Nullable;

/**
 * A message on its way to a chat.
 *
 * @param cause the update that it answers, from the same adapter, so that it stays in that update's thread and is
 *     as private as that update. Null if no user waits for it.
 * @param payloadType encodes its buttons' payloads
 * @param progress what the chat already shows of it, which must not be sent again
 */
public record OutgoingMessage(
        Chat chat, Reply content, @Nullable IncomingUpdate cause, PayloadType payloadType, SendProgress progress) {

    /** One of which nothing is shown yet. */
    public OutgoingMessage(Chat chat, Reply content, @Nullable IncomingUpdate cause, PayloadType payloadType) {
        this(chat, content, cause, payloadType, SendProgress.NONE);
    }

    /** The same message, to go on from there. */
    public OutgoingMessage with(SendProgress reached) {
        return new OutgoingMessage(chat, content, cause, payloadType, reached);
    }
}
