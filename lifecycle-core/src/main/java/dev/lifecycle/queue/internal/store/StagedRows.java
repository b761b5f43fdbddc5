package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.internal.Database;
import dev.lifecycle.database.internal.Row;
import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StagedDue;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StagingChange.Priority;
import dev.lifecycle.queue.spi.StoredEntry;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The SQL of the table of staged entries. */
final class StagedRows implements EffectWriter<SqlConnection, StagingChange> {

    static final String TABLE = "lifecycle_staged";
    static final String COLUMNS = " (queue, entry_id, lane, payload, priority, due_at, name, attempts) ";

    private static final int ROWS_PER_STATEMENT = 100;
    private static final String ROW = "(?, ?, ?, ?, ?, ?, ?, 0)";
    private static final String REPLACE = " ON CONFLICT (queue, name) WHERE name IS NOT NULL DO UPDATE SET"
            + " entry_id = excluded.entry_id, lane = excluded.lane, payload = excluded.payload,"
            + " priority = excluded.priority, due_at = excluded.due_at, staged_at = excluded.staged_at";
    private static final String DUE =
            " FROM lifecycle_staged WHERE queue = ? AND priority = ? AND due_at <= ?" + " ORDER BY due_at, id LIMIT ?";

    /** For how many milliseconds a row that was due at once has been staged. */
    static final String WAITED_ON_POSTGRES = waited("(date_part('epoch', statement_timestamp()) * 1000)::bigint");

    static final String WAITED_ON_SQLITE = waited("CAST(unixepoch('subsec') * 1000 AS INTEGER)");

    /** A row that an open transaction is replacing is skipped, or every queue on this connection would wait for it. */
    private static final String MOVE_ON_POSTGRES =
            "WITH taken AS (DELETE FROM lifecycle_staged WHERE ctid = ANY" + " (ARRAY(SELECT ctid" + DUE
                    + " FOR UPDATE SKIP LOCKED)) RETURNING *) " + copyOf("taken", WAITED_ON_POSTGRES);

    private static final String COPY_ON_SQLITE = copyOf("(SELECT *" + DUE + ")", WAITED_ON_SQLITE);

    private final Database database;

    StagedRows(Database database) {
        this.database = database;
    }

    /** That expression in the dialect of a database that has been reached. */
    static String waitedIn(Database database) {
        return database.isPostgres() ? WAITED_ON_POSTGRES : WAITED_ON_SQLITE;
    }

    private static String waited(String now) {
        return "CASE WHEN due_at = 0 THEN coalesce(" + now + " - staged_at, 0) ELSE 0 END";
    }

    /** Appends staged rows to a queue, keeping their age. It takes the queue's id, the last position and the time. */
    static String copyOf(String rows, String waited) {
        return InboxRows.INSERT
                + "SELECT ?, ? + row_number() OVER (ORDER BY due_at, id), entry_id, lane, payload, attempts," + " ? - "
                + waited + " FROM " + rows + " RETURNING " + InboxRows.COLUMNS;
    }

    @Override
    public Class<StagingChange> kind() {
        return StagingChange.class;
    }

    @Override
    public void write(SqlConnection connection, StagingChange change) throws SQLException {
        if (change instanceof StagingChange.Conditional condition && database.isPostgres()) {
            RowLocks.take(connection, condition);
        }
        write(connection, TABLE, List.of(change));
    }

    /** Entries without a name that follow each other share a statement. */
    static void write(SqlConnection connection, String table, List<? extends StagingChange> changes)
            throws SQLException {
        List<StagingChange.Put> run = new ArrayList<>();
        for (StagingChange change : changes) {
            if (change instanceof StagingChange.Put put && put.name() == null) {
                run.add(put);
                if (run.size() == ROWS_PER_STATEMENT) {
                    insert(connection, table, run, "");
                }
                continue;
            }
            insert(connection, table, run, "");
            if (change instanceof StagingChange.Put put) {
                run.add(put);
                insert(connection, table, run, REPLACE);
            } else if (change instanceof StagingChange.Fail fail) {
                FailedRows.insert(connection, fail);
            } else if (change instanceof StagingChange.Remove remove) {
                connection.update(
                        "DELETE FROM " + table + " WHERE queue = ? AND name = ?", remove.queue(), remove.name());
            } else if (change instanceof StagingChange.Conditional condition) {
                // An update, since that locks the row on both databases.
                String lock =
                        "UPDATE " + table + " SET attempts = attempts WHERE queue = ? AND name = ? AND entry_id = ?";
                boolean present = connection.update(lock, condition.queue(), condition.name(), condition.id()) > 0;
                if (present == condition.ifPresent()) {
                    write(connection, table, condition.changes());
                }
            }
        }
        insert(connection, table, run, "");
    }

    /** Inserts the entries, and empties their list. */
    private static void insert(
            SqlConnection connection, String table, List<StagingChange.Put> entries, String onConflict)
            throws SQLException {
        if (entries.isEmpty()) {
            return;
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (StagingChange.Put put : entries) {
            Collections.addAll(
                    values,
                    put.queue(),
                    put.id(),
                    put.lane(),
                    put.payload(),
                    code(put.priority()),
                    put.dueAtMillis(),
                    put.name());
        }
        String rows = ROW + (", " + ROW).repeat(entries.size() - 1);
        connection.update("INSERT INTO " + table + COLUMNS + "VALUES " + rows + onConflict, values.toArray());
        entries.clear();
    }

    /** As {@link QueueStore#admit}. */
    static List<StoredEntry> admit(
            FencedConnection fence, boolean onPostgres, String queue, Priority priority, Instant now, int limit) {
        long before = fence.reservePositions(limit);
        int code = code(priority);
        Row.Reader<StoredEntry> reader = InboxRows::read;
        // On PostgreSQL it is one statement, which needs no transaction around it.
        List<StoredEntry> moved = onPostgres
                ? fence.read(connection -> connection.queryWithKeptPlan(
                        MOVE_ON_POSTGRES, reader, queue, code, now, limit, fence.queueId(), before, now))
                : fence.write(connection -> {
                    List<StoredEntry> copied = connection.query(
                            COPY_ON_SQLITE, reader, fence.queueId(), before, now, queue, code, now, limit);
                    connection.update(
                            "DELETE FROM lifecycle_staged WHERE id IN (SELECT id" + DUE + ")", queue, code, now, limit);
                    return copied;
                });
        fence.addToSize(moved.size());
        moved.sort(Comparator.comparingLong(StoredEntry::position));
        return moved;
    }

    /**
     * As {@link QueueStore#stagedDue}.
     *
     * @param admitted the ids of normal rows that do not count. Only PostgreSQL can have any.
     */
    static StagedDue due(SqlConnection connection, String queue, long[] admitted) throws SQLException {
        String first = "coalesce((SELECT min(due_at) FROM lifecycle_staged WHERE queue = ? AND priority = ?";
        List<Object> values = new ArrayList<>(
                List.of(queue, code(Priority.NORMAL), Long.MAX_VALUE, queue, code(Priority.BULK), Long.MAX_VALUE));
        String others = "";
        if (admitted.length > 0) {
            others = " AND id <> ALL (?)";
            values.add(2, admitted);
        }
        return connection
                .query(
                        "SELECT " + first + others + "), ?), " + first + "), ?)",
                        row -> new StagedDue(row.number(1), row.number(2)),
                        values.toArray())
                .get(0);
    }

    static int code(Priority priority) {
        return priority == Priority.NORMAL ? 0 : 1;
    }
}
