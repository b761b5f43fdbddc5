package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.internal.Database;
import dev.lifecycle.database.internal.DatabaseLock;
import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StagedDue;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** A queue in SQL that SQLite and PostgreSQL share. One {@link Database} holds any number of them, each by its name. */
public final class JdbcQueueStore implements QueueStore {

    private static final int IDS_PER_PRUNE = 10_000;
    private static final String SELECT = "SELECT " + InboxRows.COLUMNS + " FROM lifecycle_inbox WHERE account = ? AND ";

    private final Map<Long, SessionLock> sessionLocks = new HashMap<>();
    private final Database database;
    private final QueueName name;
    private final boolean sharesSessions;
    private final FencedConnection fence;
    private final EffectWriters<SqlConnection> effects;
    private final ChangeWriter writer;
    private final FailedRows failedRows;
    private Instant lastPruned = Instant.EPOCH;

    private enum Kind {
        WHOLE,
        RUN_IN_PLACE,
        PART
    }

    private record SessionLock(String key, DatabaseLock lock) {}

    private JdbcQueueStore(
            Database database,
            QueueName name,
            DatabaseLock lock,
            Kind kind,
            List<EffectWriter<SqlConnection, ?>> writers) {
        this.database = database;
        this.name = name;
        this.sharesSessions = kind == Kind.PART;
        // On PostgreSQL a replica of storage format 1, which knows no journal, may take the queue during a rolling
        // deploy.
        this.fence = new FencedConnection(
                name,
                lock,
                new Journal(() -> !database.isPostgres()),
                new InPlaceRows(name.stored(), () -> kind == Kind.RUN_IN_PLACE && database.isPostgres()));
        this.effects = EffectWriters.of(writers, new StagedRows(database));
        this.writer = new ChangeWriter(name, fence, effects);
        this.failedRows = new FailedRows(database, name.queue());
    }

    /** A new handle on the queue of that name, which one process runs at a time. */
    public static QueueStore of(Database database, String name, List<EffectWriter<SqlConnection, ?>> writers) {
        return new JdbcQueueStore(database, QueueName.of(name), lockOf(database, name), Kind.WHOLE, writers);
    }

    /** As {@link dev.lifecycle.queue.spi.QueueStorage#queueRunInPlace}. */
    static QueueStore runInPlace(Database database, String name) {
        return new JdbcQueueStore(database, QueueName.of(name), lockOf(database, name), Kind.RUN_IN_PLACE, List.of());
    }

