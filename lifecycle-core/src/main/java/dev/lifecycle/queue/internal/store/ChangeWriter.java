package dev.lifecycle.queue.internal.store;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.database.internal.Row;
import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.FinishEffect;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a group of arrivals and finishes in one transaction. */
record ChangeWriter(QueueName name, FencedConnection fence, EffectWriters<SqlConnection> effects) {

    static final String COLUMNS = "seq, update_id, lane, payload, attempts, received_at";
    static final String INSERT = "INSERT INTO lifecycle_inbox (account, " + COLUMNS + ") ";

    private static final String AT_POSITIONS = " FROM lifecycle_inbox WHERE account = ? AND seq IN ";
    private static final int VALUES_PER_STATEMENT = 100;

    /** Reads a row of the {@link #COLUMNS}. */
    static StoredEntry readEntry(Row row) throws SQLException {
        return new StoredEntry(
                row.number(1), row.text(2), row.optionalText(3), row.bytes(4), (int) row.number(5), row.number(6));
    }

    /** As {@link QueueStore#write}. */
    List<StoredEntry> write(QueueChanges changes) {
        List<StoredEntry> stored = new ArrayList<>(changes.arrived().size());
        int deleted = fence.write(connection -> {
            for (var attempts : changes.attempts().entrySet()) {
                String update = "UPDATE lifecycle_inbox SET attempts = ? WHERE account = ? AND seq = ?";
                connection.update(update, attempts.getValue(), fence.queueId(), attempts.getKey());
            }
            for (var failed : changes.failed().entrySet()) {
                keepAsFailed(connection, failed.getKey(), failed.getValue());
            }
            writeEffects(connection, changes.effects());
            int count = 0;
            for (List<Long> some : chunks(changes.finished())) {
                count += connection.update(
                        "DELETE" + AT_POSITIONS + SqlConnection.parameters(some.size()), afterQueueId(some));
            }
            for (List<StoredEntry> some : chunks(changes.arrived())) {
                append(connection, some, stored);
            }
            return count;
        });
        fence.addToSize(stored.size() - deleted);
        return stored;
    }

    private void keepAsFailed(SqlConnection connection, long position, FailedEntry failed) throws SQLException {
        String copy = "INSERT INTO lifecycle_failed"
                + " (account, update_id, lane, seq, failed_at, error_type, error_message, handler, payload)"
                + " SELECT account, update_id, lane, seq, ?, ?, ?, ?, payload FROM lifecycle_inbox"
                + " WHERE account = ? AND seq = ?"
                + " ON CONFLICT (account, update_id) DO UPDATE SET lane = excluded.lane, seq = excluded.seq,"
                + " failed_at = excluded.failed_at, error_type = excluded.error_type,"
                + " error_message = excluded.error_message, handler = excluded.handler, payload = excluded.payload";
        connection.update(
                copy,
                failed.failedAt(),
                failed.errorType(),
                failed.errorMessage(),
                failed.handler(),
                fence.queueId(),
                position);
    }

    /** Skips entries that are gone: another holder of the lock has finished them, and may have written newer effects. */
    private void writeEffects(SqlConnection connection, Map<Long, List<FinishEffect>> byPosition) throws SQLException {
        for (List<Long> some : chunks(List.copyOf(byPosition.keySet()))) {
            List<Long> present = connection.query(
                    "SELECT seq" + AT_POSITIONS + SqlConnection.parameters(some.size()),
                    row -> row.number(1),
                    afterQueueId(some));
            for (Long position : some) {
                if (present.contains(position)) {
                    effects.write(connection, requireNonNull(byPosition.get(position)));
                }
            }
        }
    }

    private void append(SqlConnection connection, List<StoredEntry> arrived, List<StoredEntry> stored)
            throws SQLException {
        Set<String> unseen = remember(connection, arrived);
        List<@Nullable Object[]> rows = new ArrayList<>(unseen.size());
        for (StoredEntry entry : arrived) {
            if (unseen.remove(entry.id())) {
                StoredEntry row = entry.at(fence.nextPosition(), entry.attempts());
                rows.add(new @Nullable Object[] {
                    fence.queueId(),
                    row.position(),
                    row.id(),
                    row.lane(),
                    row.payload(),
                    row.attempts(),
                    row.receivedAtMillis()
                });
                stored.add(row);
            }
        }
        connection.updateAll(INSERT + "VALUES (?, ?, ?, ?, ?, ?, ?)", rows);
    }

    /** Notes the ids as seen, and gives those that were not before. */
    private Set<String> remember(SqlConnection connection, List<StoredEntry> arrived) throws SQLException {
        List<Object> values = new ArrayList<>(arrived.size() + 2);
        values.add(arrived.get(0).receivedAtMillis());
        arrived.forEach(entry -> values.add(entry.id()));
        String condition = "true";
        if (name.isPartition()) {
            condition = "NOT EXISTS (SELECT 1 FROM lifecycle_seen WHERE account = ? AND update_id = column1)";
            values.add(fence.wholeQueueId());
        }
        // RETURNING, as a driver that rewrites batches does not tell which rows it inserted.
        String remember =
                "INSERT INTO lifecycle_seen (account, update_id, seen_at) SELECT ?, column1, ? FROM (VALUES (?)"
                        + ",(?)".repeat(arrived.size() - 1) + ") AS ids WHERE " + condition
                        + " ON CONFLICT DO NOTHING RETURNING update_id";
        return new HashSet<>(connection.query(remember, row -> row.text(1), afterQueueId(values)));
    }

    private Object[] afterQueueId(List<?> values) {
        List<Object> all = new ArrayList<>(values.size() + 1);
        all.add(fence.queueId());
        all.addAll(values);
        return all.toArray();
    }

    private static <T> List<List<T>> chunks(List<T> all) {
        List<List<T>> chunks = new ArrayList<>();
        for (int from = 0; from < all.size(); from += VALUES_PER_STATEMENT) {
            chunks.add(all.subList(from, Math.min(all.size(), from + VALUES_PER_STATEMENT)));
        }
        return chunks;
    }
}
