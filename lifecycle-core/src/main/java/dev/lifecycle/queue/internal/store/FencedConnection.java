package dev.lifecycle.queue.internal.store;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.database.StorageException;
import dev.lifecycle.database.internal.DatabaseLock;
import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.database.internal.SqlWork;
import dev.lifecycle.queue.spi.LockLostException;
import dev.lifecycle.queue.spi.QueueStore;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A queue's access to the database under its lock. Each new holder of the lock stores a higher fencing token. By that token
 * a holder that has reconnected sees whether another came in between. The token is also the high bits of the positions
 * that the holder hands out, so none is used twice. Not thread-safe.
 */
final class FencedConnection {

    private static final int POSITION_BITS = 40;

    private final QueueName name;
    private final DatabaseLock lock;
    private final Journal journal;
    private final InPlaceRows inPlace;
    private boolean connected;
    private long queueId;
    private long wholeQueueId;
    private long token;
    private long lastPosition;
    private long size;

    private record QueueRow(long id, long token, boolean running) {}

    FencedConnection(QueueName name, DatabaseLock lock, Journal journal, InPlaceRows inPlace) {
        this.journal = journal;
        this.inPlace = inPlace;
        this.name = name;
        this.lock = lock;
    }

    Journal journal() {
        return journal;
    }

    InPlaceRows inPlace() {
        return inPlace;
    }

    /** The id of the queue's row in {@code lifecycle_account}. */
    long queueId() {
        return queueId;
    }

    /** For a partition, the id of the queue that it is part of. */
    long wholeQueueId() {
        return wholeQueueId;
    }

    /** How many entries are stored. Counted at each connection, then kept up by {@link #addToSize}. */
    long size() {
        return size;
    }

    /** Call it after the commit. */
    void addToSize(long change) {
        size += change;
    }

    long nextPosition() {
        return ++lastPosition;
    }

    /** Sets that many positions aside, and gives the one before the first. */
    long reservePositions(int count) {
        lastPosition += count;
        return lastPosition - count;
    }

    /** As {@link QueueStore#tryLock}. */
    boolean tryLock() {
        connected = false;
        connected = lock.tryAcquire()
                && (!name.isPartition() || lock.read(this::isWholeQueueEmpty))
                && commit(this::takeOver);
        return connected;
    }

    /** Runs queries or a single statement, after connecting again if need be. */
    <T> T read(SqlWork<T> work) {
        return whileConnected(() -> lock.read(work));
    }

    /** Runs one transaction, after connecting again if need be. */
    <T> T write(SqlWork<T> work) {
        return whileConnected(() -> commit(connection -> {
            journal.begin(connection);
            return work.on(connection);
        }));
    }

    /** Makes sure that each unfinished entry has its row in {@code lifecycle_inbox}. */
    void checkpoint() {
        if (!journal.isEmpty() || !inPlace.isEmpty()) {
            write(connection -> {
                checkpoint(connection);
                return true;
            });
        }
    }

    /** As {@link #checkpoint()}, as part of a transaction. */
    void checkpoint(SqlConnection connection) throws SQLException {
        journal.checkpoint(connection);
        inPlace.checkpoint(connection);
    }

    /** Counts the stored entries anew. */
    void recount() {
        checkpoint();
        read(connection -> {
            recount(connection);
            return true;
        });
    }

    void close() {
        connected = false;
        lock.close();
    }

    private <T> T commit(SqlWork<T> work) {
        T result = lock.write(connection -> {
            inPlace.begin();
            return work.on(connection);
        });
        journal.committed();
        inPlace.committed();
        return result;
    }

    private <T> T whileConnected(Supplier<T> call) {
        try {
            if (!connected) {
                reconnect();
            }
            return call.get();
        } catch (StorageException outage) {
            connected = false;
            throw outage;
        }
    }

    private void reconnect() {
        connected = lock.tryAcquire()
                && commit(connection -> {
                    QueueRow row = find(connection, name.stored());
                    if (row == null || row.id() != queueId || row.token() != token) {
                        return false;
                    }
                    // A commit that was reported as failed may have happened.
                    journal.recover(connection, queueId);
                    inPlace.recover(connection, queueId, false);
                    recount(connection);
                    return true;
                });
        if (!connected) {
            throw new LockLostException(name.stored());
        }
    }

    /** What was stored before the queue had partitions is older than all that they hold, so it must be done first. */
    private boolean isWholeQueueEmpty(SqlConnection connection) throws SQLException {
        QueueRow whole = find(connection, name.queue());
        if (whole == null) {
            return false;
        }
        wholeQueueId = whole.id();
        return !connection.exists("SELECT 1 FROM lifecycle_inbox WHERE account = ? LIMIT 1", wholeQueueId);
    }

    private boolean takeOver(SqlConnection connection) throws SQLException {
        connection.update(
                "INSERT INTO lifecycle_account (name, tenure, running) VALUES (?, 0, 0) ON CONFLICT DO NOTHING",
                name.stored());
        QueueRow last = requireNonNull(find(connection, name.stored()));
        if (last.id() != queueId || last.token() != token) {
            inPlace.forget();
        }
        queueId = last.id();
        // A database that was replaced or restored may have a lower token than entries that are still running here.
        token = Math.max(token, last.token()) + 1;
        lastPosition = token << POSITION_BITS;
        journal.recover(connection, queueId);
        inPlace.recover(connection, queueId, last.running());
        if (last.running()) {
            connection.update("UPDATE lifecycle_inbox SET attempts = 1 WHERE account = ? AND attempts = 0", queueId);
        }
        connection.update("UPDATE lifecycle_account SET tenure = ?, running = 1 WHERE id = ?", token, queueId);
        recount(connection);
        return true;
    }

    private static @Nullable QueueRow find(SqlConnection connection, String storedName) throws SQLException {
        List<QueueRow> rows = connection.query(
                "SELECT id, tenure, running FROM lifecycle_account WHERE name = ?",
                row -> new QueueRow(row.number(1), row.number(2), row.number(3) != 0),
                storedName);
        return rows.isEmpty() ? null : rows.get(0);
    }

    private void recount(SqlConnection connection) throws SQLException {
        size = connection.number("SELECT count(*) FROM lifecycle_inbox WHERE account = ?", queueId);
    }
}
