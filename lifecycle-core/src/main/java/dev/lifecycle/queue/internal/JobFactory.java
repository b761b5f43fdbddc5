package dev.lifecycle.queue.internal;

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
}
