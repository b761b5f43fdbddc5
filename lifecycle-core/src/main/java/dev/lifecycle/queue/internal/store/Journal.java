package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.queue.spi.StoredEntry;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * A queue's newest entries, as one row for each commit. Most entries are finished within moments, and so never cost a row
 * of their own with its index entries. A checkpoint moves the unfinished ones to {@code lifecycle_inbox}, and must precede
 * every statement that looks for them there.
 *
 * <p>Its methods run in the transactions of the lock's holder. Not thread-safe.
 */
final class Journal {

    /** Bounds what a checkpoint reads into memory. */
    private static final long MOST_BYTES = 4 << 20;

    /** What a row counts as at least, which bounds their number too. */
    private static final long LEAST_BYTES_PER_ROW = 4096;

    /** A queue that has had to read its entries back has a backlog, so its next arrivals would only be moved again. */
    private static final int WRITES_BYPASSED_AFTER_READ = 16;

    private static final String OF_QUEUE = " FROM lifecycle_journal WHERE account = ?";

    private record JournalRow(long id, long bytesBefore, long receivedAtMillis) {}

    /** By position, oldest first. */
    private final Map<Long, JournalRow> unfinished = new LinkedHashMap<>();

    private final BooleanSupplier wanted;
    private boolean enabled;
    private long queueId;
    private long bytesWritten;
    private int writesToBypass;

    /** Set from a change until its commit. If that never comes, only the table knows what is unfinished. */
    private boolean uncommitted;

    /**
     * Creates one. Unless it is wanted it takes no entry, and needs no table.
     *
     * @param wanted is asked only on a connection, as it is not known before which database that will be
     */
    Journal(BooleanSupplier wanted) {
        this.wanted = wanted;
    }

    /** Takes over whatever an earlier holder of the lock, or an earlier connection, has left. */
    void recover(SqlConnection connection, long queue) throws SQLException {
        queueId = queue;
        enabled = wanted.getAsBoolean();
        uncommitted = enabled;
        begin(connection);
    }

    /** Call it first in each transaction. */
    void begin(SqlConnection connection) throws SQLException {
        if (uncommitted) {
            checkpoint(connection);
        }
    }

    /** Call it after each commit. */
    void committed() {
        uncommitted = false;
    }

    boolean holds(Long position) {
        return unfinished.containsKey(position);
    }

    boolean isEmpty() {
        return unfinished.isEmpty() && !uncommitted;
    }

    /** Notes that the queue's entries are about to be read. */
    void noteRead() {
        if (!isEmpty() || writesToBypass > 0) {
            writesToBypass = WRITES_BYPASSED_AFTER_READ;
        }
    }

    /**
     * Records the finishes, and stores the arrivals, here or as rows of their own.
     *
     * @param finished positions that it {@linkplain #holds holds}
     */
    void write(SqlConnection connection, Collection<Long> finished, List<StoredEntry> arrived) throws SQLException {
        boolean bypassed = !enabled || writesToBypass > 0 || JournalFormat.sizeOf(arrived) > MOST_BYTES;
        if (bypassed && !arrived.isEmpty()) {
            writesToBypass = Math.max(0, writesToBypass - 1);
            InboxRows.insert(connection, queueId, arrived);
        }
        List<StoredEntry> taken = bypassed ? List.of() : arrived;
        if (finished.isEmpty() && taken.isEmpty()) {
            return;
        }
        uncommitted = true;
        truncateAfter(connection, finished);
        if (!unfinished.isEmpty() || !taken.isEmpty()) {
            append(connection, finished, taken);
            if (bytesWritten - oldest().bytesBefore() > MOST_BYTES) {
                checkpoint(connection);
            }
        }
    }

    /** Gives each unfinished entry a row of its own, and empties the journal. */
    void checkpoint(SqlConnection connection) throws SQLException {
        if (isEmpty()) {
            return;
        }
        uncommitted = true;
        Map<Long, StoredEntry> left = new LinkedHashMap<>();
        for (byte[] changes :
                connection.query("SELECT changes" + OF_QUEUE + " ORDER BY id", row -> row.bytes(1), queueId)) {
            JournalFormat.apply(changes, left);
        }
        connection.update("DELETE" + OF_QUEUE, queueId);
        InboxRows.insert(connection, queueId, new ArrayList<>(left.values()));
        unfinished.clear();
    }

    /** Rows go oldest first, since a row may record the finish of an entry in any older one. */
    private void truncateAfter(SqlConnection connection, Collection<Long> finished) throws SQLException {
        if (finished.isEmpty()) {
            return;
        }
        long firstBefore = oldest().id();
        finished.forEach(unfinished::remove);
        long first = unfinished.isEmpty() ? Long.MAX_VALUE : oldest().id();
        if (first != firstBefore) {
            connection.update("DELETE" + OF_QUEUE + " AND id < ?", queueId, first);
        }
    }

    private void append(SqlConnection connection, Collection<Long> finished, List<StoredEntry> arrived)
            throws SQLException {
        byte[] changes = JournalFormat.encode(finished, arrived);
        long id = connection.number(
                "INSERT INTO lifecycle_journal (account, unfinished, oldest_at, changes) VALUES (?, ?, ?, ?) RETURNING id",
                queueId,
                unfinished.size() + arrived.size(),
                unfinished.isEmpty() ? arrived.get(0).receivedAtMillis() : oldest().receivedAtMillis(),
                changes);
        if (!arrived.isEmpty()) {
            var row = new JournalRow(id, bytesWritten, arrived.get(0).receivedAtMillis());
            arrived.forEach(entry -> unfinished.put(entry.position(), row));
        }
        bytesWritten += Math.max(LEAST_BYTES_PER_ROW, changes.length);
    }

    private JournalRow oldest() {
        return unfinished.values().iterator().next();
    }
}