    /** On SQLite a lock is a file, whose name can be neither long nor tell all characters apart. */
    private static DatabaseLock lockOf(Database database, String name) {
        return database.lock("queue-" + UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)));
    }

    /** As {@link #of}, under a lock that has the queue's own name, which is the one that storage format 1 takes. */
    public static QueueStore lockedByName(
            Database database, String name, List<EffectWriter<SqlConnection, ?>> writers) {
        return new JdbcQueueStore(database, QueueName.of(name), database.lock(name), Kind.WHOLE, writers);
    }

    /** A new handle on a part of a queue whose other parts run at the same time, each under a lock of its own. */
    public static QueueStore partOf(
            Database database, QueueName name, DatabaseLock lock, List<EffectWriter<SqlConnection, ?>> writers) {
        return new JdbcQueueStore(database, name, lock, Kind.PART, writers);
    }

    @Override
    public boolean tryLock() {
        return fence.tryLock();
    }

    @Override
    public String name() {
        return name.stored();
    }

    @Override
    public void probe() {
        // It alternates between 1 and 2: SQLite skips a write that changes nothing, which would pass on a full disk.
        String change = "UPDATE lifecycle_account SET running = running % 2 + 1 WHERE id = ?";
        fence.write(connection -> connection.update(change, fence.queueId()));
    }

    @Override
    public long size() {
        return fence.size();
    }

    @Override
    public void recount() {
        fence.recount();
    }

    @Override
    public List<StoredEntry> write(QueueChanges changes) {
        List<StoredEntry> stored = writer.write(changes);
        if (!sessionLocks.isEmpty()) {
            changes.finished().forEach(this::unlockSession);
        }
        return stored;
    }

    @Override
    public List<StoredEntry> admit(StagingChange.Priority priority, Instant now, int limit) {
        Limits.checked(limit);
        if (priority == StagingChange.Priority.NORMAL && fence.inPlace().hasRoom()) {
            Optional<List<StoredEntry>> admitted =
                    fence.read(connection -> fence.inPlace().admit(connection, fence::nextPosition, now, limit));
            if (admitted.isPresent()) {
                fence.addToSize(admitted.get().size());
                return admitted.get();
            }
        }
        fence.checkpoint();
        return StagedRows.admit(fence, database.isPostgres(), name.stored(), priority, now, limit);
    }

    @Override
    public void rewrite(long position, byte[] payload) {
        String update = "UPDATE lifecycle_inbox SET payload = ?, attempts = 1 WHERE account = ? AND seq = ?";
        fence.checkpoint();
        fence.write(connection -> connection.update(update, payload, fence.queueId(), position));
    }

    @Override
    public List<StoredEntry> admitInLaneOrder(Instant now, int limit) {
        fence.checkpoint();
        return LaneQueries.admit(fence, database.isPostgres(), name.stored(), now, Limits.checked(limit));
    }

    @Override
    public StagedDue stagedDue() {
        return fence.read(connection ->
                StagedRows.due(connection, name.stored(), fence.inPlace().rowIds()));
    }

    @Override
    public List<StoredEntry> read(long after, int limit) {
        return select("seq > ? ORDER BY seq LIMIT ?", fence.queueId(), after, Limits.checked(limit));
    }

    @Override
    public List<StoredEntry> readLane(String lane, long after, long through, int limit) {
        // Positions come from the lane's index alone. Asked for whole rows, SQLite would scan the primary key instead.
        String inLane =
                "seq IN (SELECT seq FROM lifecycle_inbox WHERE account = ? AND lane = ? AND seq > ? AND seq <= ?"
                        + " ORDER BY seq LIMIT ?) ORDER BY seq";
        return select(inLane, fence.queueId(), fence.queueId(), lane, after, through, Limits.checked(limit));
    }

    private List<StoredEntry> select(String condition, Object... values) {
        fence.journal().noteRead();
        fence.checkpoint();
        return fence.read(connection -> connection.query(SELECT + condition, InboxRows::read, values));
    }

    @Override
    public List<FailedEntry> failed(int limit) {
        return failedRows.newest(limit);
    }

    @Override
    public boolean replay(String id, Instant now) {
        return failedRows.moveTo(fence, id, now);
    }

    @Override
    public boolean sharesSessions() {
        return sharesSessions;
    }

    @Override
    public boolean tryLockSession(long position, String key) {
        if (!sharesSessions) {
            return true;
        }
        // Fails unless the queue's own lock is still held.
        fence.read(connection -> true);
        SessionLock session = sessionLocks.get(position);
        if (session == null || !session.key().equals(key)) {
            unlockSession(position);
            session = new SessionLock(key, database.lock(name.queue() + " " + key));
            sessionLocks.put(position, session);
        }
        boolean taken = session.lock().tryAcquire();
        if (!taken) {
            unlockSession(position);
        }
        return taken;
    }

    private void unlockSession(long position) {
        SessionLock session = sessionLocks.remove(position);
        if (session != null) {
            session.lock().close();
        }
    }

    @Override
    public boolean prune(Instant now, boolean keepFailed) {
        String oldIds = "DELETE FROM lifecycle_seen WHERE account = ? AND update_id IN"
                + " (SELECT update_id FROM lifecycle_seen WHERE account = ? AND seen_at < ? ORDER BY seen_at LIMIT ?)";
        long queue = fence.queueId();
        int forgotten = fence.write(connection -> {
            // An unfinished entry would keep the texts of the finished ones in its row of the journal.
            fence.checkpoint(connection);
            if (!keepFailed) {
                failedRows.dropPastLimits(connection, queue, lastPruned, now);
            }
            // Partitions share what their effects wrote, so it is pruned once, with the whole queue.
            if (!name.isPartition()) {
                effects.prune(connection, now);
            }
            return connection.update(oldIds, queue, queue, now.minus(ID_RETENTION), IDS_PER_PRUNE);
        });
        lastPruned = now;
        database.eraseDeleted();
        return forgotten == IDS_PER_PRUNE;
    }

    @Override
    public void release(Collection<Long> interrupted) {
        String mayRepeat = "UPDATE lifecycle_inbox SET attempts = 1 WHERE account = ? AND ";
        long queue = fence.queueId();
        fence.write(connection -> {
            fence.checkpoint(connection);
            for (long position : interrupted) {
                connection.update(mayRepeat + "seq = ?", queue, position);
            }
            connection.update(mayRepeat + "attempts > 1", queue);
            // Otherwise the next holder would not learn of the crash before this one.
            return fence.inPlace().hasUnmarkedRepeats()
                    ? 0
                    : connection.update("UPDATE lifecycle_account SET running = 0 WHERE id = ?", queue);
        });
    }

    @Override
    public void close() {
        List.copyOf(sessionLocks.keySet()).forEach(this::unlockSession);
        fence.close();
    }
}
