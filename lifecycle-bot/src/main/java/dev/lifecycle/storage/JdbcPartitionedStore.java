package dev.lifecycle.storage;

import dev.lifecycle.bot.store.PartitionedStore;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each partition is stored as an account of its own, named {@code account#number}. Sessions stay the account's. */
record JdbcPartitionedStore(Database database, String account, SharedSession session) implements PartitionedStore {

    @Override
    public QueueStore home() {
        return new JdbcInboxStore(database, account, account, session.new Seat(account + FailedRows.PART + "home"));
    }

    @Override
    public QueueStore partition(int number) {
        String name = account + FailedRows.PART + number;
        return new JdbcInboxStore(database, account, name, session.new Seat(name));
    }

    @Override
    public boolean isShared() {
        return session.isOpen();
    }

    @Override
    public List<FailedEntry> failed(int limit) {
        return Sql.borrow(database, connection -> new FailedRows(account).newest(connection, limit));
    }

    @Override
    public byte @Nullable [] failedPayload(String id) {
        List<byte[]> found = Sql.borrow(database, connection -> new FailedRows(account).payloads(connection, id));
        return found.isEmpty() ? null : found.get(0);
    }
}
