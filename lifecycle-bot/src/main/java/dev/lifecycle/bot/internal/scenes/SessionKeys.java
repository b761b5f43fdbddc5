package dev.lifecycle.bot.internal.scenes;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import org.jspecify.annotations.Nullable;

/** The keys under which sessions are stored. */
final class SessionKeys {

    private SessionKeys() {}

    static @Nullable String of(SceneScope scope, IncomingUpdate update) {
        Chat chat = update.chat();
        return of(scope, chat == null ? null : chat.id(), update.sender());
    }

    static @Nullable String of(SceneScope scope, @Nullable String chat, @Nullable Sender sender) {
        return switch (scope) {
            case USER_IN_CHAT -> chat == null || sender == null ? null : "chat " + chat + " user " + sender.id();
            case CHAT -> chat == null ? null : "chat " + chat;
            case USER -> sender == null ? null : "user " + sender.id();
        };
    }
}
