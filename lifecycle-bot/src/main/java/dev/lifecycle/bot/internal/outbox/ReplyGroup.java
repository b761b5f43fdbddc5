package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.bot.internal.monitor.UpdateScope;

/** What the outbox remembers of the replies to one update. Thread-safe. */
public final class ReplyGroup {

    final UpdateScope update;

    volatile boolean stored;

    /** Creates one with no reply yet. */
    public ReplyGroup(UpdateScope update) {
        this.update = update;
    }

    /** Whether any of them had to wait, and was stored. */
    public boolean hasStored() {
        return stored;
    }
}
