package dev.lifecycle.storage.internal;

import dev.lifecycle.bot.store.PartitionedStore;
import dev.lifecycle.database.internal.Database;
import dev.lifecycle.database.internal.DatabaseLock;
import dev.lifecycle.database.internal.SqlWork;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.internal.store.FailedRows;
import dev.lifecycle.queue.internal.store.JdbcQueueStore;
import dev.lifecycle.queue.internal.store.QueueName;
import dev.lifecycle.queue.spi.QueueStore;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * An account's inboxes in a cluster. Each holds the account's lock in shared mode, which keeps out a process that would run
 * the account alone, and a lock of its own. Sessions and failed updates stay the account's.
 */
final class JdbcPartitionedStore implements PartitionedStore {

    private final Set<PartitionLock> open = ConcurrentHashMap.newKeySet();
    private final Database database;
    private final String account;
    private final FailedRows failedRows;

    JdbcPartitionedStore(Database database, String account) {
        this.database = database;
        this.account = account;
        this.failedRows = new FailedRows(database, account);
    }

    @Override
    public QueueStore home() {
        return inbox(QueueName.of(account), account + "#home");
    }

    @Override
    public QueueStore partition(int number) {
        var name = new QueueName(account, number);
        return inbox(name, name.stored());
    }

    @Override
    public boolean isShared() {
        return open.stream().anyMatch(lock -> lock.ofAccount.isHeld());
    }

    @Override
    public List<FailedEntry> failed(int limit) {
        return failedRows.newest(limit);
    }

    @Override
    public byte @Nullable [] failedPayload(String id) {
        return failedRows.payload(id);
    }

    private QueueStore inbox(QueueName name, String lockName) {
        return JdbcQueueStore.partOf(
                database, name, new PartitionLock(lockName), List.of(new JdbcSessionWriter(account)));
    }

    private final class PartitionLock implements DatabaseLock {

        private final DatabaseLock ofAccount = database.sharedLock(account);
        private final DatabaseLock own;

        PartitionLock(String name) {
            this.own = database.lock(name);
        }

        @Override
        public boolean tryAcquire() {
            open.add(this);
            // The connection may be replaced between the two, so both are checked again.
            return ofAccount.tryAcquire() && own.tryAcquire() && isHeld();
        }

        @Override
        public boolean isHeld() {
            return own.isHeld() && ofAccount.isHeld();
        }

        @Override
        public <T> T read(SqlWork<T> work) {
            return own.read(work);
        }

        @Override
        public <T> T write(SqlWork<T> work) {
            return own.write(work);
        }

        @Override
        public void close() {
            own.close();
            ofAccount.close();
            open.remove(this);
        }
    }
}
