package dev.lifecycle.storage;

import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An inbox in SQL that SQLite and PostgreSQL share. */
final class JdbcInboxStore implements QueueStore {

    private static final int IDS_PER_PRUNE = 10_000;
    private static final String SELECT =
            "SELECT " + InboxWriter.COLUMNS + " FROM lifecycle_inbox WHERE account = ? AND ";

    private final Tenure tenure;
    private final InboxWriter writer;
    private final FailedRows failedRows;

    /** Set where the account has several inboxes. */
    private final SharedSession.@Nullable Seat seat;

    JdbcInboxStore(Database database, String name) {
        this(database, name, name, database.lockFor(name));
    }

    /** Creates the inbox of that name, which is either the owning account's or that of one of its partitions. */
    JdbcInboxStore(Database database, String owner, String name, Database.Locked lock) {
        this.tenure = new Tenure(database, owner, name, lock);
        this.writer = new InboxWriter(tenure);
        this.failedRows = new FailedRows(owner);
        this.seat = lock instanceof SharedSession.Seat shared ? shared : null;
    }

    @Override
    public boolean tryLock() {
        return tenure.tryBegin();
    }

    @Override
    public void probe() {
        // It alternates between 1 and 2: SQLite skips a write that changes nothing, which would pass on a full disk.
        String change = "UPDATE lifecycle_account SET running = running % 2 + 1 WHERE id = ?";
        tenure.call(connection -> Sql.update(connection, change, tenure.account));
    }

    @Override
    public long size() {
        return tenure.size;
    }

    @Override
    public List<StoredEntry> write(QueueChanges changes) {
        List<StoredEntry> stored = writer.write(changes);
        if (seat != null) {
            tenure.call(connection -> {
                seat.unlockSessions(changes.finished());
                return true;
            });
        }
        return stored;
    }

    @Override
    public List<StoredEntry> read(long after, int limit) {
        return select("seq > ? ORDER BY seq LIMIT ?", tenure.account, after, limit);
    }

    @Override
    public List<StoredEntry> readLane(String lane, long after, long through, int limit) {
        // Positions come from the lane's index alone. Asked for whole rows, SQLite would scan the primary key instead.
        String inLane =
                "seq IN (SELECT seq FROM lifecycle_inbox WHERE account = ? AND lane = ? AND seq > ? AND seq <= ?"
                        + " ORDER BY seq LIMIT ?) ORDER BY seq";
        return select(inLane, tenure.account, tenure.account, lane, after, through, limit);
    }

    private List<StoredEntry> select(String condition, Object... values) {
        Sql.Row<StoredEntry> reader = row -> new StoredEntry(
                row.getLong(1), row.getString(2), row.getString(3), row.getBytes(4), row.getInt(5), row.getLong(6));
        return tenure.call(connection -> Sql.rows(tenure.prepared(SELECT + condition, values), reader));
    }

    @Override
    public List<FailedEntry> failed(int limit) {
        return tenure.call(connection -> failedRows.newest(connection, limit));
    }

    @Override
    public boolean replay(String id) {
        return tenure.transact(connection -> {
            boolean moved = failedRows.moveTo(connection, id, tenure.account, tenure.nextPosition());
            tenure.size += moved ? 1 : 0;
            return moved;
        });
    }

    @Override
    public boolean sharesSessions() {
        return seat != null;
    }

    @Override
    public boolean tryLockSession(long position, String key) {
        return seat == null || tenure.call(connection -> seat.tryLockSession(position, tenure.owner + " " + key));
    }

    @Override
    public boolean prune(Instant now) {
        String oldFailures = "DELETE FROM lifecycle_failed WHERE account = ? AND failed_at < ?";
        String oldSessions = "DELETE FROM lifecycle_session WHERE account_name = ? AND expires_at < ?";
        String surplusFailures = "DELETE FROM lifecycle_failed WHERE account = ? AND update_id IN (SELECT update_id"
                + " FROM lifecycle_failed WHERE account = ? ORDER BY failed_at DESC LIMIT 2000000000 OFFSET ?)";
        String oldIds = "DELETE FROM lifecycle_seen WHERE account = ? AND update_id IN"
                + " (SELECT update_id FROM lifecycle_seen WHERE account = ? AND seen_at < ? ORDER BY seen_at LIMIT ?)";
        long account = tenure.account;
        return tenure.transact(connection -> {
            Sql.update(
                    connection,
                    oldFailures,
                    account,
                    now.minus(FAILED_RETENTION).toEpochMilli());
            if (!tenure.isPartition()) {
                Sql.update(connection, oldSessions, tenure.owner, now.toEpochMilli());
            }
            Sql.update(connection, surplusFailures, account, account, FAILED_LIMIT);
            long forgetBefore = now.minus(ID_RETENTION).toEpochMilli();
            return Sql.update(connection, oldIds, account, account, forgetBefore, IDS_PER_PRUNE) == IDS_PER_PRUNE;
        });
    }

    @Override
    public void release(Collection<Long> interrupted) {
        String mayRepeat = "UPDATE lifecycle_inbox SET attempts = 1 WHERE account = ? AND ";
        long account = tenure.account;
        tenure.transact(connection -> {
            for (long position : interrupted) {
                tenure.prepared(mayRepeat + "seq = ?", account, position).executeUpdate();
            }
            Sql.update(connection, mayRepeat + "attempts > 1", account);
            return Sql.update(connection, "UPDATE lifecycle_account SET running = 0 WHERE id = ?", account);
        });
    }

    @Override
    public void close() {
        tenure.close();
    }
}
