package dev.lifecycle.bot.store;

import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One process's view of an account that several processes handle together, each some of its partitions. They stand by
 * while a process runs the account alone, and such a process stands by while any of them runs. Thread-safe.
 */
public interface PartitionedStore {

    /** A new handle on the inbox that the account has outside a cluster. Its lock is the account's. */
    QueueStore home();

    /** A new handle on a partition's inbox. It cannot be locked before the home inbox is empty, which keeps order. */
    QueueStore partition(int number);

    /** Whether the storage, when last reached, had no process that runs the account alone. Makes no call. */
    boolean isShared();

    /** The failed updates of all partitions, newest first. Needs no lock. */
    List<FailedEntry> failed(int limit);

    /** The payload of a failed update, or null. Needs no lock. */
    byte @Nullable [] failedPayload(String id);
}
