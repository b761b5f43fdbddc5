package dev.lifecycle.bot.store;

import dev.lifecycle.SetupException;
import dev.lifecycle.database.internal.Database;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.QueueStore;

/** Where a bot keeps what must outlive its process. Nothing is touched before a store is first used. */
public interface Storage extends AutoCloseable {

    /** {@code sqlite}, {@code datasource} or {@code memory}. */
    String backend();

    /** Where the data is, for the log. Holds no secret. */
    String location();

    /** Whether a stored update survives the process. If not, updates are confirmed only once they are finished. */
    boolean isDurable();

    /** A new handle on the account's inbox. */
    QueueStore inbox(String account);

    /**
     * A new view of the account for a node of a cluster.
     *
     * @throws SetupException here or at the first lock, if this storage is local
     */
    default PartitionedStore partitioned(String account) {
        throw Database.notShareable(backend());
    }

    /** Its other durable queues, such as the outbox. Closing this storage closes them. */
    QueueStorage queues();

    /** The account's key-value data. */
    ValueStore values(String account);

    /** Gives back the connections, once the last inbox is closed. A {@code DataSource} that was given stays open. */
    @Override
    void close();
}
