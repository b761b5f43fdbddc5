package dev.lifecycle.bot.delivery;

/** How an update ended. */
public enum Outcome {
    /** A handler took it. */
    HANDLED,
    /** No handler wanted it. */
    UNHANDLED,
    /** Middleware refused it. */
    BLOCKED,
    /** Its handler was cancelled on the user's request. */
    CANCELLED,
    /** It is kept among the failed updates. */
    FAILED,
    /** It was a redelivery, and dropped. */
    DUPLICATE
}
