package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.internal.Database;
import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.database.internal.SqlWork;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.CallerTransaction;
import dev.lifecycle.queue.spi.ConsumerRoute;
import dev.lifecycle.queue.spi.QueueBacklog;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Durable queues in a database. */
public record JdbcQueueStorage(Database database) implements QueueStorage {

    /** Stages entries in an open transaction on one of the database's own connections. */
    public static void stageOn(SqlConnection connection, List<? extends StagingChange> changes) throws SQLException {
        StagedRows.write(connection, StagedRows.TABLE, changes);
    }

    @Override
    public String backend() {
        return database.backend();
    }

    @Override
    public String location() {
        return database.location();
    }

    @Override
    public QueueStore queue(String name) {
        return JdbcQueueStore.of(database, name, List.of());
    }

    @Override
    public QueueStore queueRunInPlace(String name) {
        return JdbcQueueStore.runInPlace(database, name);
    }

    @Override
    public void stage(List<? extends StagingChange> changes) {
        SqlWork<Boolean> write = connection -> {
            stageOn(connection, changes);
            return true;
        };
        database.transact(connection -> (RowLocks.mayHoldUp(changes) && database.isPostgres())
                ? RowLocks.unlessLocked(connection, write)
                : write.on(connection));
    }

    @Override
    public boolean stageIn(CallerTransaction transaction, List<? extends StagingChange> changes) {
        return database.join(
                transaction::connectionTo,
                (connection, schema) -> StagedRows.write(connection, schema + "." + StagedRows.TABLE, changes));
    }

    @Override
    public List<QueueBacklog> backlogs(String prefix, Instant now) {
        return BacklogQueries.all(database, prefix, now);
    }

    @Override
    public List<FailedEntry> failed(String queue, int limit) {
        return new FailedRows(database, queue).newest(limit);
    }

    @Override
    public byte @Nullable [] failedPayload(String queue, String id) {
        return new FailedRows(database, queue).payload(id);
    }

    @Override
    public boolean replay(String queue, String id, StagingChange.Priority priority) {
        return new FailedRows(database, queue).stageAgain(id, priority);
    }

    @Override
    public boolean discard(String queue, String id) {
        return new FailedRows(database, queue).discard(id);
    }

    @Override
    public int discardUnfinished(String queue, Predicate<byte[]> filter) {
        return new UnfinishedRows(database, queue, filter).discard();
    }

    @Override
    public void addRoutes(Collection<ConsumerRoute> routes) {
        String insert = "INSERT INTO lifecycle_route (consumer, queue) VALUES (?, ?) ON CONFLICT DO NOTHING";
        for (ConsumerRoute route : routes) {
            database.update(route.toString(), insert, route.consumer(), route.queue());
        }
    }

    @Override
    public List<ConsumerRoute> routes() {
        return database.query(
                "SELECT consumer, queue FROM lifecycle_route", row -> new ConsumerRoute(row.text(1), row.text(2)));
    }

    @Override
    public @Nullable Set<String> busyLanes(String queue, int mostEntries) {
        return LaneQueries.busy(database, queue, mostEntries);
    }

    @Override
    public int laneSize(String queue, String lane, int most) {
        return LaneQueries.size(database, queue, lane, most);
    }

    @Override
    public List<StoredEntry> timedBulk(String queue, String lane, int limit) {
        // The priority is a literal, so that the partial index on the lanes of bulk entries applies.
        String select = "SELECT entry_id, payload FROM " + StagedRows.TABLE
                + " WHERE queue = ? AND priority = 1 AND lane = ? AND due_at <> 0 ORDER BY id LIMIT ?";
        return database.query(
                select, row -> new StoredEntry(0, row.text(1), lane, row.bytes(2), 0, 0), queue, lane, limit);
    }

    @Override
    public byte @Nullable [] stagedPayload(String queue, String name) {
        String select = "SELECT payload FROM " + StagedRows.TABLE + " WHERE queue = ? AND name = ?";
        List<byte[]> found = database.query(select, row -> row.bytes(1), queue, name);
        return found.isEmpty() ? null : found.get(0);
    }

    @Override
    public void close() {
        database.close();
    }
}
