package dev.lifecycle.bot.monitor;

import org.jspecify.annotations.Nullable;

/**
 * Hears what a bot begins to do, for meters and traces. It is given no message's text. Its methods run on the thread
 * that does the work, inside the enclosing span, and must neither block nor throw.
 */
public interface BotMonitor {

    /**
     * An update's turn has come. Its span ends when its replies have been sent, with its {@code Outcome} in lower case,
     * or with {@code outage} if it will run again.
     */
    default Span updateBegan(String adapter, String type, String updateId, @Nullable String chatId) {
        return Span.NONE;
    }

    /** A command runs, under its declared name. It ends as {@code success}, {@code user_error} or {@code error}. */
    default Span commandBegan(String adapter, String command) {
        return Span.NONE;
    }

    /** A call on the platform was asked for. Its span includes waits and retries, and ends as {@code success} or {@code error}. */
    default Span callBegan(String adapter, String method) {
        return Span.NONE;
    }
}
