package dev.lifecycle.queue.internal;

import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import org.jspecify.annotations.Nullable;

/**
 * Makes the jobs of one queue. Its methods run on the queue's thread, and must neither block nor throw.
 *
 * @param <T> what an entry's payload stands for
 */
public interface JobFactory<T> {

    /**
     * The job for an entry.
     *
     * @param item null if the entry was read back, so that its payload has to be decoded
     */
    Job newJob(StoredEntry row, @Nullable T item);

    /** Hears of offered entries that got no job: those whose id was known, and those that the storage refused. */
    default void dropped(Ending how, int entries) {}

    /** Hears that this process has taken the queue's lock, before any job starts under it. */
    default void tookLock() {}

    /** Hears that another process may take the lock at any moment. Jobs that have started go on. */
    default void suspended() {}

    /** Hears of a staged entry that has entered the queue, whether or not memory has room for its job. */
    default void admitted(StoredEntry row, StagingChange.Priority priority) {}

    /** Whether staged entries that have a due time must stay staged for now. It is asked at least twice a second. */
    default boolean holdsTimedEntries() {
        return false;
    }

    /** Whether a crash may be a job's fault. If not, no start is recorded, and no entry is given up for having met crashes. */
    default boolean mayCrashProcess() {
        return true;
    }

    /** Whether a normal entry takes the earlier bulk entries of its lane along when it is admitted, so as not to overtake them. */
    default boolean ordersAcrossPriorities() {
        return false;
    }

    /** Whether failed entries stay until an operator replays or discards them, whatever the storage's limits on failures. */
    default boolean keepsFailed() {
        return false;
    }
}
