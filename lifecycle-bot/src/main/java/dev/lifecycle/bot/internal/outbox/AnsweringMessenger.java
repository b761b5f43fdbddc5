package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An account's messenger that answers one given update, whichever thread calls it. Thread-safe.
 *
 * @param answered null for none, so that no message is kept private
 */
record AnsweringMessenger(
        DefaultMessenger messenger, @Nullable IncomingUpdate answered) implements Messenger {

    @Override
    public CompletableFuture<SentMessage> send(Chat chat, Reply message) {
        return messenger.sendMessage(chat, message, answered);
    }

    @Override
    public <T> CompletableFuture<T> send(Chat chat, Object method, Class<T> resultType) {
        return messenger.sendCall(chat, method, resultType, answered);
    }

    @Override
    public CompletableFuture<Void> enqueue(Chat chat, Reply message) {
        return messenger.enqueueMessage(chat, message, answered);
    }

    @Override
    public SentMessage message(Chat chat, String... partIds) {
        return messenger.message(chat, partIds);
    }

    @Override
    public Messenger publicly() {
        return messenger.publicly();
    }
}
