package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.internal.Row;
import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.queue.spi.StoredEntry;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How an entry is a row of {@code lifecycle_inbox}. */
final class InboxRows {

    static final String COLUMNS = "seq, update_id, lane, payload, attempts, received_at";
    static final String INSERT = "INSERT INTO lifecycle_inbox (account, " + COLUMNS + ") ";

    private InboxRows() {}

    /** Reads a row of the {@link #COLUMNS}. */
    static StoredEntry read(Row row) throws SQLException {
        return new StoredEntry(
                row.number(1), row.text(2), row.optionalText(3), row.bytes(4), (int) row.number(5), row.number(6));
    }

    static void insert(SqlConnection connection, long queueId, List<StoredEntry> entries) throws SQLException {
        List<@Nullable Object[]> rows = new ArrayList<>(entries.size());
        for (StoredEntry entry : entries) {
            rows.add(new @Nullable Object[] {
                queueId,
                entry.position(),
                entry.id(),
                entry.lane(),
                entry.payload(),
                entry.attempts(),
                entry.receivedAtMillis()
            });
        }
        connection.updateAll(INSERT + "VALUES (?, ?, ?, ?, ?, ?, ?)", rows);
    }
}
