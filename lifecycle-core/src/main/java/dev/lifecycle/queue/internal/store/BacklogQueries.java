package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.internal.Database;
import dev.lifecycle.queue.spi.QueueBacklog;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.StagingChange;
import java.time.Instant;
import java.util.List;

/** Counts what waits in the queues, without their locks. Each query reads a bounded range of an index. */
final class BacklogQueries {

    /** Hops from one staged queue to the next, since DISTINCT would read every row. */
    private static final String NAMES = """
            WITH RECURSIVE staged(name) AS (
                SELECT min(queue) FROM lifecycle_staged
                UNION ALL
                SELECT (SELECT min(queue) FROM lifecycle_staged WHERE queue > staged.name) FROM staged
                WHERE staged.name IS NOT NULL)
            SELECT name FROM staged WHERE name IS NOT NULL UNION SELECT name FROM lifecycle_account""";

    private static final String OF_QUEUE = " WHERE account = (SELECT id FROM lifecycle_account WHERE name = ?)";
    private static final String STAGED = " FROM lifecycle_staged WHERE queue = ? AND priority = ? AND due_at ";

    /** What cleans up after a failed entry is no work that waits. */
    private static final String NO_CLEAN_UP = " AND (due_at < " + Long.MAX_VALUE + " OR coalesce(name, '') NOT LIKE '"
            + StagingChange.cleanUpName("%") + "')";

    private BacklogQueries() {}

    /** As {@link QueueStorage#backlogs}. */
    static List<QueueBacklog> all(Database database, String prefix, Instant now) {
        return database.query(NAMES, row -> row.text(1)).stream()
                .filter(name -> name.startsWith(prefix))
                .sorted()
                .map(name -> of(database, name, now.toEpochMilli()))
                .toList();
    }

    private static QueueBacklog of(Database database, String queue, long now) {
        long due = 0;
        long later = 0;
        String waited = StagedRows.waitedIn(database);
        long oldest = first(database, "SELECT received_at FROM lifecycle_inbox" + OF_QUEUE + " ORDER BY seq", queue);
        for (StagingChange.Priority priority : StagingChange.Priority.values()) {
            int code = StagedRows.code(priority);
            due += count(database, STAGED + "<= ?", queue, code, now);
            later += count(database, STAGED + "> ?" + NO_CLEAN_UP, queue, code, now);
            oldest = Math.min(oldest, first(database, "SELECT due_at" + STAGED + "> 0 ORDER BY due_at", queue, code));
            oldest = Math.min(
                    oldest, first(database, "SELECT ? - " + waited + STAGED + "= 0 ORDER BY id", now, queue, code));
        }
        if (!database.isPostgres()) {
            String newest = " FROM lifecycle_journal" + OF_QUEUE + " ORDER BY id DESC";
            due += first(database, "SELECT coalesce((SELECT unfinished" + newest + " LIMIT 1), 0)", queue);
            oldest = Math.min(oldest, first(database, "SELECT oldest_at" + newest, queue));
        }
        // After the staged entries, so that one which is admitted meanwhile is not missed.
        due += count(database, " FROM lifecycle_inbox" + OF_QUEUE, queue);
        return QueueBacklog.of(
                queue, due, later, now - oldest, count(database, " FROM lifecycle_failed" + OF_QUEUE, queue));
    }

    private static long count(Database database, String rows, Object... values) {
        String some = "SELECT 1" + rows + " LIMIT " + QueueBacklog.MOST_COUNTED;
        return first(database, "SELECT count(*) FROM (" + some + ") AS counted", values);
    }

    /** The number in the first row, or the greatest number if there is none. */
    private static long first(Database database, String query, Object... values) {
        List<Long> found = database.query(query + " LIMIT 1", row -> row.number(1), values);
        return found.isEmpty() ? Long.MAX_VALUE : found.get(0);
    }
}
