package dev.lifecycle.storage.internal;

import dev.lifecycle.bot.internal.broadcast.BroadcastStore;
import dev.lifecycle.bot.internal.broadcast.BroadcastTables;
import dev.lifecycle.bot.store.PartitionedStore;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.database.internal.Database;
import dev.lifecycle.queue.internal.store.JdbcQueueStorage;
import dev.lifecycle.queue.internal.store.JdbcQueueStore;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.QueueStore;
import java.util.List;
import java.util.function.Function;

/** A bot's stores on a database. */
public record JdbcStorage(Database database) implements Storage, BroadcastStore {

    @Override
    public String backend() {
        return database.backend();
    }

    @Override
    public String location() {
        return database.location();
    }

    @Override
    public boolean isDurable() {
        return true;
    }

    @Override
    public QueueStore inbox(String account) {
        return JdbcQueueStore.lockedByName(
                database, account, List.of(new JdbcSessionWriter(account), new JdbcBroadcastWriter(database)));
    }

    @Override
    public PartitionedStore partitioned(String account) {
        return new JdbcPartitionedStore(database, account);
    }

    @Override
    public QueueStorage queues() {
        return new JdbcQueueStorage(database);
    }

    @Override
    public <T> T onBroadcasts(String account, Function<BroadcastTables, T> work) {
        return database.transact(
                connection -> JdbcBroadcastTables.run(connection, database.isPostgres(), account, work));
    }

    @Override
    public ValueStore values(String account) {
        return new JdbcValueStore(database, account);
    }

    @Override
    public void close() {
        database.close();
    }
}
