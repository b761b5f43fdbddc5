package dev.lifecycle.bot.internal.scenes;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import org.jspecify.annotations.Nullable;

/** The keys under which sessions are stored. They are part of the storage's format. */
final class SessionKeys {

    private SessionKeys() {}

    /** The key of the update's session in that scope; null if the update lacks the chat or sender for it. */
    static @Nullable String of(SceneScope scope, IncomingUpdate update) {
        String key = withoutPlace(scope, update);
        if (key != null && scope != SceneScope.USER && update.topicId() != null) {
            key += " topic " + update.topicId();
        }
        return key == null || update.businessConnectionId() == null
                ? key
                : key + " business " + update.businessConnectionId();
    }

    /** The key as it is outside topics and business chats, and as it was everywhere in storage format 1. */
    static @Nullable String withoutPlace(SceneScope scope, IncomingUpdate update) {
        Chat chat = update.chat();
        return inChat(scope, chat == null ? null : chat.id(), update.sender());
    }

    static @Nullable String inChat(SceneScope scope, @Nullable String chat, @Nullable Sender sender) {
        return switch (scope) {
            case USER_IN_CHAT -> chat == null || sender == null ? null : "chat " + chat + " user " + sender.id();
            case CHAT -> chat == null ? null : "chat " + chat;
            case USER -> sender == null ? null : "user " + sender.id();
        };
    }

    /** The key of the entry that holds a migrated chat's former id. */
    static String formerIdOf(String chat) {
        return "chat " + chat + " former id";
    }

    /** The key of the entry that holds where an update failed. */
    static String failureOf(String updateId) {
        return "failed " + updateId;
    }
}
