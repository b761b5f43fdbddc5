package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.queue.internal.Job;

/** What the outbox remembers of the replies to one update. Thread-safe. */
public final class ReplyGroup {

    /** A chat's capacity takes or refuses all replies to an update, so that no answer is cut short. */
    volatile boolean fits;

    volatile boolean overflows;
    volatile boolean stored;

    final Job job;

    /** Creates one for the update with that job. */
    public ReplyGroup(Job job) {
        this.job = job;
    }

    /** Whether any of them had to wait, and was stored. */
    public boolean hasStored() {
        return stored;
    }
}
