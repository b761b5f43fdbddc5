package dev.lifecycle.storage;

import dev.lifecycle.bot.store.PartitionedStore;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.queue.spi.QueueStore;

/** The stores on a database. */
record JdbcStorage(Database database) implements Storage {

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
        return new JdbcInboxStore(database, account);
    }

    @Override
    public PartitionedStore partitioned(String account) {
        return new JdbcPartitionedStore(database, account, new SharedSession(database.sharedLockFor(account)));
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
