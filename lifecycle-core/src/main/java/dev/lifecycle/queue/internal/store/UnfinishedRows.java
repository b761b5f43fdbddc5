package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.internal.Database;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.StagingChange;
import java.util.List;
import java.util.function.Predicate;

/** Deletes chosen entries of a queue without its lock, a page at a time. */
record UnfinishedRows(Database database, String queue, Predicate<byte[]> chosen) {

    private static final int PAGE = 200;
    private static final String STAGED = " FROM lifecycle_staged WHERE queue = ? AND priority = ? AND ";
    private static final String ADMITTED =
            " FROM lifecycle_inbox WHERE account = (SELECT id FROM lifecycle_account WHERE name = ?) AND ";

    /** A row by its place in an index, and the values that delete it if it is to go. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Found(long dueAt, long id, byte[] payload, Object[] key) {}

    /** As {@link QueueStorage#discardUnfinished}. */
    int discard() {
        // Staged entries come twice, since entries pass in both directions between the two tables.
        return discardStaged() + discardAdmitted() + discardStaged();
    }

    private int discardStaged() {
        String select = "SELECT due_at, id, payload, entry_id" + STAGED
                + "(due_at, id) > (?, ?) ORDER BY due_at, id LIMIT " + PAGE;
        String one = STAGED + "due_at = ? AND id = ? AND entry_id = ?";
        int count = 0;
        for (StagingChange.Priority priority : StagingChange.Priority.values()) {
            int code = StagedRows.code(priority);
            long dueAt = -1;
            long id = 0;
            List<Found> page;
            do {
                page = database.query(
                        select,
                        row -> new Found(row.number(1), row.number(2), row.bytes(3), new Object[] {
                            queue, code, row.number(1), row.number(2), row.text(4)
                        }),
                        queue,
                        code,
                        dueAt,
                        id);
                // An entry that an open transaction has locked is being replaced or removed anyway.
                count += delete(
                        database.isPostgres()
                                ? "DELETE FROM lifecycle_staged WHERE ctid = ANY (ARRAY(SELECT ctid" + one
                                        + " FOR UPDATE SKIP LOCKED))"
                                : "DELETE" + one,
                        page);
                for (Found passed : page) {
                    dueAt = passed.dueAt();
                    id = passed.id();
                }
            } while (page.size() == PAGE);
        }
        return count;
    }

    private int discardAdmitted() {
        String select = "SELECT seq, payload" + ADMITTED + "seq > ? ORDER BY seq LIMIT " + PAGE;
        int count = 0;
        for (long after = 0; ; ) {
            List<Found> page = database.query(
                    select,
                    row -> new Found(0, row.number(1), row.bytes(2), new Object[] {queue, row.number(1)}),
                    queue,
                    after);
            count += delete("DELETE" + ADMITTED + "seq = ?", page);
            if (page.size() < PAGE) {
                return count;
            }
            after = page.get(PAGE - 1).id();
        }
    }

    private int delete(String statement, List<Found> page) {
        List<Found> going =
                page.stream().filter(row -> chosen.test(row.payload())).toList();
        return going.isEmpty()
                ? 0
                : database.transact(connection -> {
                    int count = 0;
                    for (Found row : going) {
                        count += connection.update(statement, row.key());
                    }
                    return count;
                });
    }
}
