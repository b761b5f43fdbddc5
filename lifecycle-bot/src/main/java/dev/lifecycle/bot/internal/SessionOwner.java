package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import org.jspecify.annotations.Nullable;

/** Whose session is meant, and where. It is usually the update's sender, but can be a new member or an anonymous admin. */
public record SessionOwner(
        @Nullable Chat chat,
        @Nullable Sender sender,
        @Nullable String topicId,
        @Nullable String onBehalfOf) {

    public static SessionOwner of(IncomingUpdate update) {
        return new SessionOwner(update.chat(), update.sender(), update.topicId(), update.onBehalfOf());
    }

    /** Somebody else in the same place. */
    public SessionOwner with(Sender other) {
        return new SessionOwner(chat, other, topicId, onBehalfOf);
    }
}
