package dev.lifecycle.bot.internal.broadcast;

/** What has become of one message of a broadcast. */
public enum BroadcastResult {
    SENT,
    /** The chat takes no messages from the bot. */
    UNREACHABLE,
    FAILED
}
