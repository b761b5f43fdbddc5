package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.FinishEffect;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes a group of arrivals and finishes in one transaction. */
record ChangeWriter(QueueName name, FencedConnection fence, EffectWriters<SqlConnection> effects) {

    private static final String AT_POSITIONS = " FROM lifecycle_inbox WHERE account = ? AND seq IN ";
    private static final int VALUES_PER_STATEMENT = 100;

    /** As {@link QueueStore#write}. */
    List<StoredEntry> write(QueueChanges changes) {
        List<StoredEntry> stored = new ArrayList<>(changes.arrived().size());
        Journal journal = fence.journal();
        InPlaceRows inPlace = fence.inPlace();
        int deleted = fence.write(connection -> {
            if (!changes.attempts().isEmpty() || !changes.failed().isEmpty()) {
                fence.checkpoint(connection);
            } else if (!changes.effects().isEmpty()) {
                inPlace.checkpoint(connection);
            }
            for (var attempts : changes.attempts().entrySet()) {
                String update = "UPDATE lifecycle_inbox SET attempts = ? WHERE account = ? AND seq = ?";
                connection.update(update, attempts.getValue(), fence.queueId(), attempts.getKey());
            }
            for (var failed : changes.failed().entrySet()) {
                keepAsFailed(connection, failed.getKey(), failed.getValue());
            }
            writeEffects(connection, changes.effects());
            Set<Long> journaled = new LinkedHashSet<>(2 * changes.finished().size());
            List<Long> withRows = new ArrayList<>();
            List<Long> staged = new ArrayList<>();
            for (Long position : changes.finished()) {
                (journal.holds(position) ? journaled : inPlace.holds(position) ? staged : withRows).add(position);
            }
            int count = journaled.size() + inPlace.delete(connection, staged);
            for (List<Long> some : chunks(withRows)) {
                count += connection.update(
                        "DELETE" + AT_POSITIONS + SqlConnection.parameters(some.size()), afterQueueId(some));
            }
            for (List<StoredEntry> some : chunks(changes.arrived())) {
                for (StoredEntry entry : new SeenIds(name, fence).remember(connection, some)) {
                    stored.add(entry.at(fence.nextPosition(), entry.attempts()));
                }
            }
            journal.write(connection, journaled, stored);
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
        List<Long> notJournaled = byPosition.keySet().stream()
                .filter(position -> !fence.journal().holds(position))
                .toList();
        Set<Long> gone = new HashSet<>(notJournaled);
        for (List<Long> some : chunks(notJournaled)) {
            String select = "SELECT seq" + AT_POSITIONS + SqlConnection.parameters(some.size());
            connection.query(select, row -> row.number(1), afterQueueId(some)).forEach(gone::remove);
        }
        for (var ofEntry : byPosition.entrySet()) {
            if (!gone.contains(ofEntry.getKey())) {
                effects.write(connection, ofEntry.getValue());
            }
        }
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
