package dev.lifecycle.bot.internal.scenes;

import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.internal.SessionOwner;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import org.jspecify.annotations.Nullable;

/** The keys under which sessions are stored. They are part of the storage's format. */
final class SessionKeys {

    private SessionKeys() {}

    /** The key of the owner's session in that scope; null if the owner lacks the chat or sender for it. */
    static @Nullable String of(SceneScope scope, SessionOwner owner) {
        String key = withoutPlace(scope, owner);
        if (key != null && scope != SceneScope.USER && owner.topicId() != null) {
            key += " topic " + owner.topicId();
        }
        return key == null || owner.onBehalfOf() == null ? key : key + " business " + owner.onBehalfOf();
    }

    /** The key as it is outside topics and business chats, and as it was everywhere in storage format 1. */
    static @Nullable String withoutPlace(SceneScope scope, SessionOwner owner) {
        Chat chat = owner.chat();
        return inChat(scope, chat == null ? null : chat.id(), owner.sender());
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
