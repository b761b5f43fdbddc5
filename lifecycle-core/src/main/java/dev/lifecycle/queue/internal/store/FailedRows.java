package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.internal.Database;
import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.UndeliverableException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A queue's failed entries, in whichever of its partitions they failed. Reading them needs no lock. Thread-safe. */
public record FailedRows(Database database, String queue) {

    /** Orders entries that had no position, and failed at the same moment. */
    private static final AtomicLong INSERTED = new AtomicLong();

    private static final String ALL = " FROM lifecycle_failed WHERE account IN (SELECT id FROM lifecycle_account"
            + " WHERE substr(name || '" + QueueName.SEPARATOR + "', 1, length(?)) = ?)";
    private static final String ONE = ALL + " AND update_id = ?";

    /** As {@link QueueStore#failed}. */
    public List<FailedEntry> newest(int limit) {
        return database.query(
                "SELECT update_id, failed_at, error_type, error_message, lane, handler" + ALL
                        + " ORDER BY failed_at DESC, seq DESC LIMIT ?",
                row -> new FailedEntry(
                        row.text(1),
                        row.instant(2),
                        row.text(3),
                        row.text(4),
                        row.optionalText(5),
                        row.optionalText(6)),
                prefix(),
                prefix(),
                Limits.checked(limit));
    }

    /** The payload of a failed entry, or null. */
    public byte @Nullable [] payload(String id) {
        List<byte[]> found = database.query("SELECT payload" + ONE, row -> row.bytes(1), prefix(), prefix(), id);
        return found.isEmpty() ? null : found.get(0);
    }

    /** Moves one to the end of the fenced queue, and tells whether there was one. */
    boolean moveTo(FencedConnection fence, String id, Instant now) {
        String copy = InboxRows.INSERT + "SELECT ?, ?, update_id, lane, payload, 1, ?" + ONE + " LIMIT 1";
        int moved = fence.write(connection -> {
            int copied = connection.update(copy, fence.queueId(), fence.nextPosition(), now, prefix(), prefix(), id);
            connection.update("DELETE" + ONE, prefix(), prefix(), id);
            return copied;
        });
        fence.addToSize(moved);
        return moved > 0;
    }

    /** Stages one for the queue again, as a possible repeat, and tells whether there was one. */
    boolean stageAgain(String id, StagingChange.Priority as) {
        String take = "DELETE" + ONE + " RETURNING lane, payload";
        String put = "INSERT INTO " + StagedRows.TABLE + StagedRows.COLUMNS + "VALUES (?, ?, ?, ?, ?, 0, NULL, 1)";
        int priority = StagedRows.code(as);
        // Deleted first, so that of two processes that replay it only one stages it.
        return database.transact(connection -> {
            List<@Nullable Object[]> rows = connection.query(
                    take,
                    row -> new @Nullable Object[] {queue, id, row.optionalText(1), row.bytes(2), priority},
                    prefix(),
                    prefix(),
                    id);
            connection.updateAll(put, rows);
            return !rows.isEmpty();
        });
    }

    static void insert(SqlConnection connection, StagingChange.Fail fail) throws SQLException {
        String addQueue = "INSERT INTO lifecycle_account (name, tenure, running) SELECT ?, 0, 0"
                + " WHERE NOT EXISTS (SELECT 1 FROM lifecycle_account WHERE name = ?) ON CONFLICT DO NOTHING";
        String insert = "INSERT INTO lifecycle_failed"
                + " (account, update_id, lane, seq, failed_at, error_type, error_message, handler, payload)"
                + " SELECT id, ?, ?, ?, ?, ?, ?, ?, ? FROM lifecycle_account WHERE name = ? ON CONFLICT DO NOTHING";
        FailedEntry failed = fail.description();
        connection.update(addQueue, fail.queue(), fail.queue());
        connection.update(
                insert,
                failed.id(),
                failed.key(),
                INSERTED.incrementAndGet(),
                failed.failedAt(),
                failed.errorType(),
                failed.errorMessage(),
                failed.handler(),
                fail.payload(),
                fail.queue());
    }

    /** Deletes one, and tells whether there was one. */
    public boolean discard(String id) {
        return database.transact(connection -> drop(connection, "DELETE" + ONE, prefix(), prefix(), id));
    }

    /**
     * Deletes the entries of one partition that are past the application's limits. If it has set no retention, only undeliverable
     * messages expire.
     *
     * @param lastPruned the time of the last call, so that the entries which are kept for good are not read each time
     */
    void dropPastLimits(SqlConnection connection, long partition, Instant lastPruned, Instant now) throws SQLException {
        String delete = "DELETE FROM lifecycle_failed WHERE account = ? AND ";
        Duration retention = database.failureLimits().retention();
        Integer count = database.failureLimits().count();
        if (retention != null) {
            drop(connection, delete + "failed_at < ?", partition, now.minus(retention));
        } else {
            drop(
                    connection,
                    delete + "failed_at >= ? AND failed_at < ? AND error_type = ?",
                    partition,
                    lastPruned.minus(QueueStore.FAILED_RETENTION),
                    now.minus(QueueStore.FAILED_RETENTION),
                    UndeliverableException.class.getName());
        }
        if (count != null) {
            String surplus = "update_id IN (SELECT update_id FROM lifecycle_failed WHERE account = ?"
                    + " ORDER BY failed_at DESC LIMIT 2000000000 OFFSET ?)";
            drop(connection, delete + surplus, partition, partition, count);
        }
    }

    /** Runs a statement that deletes failed entries for good, makes their clean-up due, and tells whether there were any. */
    private boolean drop(SqlConnection connection, String delete, Object... values) throws SQLException {
        List<@Nullable Object[]> cleanUps = connection.query(
                delete + " RETURNING update_id",
                row -> new @Nullable Object[] {queue, StagingChange.cleanUpName(row.text(1))},
                values);
        connection.updateAll(
                "UPDATE " + StagedRows.TABLE + " SET due_at = 0, staged_at = NULL WHERE queue = ? AND name = ?",
                cleanUps);
        return !cleanUps.isEmpty();
    }

    private String prefix() {
        return queue + QueueName.SEPARATOR;
    }
}
