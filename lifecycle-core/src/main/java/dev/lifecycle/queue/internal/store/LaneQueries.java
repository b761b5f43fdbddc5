package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.internal.Database;
import dev.lifecycle.database.internal.Row;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that looks at a queue lane by lane. A query covers staged and admitted entries in one statement, so that it cannot
 * miss one that is being admitted. Priorities are literals, because only then is the partial index on bulk lanes used.
 */
final class LaneQueries {

    private static final String ADMITTED =
            " FROM lifecycle_inbox WHERE account = (SELECT id FROM lifecycle_account WHERE name = ?)";
    private static final String NORMAL = " FROM lifecycle_staged WHERE queue = ? AND priority = 0";
    private static final String BULK = " FROM lifecycle_staged WHERE queue = ? AND priority = 1";

    /** The sum keeps the planner from reading every due bulk entry by the index on due times. */
    private static final String CHOOSE = "WITH normal AS (SELECT %1$s AS place, lane, due_at, id" + NORMAL
            + " AND due_at <= ? ORDER BY due_at, id LIMIT ?), chosen AS (SELECT place, due_at, id FROM normal"
            + " UNION ALL SELECT %1$s, due_at, id" + BULK + " AND lane IN (SELECT lane FROM normal) AND due_at + 0 <= ?"
            + " ORDER BY due_at, id LIMIT ?)";

    private static final String MOVE_ON_POSTGRES = CHOOSE.formatted("ctid")
            + ", taken AS (DELETE FROM lifecycle_staged WHERE ctid = ANY (ARRAY(SELECT place FROM chosen)) RETURNING *) "
            + StagedRows.copyOf("taken", StagedRows.WAITED_ON_POSTGRES);
    private static final String CHOSEN_ON_SQLITE = " FROM lifecycle_staged WHERE id IN (SELECT place FROM chosen)";
    private static final String COPY_ON_SQLITE = CHOOSE.formatted("id") + ", taken AS (SELECT *" + CHOSEN_ON_SQLITE
            + ") " + StagedRows.copyOf("taken", StagedRows.WAITED_ON_SQLITE);
    private static final String DELETE_ON_SQLITE = CHOOSE.formatted("id") + " DELETE" + CHOSEN_ON_SQLITE;

    private LaneQueries() {}

    /** As {@link QueueStore#admitInLaneOrder}. */
    static List<StoredEntry> admit(FencedConnection fence, boolean onPostgres, String queue, Instant now, int limit) {
        long before = fence.reservePositions(limit);
        Object[] values = {queue, now, limit, queue, now, limit, fence.queueId(), before, now};
        Row.Reader<StoredEntry> reader = InboxRows::read;
        List<StoredEntry> moved = onPostgres
                ? fence.read(connection -> connection.query(MOVE_ON_POSTGRES, reader, values))
                : fence.write(connection -> {
                    List<StoredEntry> copied = connection.query(COPY_ON_SQLITE, reader, values);
                    connection.update(DELETE_ON_SQLITE, queue, now, limit, queue, now, limit);
                    return copied;
                });
        fence.addToSize(moved.size());
        moved.sort(Comparator.comparingLong(StoredEntry::position));
        return moved;
    }

    /** As {@link QueueStorage#busyLanes}. */
    static @Nullable Set<String> busy(Database database, String queue, int mostEntries) {
        String select = "SELECT lane" + ADMITTED + " AND lane IS NOT NULL UNION ALL SELECT lane FROM lifecycle_staged"
                + " WHERE queue = ? AND priority IN (0, 1) AND due_at = 0 AND lane IS NOT NULL LIMIT ?";
        List<String> lanes = database.query(select, row -> row.text(1), queue, queue, mostEntries + 1);
        return lanes.size() > mostEntries ? null : new HashSet<>(lanes);
    }

    /** As {@link QueueStorage#laneSize}. */
    static int size(Database database, String queue, String lane, int most) {
        String counts = " NOT LIKE '" + QueueStorage.MARKER + "%'";
        String count = "SELECT count(*) FROM (SELECT 1" + ADMITTED + " AND lane = ? AND update_id" + counts
                + " UNION ALL SELECT 1" + NORMAL + " AND due_at = 0 AND lane = ? AND entry_id" + counts
                + " UNION ALL SELECT 1" + BULK + " AND lane = ? AND due_at + 0 = 0 AND entry_id" + counts
                + " LIMIT ?) AS counted";
        return database.query(count, row -> (int) row.number(1), queue, lane, queue, lane, queue, lane, most)
                .get(0);
    }
}
