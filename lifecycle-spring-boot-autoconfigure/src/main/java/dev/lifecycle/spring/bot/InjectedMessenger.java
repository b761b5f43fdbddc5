package dev.lifecycle.spring.bot;

import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import java.util.concurrent.CompletableFuture;

/**
 * The {@code Messenger} bean. It sends as the first account, except to the chat of the update that the calling thread works for,
 * whose id means something only to the account that got the update. Thread-safe.
 *
 * @param isPublic whether it sends {@link #publicly}
 */
record InjectedMessenger(Messenger first, boolean isPublic) implements Messenger {

    @Override
    public CompletableFuture<SentMessage> send(Chat chat, Reply message) {
        return messengerFor(chat).send(chat, message);
    }

    @Override
    public <T> CompletableFuture<T> send(Chat chat, Object method, Class<T> resultType) {
        return messengerFor(chat).send(chat, method, resultType);
    }

    @Override
    public CompletableFuture<Void> enqueue(Chat chat, Reply message) {
        return messengerFor(chat).enqueue(chat, message);
    }

    @Override
    public SentMessage message(Chat chat, String... partIds) {
        return messengerFor(chat).message(chat, partIds);
    }

    @Override
    public Messenger publicly() {
        return new InjectedMessenger(first, true);
    }

    private Messenger messengerFor(Chat chat) {
        UpdateScope update = UpdateScope.current();
        Messenger chosen = update != null && update.isIn(chat.id()) ? update.messenger() : first;
        return isPublic ? chosen.publicly() : chosen;
    }
}
