package dev.lifecycle.bot.message;

import java.util.concurrent.CompletableFuture;

/**
 * Sends from outside a handler, through the same outbox as replies: in order for each chat, paced, and retried through
 * outages. Thread-safe; no call waits for the platform.
 *
 * <p>A future fails if the platform refuses the message, if 100,000 messages already wait, or if the bot stops first.
 * Waiting messages are not stored, so they do not survive a crash.
 */
public interface Messenger {

    /** Queues the message. The future completes on a thread that may block. */
    CompletableFuture<SentMessage> send(Chat chat, Reply message);

    /** Queues plain text. */
    default CompletableFuture<SentMessage> send(Chat chat, String text) {
        return send(chat, Reply.text(text));
    }

    /** Queues plain text for a chat with a numeric id, as Telegram's are. */
    default CompletableFuture<SentMessage> send(long chatId, String text) {
        return send(Chat.of(Long.toString(chatId)), text);
    }
}
