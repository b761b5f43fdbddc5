package dev.lifecycle.bot.internal.outbox;

/** What the outbox remembers of the replies to one update. Thread-safe. */
public final class ReplyGroup {

    /** A chat's capacity takes or refuses all replies to an update, so that no answer is cut short. */
    volatile boolean fits;

    volatile boolean overflows;
    volatile boolean stored;

    /** Whether any of them had to wait, and was stored. */
    public boolean hasStored() {
        return stored;
    }
}
