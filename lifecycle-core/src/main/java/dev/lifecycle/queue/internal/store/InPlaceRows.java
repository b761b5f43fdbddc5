package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.queue.spi.StoredEntry;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The entries that a queue on PostgreSQL has admitted without moving their rows out of {@code lifecycle_staged}. Most are
 * finished within moments, and so cost one insert and one delete, and start without waiting for a commit. A checkpoint
 * moves the unfinished ones to {@code lifecycle_inbox}, and must precede every statement that looks for them there.
 *
 * <p>Its methods run on the connection of the lock's holder. Not thread-safe.
 */
final class InPlaceRows {

    /** Queries list the ids of these rows, so there must not be many. */
    private static final int MOST = 1000;

    private static final String READY = " FROM lifecycle_staged WHERE queue = ? AND priority = 0 AND due_at = 0";

    /** The first columns are the {@link InboxRows#COLUMNS}, with the staged row's id for a position. */
    private static final String SELECT = "SELECT id, entry_id, lane, payload, attempts, ? - "
            + StagedRows.WAITED_ON_POSTGRES + ", (due_at = 0 AND name IS NULL)::int"
            + " FROM lifecycle_staged WHERE queue = ? AND priority = 0 AND due_at <= ? AND id <> ALL (?)"
            + " ORDER BY due_at, id LIMIT ?";

    /** It checks the entry's id too, since a database that was restored gives a row's id to another entry. */
    private static final String MOVE = "WITH taken AS (DELETE" + READY + " AND id = ? AND entry_id = ? RETURNING *) "
            + InboxRows.INSERT + "SELECT ?, ?, entry_id, lane, payload, attempts, ? FROM taken";

    private static final String MARK_REPEATS = "UPDATE lifecycle_staged SET attempts = greatest(attempts, 1)"
            + " WHERE ctid = ANY (ARRAY(SELECT ctid" + READY + " AND id <= ? ORDER BY id LIMIT ?))";

    private record Held(long rowId, String entryId, long since) {}

    /** A staged row. One that has a name or a due time can still be replaced, and so cannot stay. */
    private record Found(StoredEntry entry, boolean canStay) {}

    private final Map<Long, Held> byPosition = new HashMap<>();
    private final String queue;
    private final BooleanSupplier wanted;
    private long queueId;
    private boolean enabled;

    /** The last row that a holder which has died may have started, or 0 when all of those have been marked. */
    private long mayRepeatThrough;

    // What the latest transaction has done. It counts only once that commits.
    private List<Long> deleted = List.of();
    private boolean moved;

    /**
     * Creates one. Unless it is wanted it takes no entry.
     *
     * @param wanted is asked only on a connection, as it is not known before which database that will be
     */
    InPlaceRows(String queue, BooleanSupplier wanted) {
        this.queue = queue;
        this.wanted = wanted;
    }

    /**
     * Call it on each new connection. It leaves no entry in place, since the rows may have changed meanwhile.
     *
     * @param afterCrash whether the last holder of the lock has died, so that any staged entry may have started
     */
    void recover(SqlConnection connection, long id, boolean afterCrash) throws SQLException {
        queueId = id;
        enabled = wanted.getAsBoolean();
        if (enabled && afterCrash) {
            mayRepeatThrough = connection.number("SELECT coalesce(max(id), 0)" + READY, queue);
        }
        checkpoint(connection);
    }

    /** Drops what it knows, as another holder has had the rows since. Their old positions would put them before that holder's. */
    void forget() {
        byPosition.clear();
    }

    /** Whether staged rows may have started under a holder that has died, and do not say so yet. */
    boolean hasUnmarkedRepeats() {
        return mayRepeatThrough != 0;
    }

    /** Call it first in each transaction. */
    void begin() {
        deleted = List.of();
        moved = false;
    }

    /** Call it after each commit. */
    void committed() {
        if (moved) {
            byPosition.clear();
        }
        deleted.forEach(byPosition::remove);
    }

    boolean holds(Long position) {
        return !moved && byPosition.containsKey(position);
    }

    boolean isEmpty() {
        return byPosition.isEmpty();
    }

    /** The ids of the staged rows that have been admitted. */
    long[] rowIds() {
        return byPosition.values().stream().mapToLong(Held::rowId).toArray();
    }

    boolean hasRoom() {
        return enabled && byPosition.size() < MOST;
    }

    /** Admits the first normal entries that are due, in order. It is empty, and admits none, if they must be moved. */
    Optional<List<StoredEntry>> admit(SqlConnection connection, LongSupplier positions, Instant now, int limit)
            throws SQLException {

        // A page at a time, since one statement for a large backlog would outlast the connection's timeout.
        if (hasUnmarkedRepeats()) {
            if (connection.update(MARK_REPEATS, queue, mayRepeatThrough, limit) == limit) {
                return Optional.empty();
            }
            mayRepeatThrough = 0;
        }
        List<Found> found = connection.queryWithKeptPlan(
                SELECT, row -> new Found(InboxRows.read(row), row.number(7) == 1), now, queue, now, rowIds(), limit);
        if (!found.stream().allMatch(Found::canStay)) {
            return Optional.empty();
        }
        List<StoredEntry> admitted = new ArrayList<>(found.size());
        for (Found row : found) {
            StoredEntry entry = row.entry();
            long position = positions.getAsLong();
            byPosition.put(position, new Held(entry.position(), entry.id(), entry.receivedAtMillis()));
            admitted.add(entry.at(position, entry.attempts()));
        }
        return Optional.of(admitted);
    }

    /** Deletes entries that it {@linkplain #holds holds}, once in a transaction, and tells how many were still there. */
    int delete(SqlConnection connection, List<Long> positions) throws SQLException {
        if (positions.isEmpty()) {
            return 0;
        }
        deleted = positions;
        long[] ids =
                positions.stream().map(byPosition::get).mapToLong(Held::rowId).toArray();
        return connection.update("DELETE" + READY + " AND id = ANY (?)", queue, ids);
    }

    /** Moves each unfinished entry to {@code lifecycle_inbox}, at the position that it was given. */
    void checkpoint(SqlConnection connection) throws SQLException {
        if (moved || isEmpty()) {
            return;
        }
        List<@Nullable Object[]> rows = new ArrayList<>(byPosition.size());
        byPosition.forEach((position, held) -> rows.add(
                new @Nullable Object[] {queue, held.rowId(), held.entryId(), queueId, position, held.since()}));
        connection.updateAll(MOVE, rows);
        moved = true;
    }
}
