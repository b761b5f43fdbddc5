package dev.lifecycle.spring.bot;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.internal.monitor.UpdateOrigin;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import java.util.concurrent.CompletableFuture;

/**
 * The {@code Messenger} bean. It sends as the first account, except to the chat of the update that led to the calling code,
 * whose id means something only to the account that got the update. Thread-safe.
 *
 * @param isPublic whether it sends {@link #publicly}
 */
record InjectedMessenger(Bot bot, boolean isPublic) implements Messenger {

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
        return new InjectedMessenger(bot, true);
    }

    private Messenger messengerFor(Chat chat) {
        String account = UpdateOrigin.accountFor(chat);
        Messenger chosen = account == null ? bot.messenger() : bot.messenger(account);
        return isPublic ? chosen.publicly() : chosen;
    }
}
