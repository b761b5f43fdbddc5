package dev.lifecycle.bot.handler;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import org.jspecify.annotations.Nullable;

/** Whose messages go to a scene once it is entered. */
public enum SceneScope {
    /** That user's, in that chat. */
    USER_IN_CHAT,
    /** Everyone's in that chat. */
    CHAT,
    /** That user's, in every chat. */
    USER;

    /** The key of the update's session in this scope; null if the update lacks the chat or sender for it. */
    @Nullable
    String keyOf(IncomingUpdate update) {
        Chat chat = update.chat();
        return keyOf(chat == null ? null : chat.id(), update.sender());
    }

    @Nullable
    String keyOf(@Nullable String chat, @Nullable Sender sender) {
        return switch (this) {
            case USER_IN_CHAT -> chat == null || sender == null ? null : "chat " + chat + " user " + sender.id();
            case CHAT -> chat == null ? null : "chat " + chat;
            case USER -> sender == null ? null : "user " + sender.id();
        };
    }
}
