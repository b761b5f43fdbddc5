package dev.lifecycle.bot.message;

import java.util.concurrent.CompletableFuture;

/**
 * Sends from anywhere, through the same outbox as replies. A message is stored first, and is then sent in order for its chat,
 * paced, and through outages, deploys and crashes. In a transaction it is sent only if that commits. Any process can send,
 * also one that stands by.
 *
 * <p>Thread-safe. No call waits for the platform. A call reads the message's file, and waits for the storage only inside a
 * transaction, or while 32 MiB of files are still to be stored. In a transaction it throws a
 * {@code RejectedExecutionException} rather than overtake a message of its chat that is still not stored after 5 s. Futures
 * complete on a thread that may block.
 */
public interface Messenger {

    /**
     * Queues the message.
     *
     * @return completes when it has been sent, by whichever process. It fails with the adapter's exception or a {@link
     *     SendFailedException} if the message fails, and with a {@link SendPendingException} if this bot stops first. While
     *     100,000 of these futures are incomplete it fails with a {@code RejectedExecutionException}, and nothing is sent.
     */
    CompletableFuture<SentMessage> send(Chat chat, Reply message);

    /** Queues plain text. */
    default CompletableFuture<SentMessage> send(Chat chat, String text) {
        return send(chat, Reply.text(text));
    }

    /** Queues plain text for a chat with a numeric id, as Telegram's are. */
    default CompletableFuture<SentMessage> send(long chatId, String text) {
        return send(Chat.of(Long.toString(chatId)), text);
    }

    /**
     * Queues a call of the platform's own API, such as Telegram's {@code SendDice}, in order with that chat's messages.
     *
     * @return as for a message, with the call's result
     * @throws IllegalArgumentException if it is no method of this account's platform, or is faulty
     */
    default CompletableFuture<Object> send(Chat chat, Object method) {
        return send(chat, method, Object.class);
    }

    /** As {@link #send(Chat, Object)}, for a method whose result is of that type. */
    default <T> CompletableFuture<T> send(Chat chat, Object method, Class<T> resultType) {
        throw new UnsupportedOperationException("This messenger sends only messages");
    }

    /**
     * Queues the message, and keeps nothing of it in memory. The hook {@code message.failed} tells if it fails.
     *
     * @return completes when it is stored, which in a transaction is at the commit
     */
    default CompletableFuture<Void> enqueue(Chat chat, Reply message) {
        return send(chat, message).thenAccept(sent -> {});
    }

    /** As {@link #enqueue(Chat, Reply)}, for plain text. */
    default CompletableFuture<Void> enqueue(Chat chat, String text) {
        return enqueue(chat, Reply.text(text));
    }

    /**
     * A message of the chat, to edit or delete. Nothing is asked of the platform yet.
     *
     * @param partIds its id, or all of its {@link SentMessage#partIds()}
     */
    default SentMessage message(Chat chat, String... partIds) {
        throw new UnsupportedOperationException("This messenger only sends");
    }

    /**
     * A messenger whose messages the whole chat sees. Without it, what an ephemeral update leads to in its chat, also by way of an event
     * or a schedule, is shown to its sender alone.
     */
    default Messenger publicly() {
        return this;
    }
}
