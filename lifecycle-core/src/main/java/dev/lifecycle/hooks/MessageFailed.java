package dev.lifecycle.hooks;

import org.jspecify.annotations.Nullable;

/**
 * A message was not sent, or it is unknown whether it was.
 *
 * @param messageId its id among the failed messages, by which it can be replayed
 * @param error what the platform's adapter or the bot reported
 */
public record MessageFailed(
        String platform,
        String method,
        @Nullable String detailType,
        String targetId,
        String botId,
        String messageId,
        Reason reason,
        Throwable error) {

    /** Why a message has failed. */
    public enum Reason {
        /** The user has blocked the bot, or has never started it. */
        BLOCKED,
        /** The chat or the user no longer exists, or the bot has been removed from the chat. */
        CHAT_GONE,
        /** The platform has refused this message for another reason. */
        REFUSED,
        /** No clear answer came, so the message may have been posted. */
        UNKNOWN_FATE,
        /** Its expiry passed while it waited. It is not kept among the failed messages. */
        EXPIRED,
        /** It was a reply in a chat that already had as many messages waiting as it may. */
        BACKLOG_FULL,
        /** It could not be read from the storage, as when a newer release has stored it. */
        UNREADABLE
    }
}
