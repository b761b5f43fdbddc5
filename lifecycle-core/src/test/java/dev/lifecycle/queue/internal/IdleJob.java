package dev.lifecycle.queue.internal;

import dev.lifecycle.queue.spi.StoredEntry;

/** A job that does nothing by itself, for a test to move through its states. */
class IdleJob extends Job {

    IdleJob(StoredEntry row, boolean urgent) {
        super(row, urgent);
    }

    IdleJob(int attempts) {
        this(new StoredEntry(1, "1", "lane", new byte[0], attempts, 0), false);
    }

    @Override
    protected void run() {}

    @Override
    public String toString() {
        return "job " + row().id();
    }
}
