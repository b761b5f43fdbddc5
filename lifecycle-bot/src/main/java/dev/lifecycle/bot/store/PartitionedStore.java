package dev.lifecycle.bot.store;

import dev.lifecycle.SetupException;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One process's view of an account that several processes handle together, each some of its partitions. They stand by
 * while a process runs the account alone, and such a process stands by while any of them runs. Thread-safe.
 */
public interface PartitionedStore {

    /** The refusal of a storage that only one machine can reach. */
    static SetupException refusalOf(String backend) {
        return new SetupException(
                "The nodes of a cluster need a storage that they share, but this bot's is " + backend + ".",
                "Set spring.datasource.url to a PostgreSQL database and lifecycle.storage.backend=datasource. "
                        + "What a local storage holds is not moved there.");
    }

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
