package dev.lifecycle.storage;

import dev.lifecycle.queue.FailedEntry;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** An account's failed updates, in whichever of its inboxes they failed. */
record FailedRows(String account) {

    /** What follows the account's name in the names of its partitions. */
    static final String PART = "#";

    private static final String ALL = " FROM lifecycle_failed WHERE account IN (SELECT id FROM lifecycle_account"
            + " WHERE substr(name || '" + PART + "', 1, length(?)) = ?)";
    private static final String ONE = ALL + " AND update_id = ?";

    List<FailedEntry> newest(Connection connection, int limit) throws SQLException {
        String select =
                "SELECT update_id, failed_at, error_type, error_message" + ALL + " ORDER BY failed_at DESC LIMIT ?";
        Sql.Row<FailedEntry> reader = row -> new FailedEntry(
                row.getString(1), Instant.ofEpochMilli(row.getLong(2)), row.getString(3), row.getString(4));
        return Sql.query(connection, select, reader, prefix(), prefix(), limit);
    }

    List<byte[]> payloads(Connection connection, String id) throws SQLException {
        return Sql.query(connection, "SELECT payload" + ONE, row -> row.getBytes(1), prefix(), prefix(), id);
    }

    /** Moves one to that position of an inbox, and tells whether there was one. */
    boolean moveTo(Connection connection, String id, long inbox, long position) throws SQLException {
        String copy = InboxWriter.INSERT + "SELECT ?, ?, update_id, lane, payload, 1, ?" + ONE + " LIMIT 1";
        int moved = Sql.update(connection, copy, inbox, position, System.currentTimeMillis(), prefix(), prefix(), id);
        Sql.update(connection, "DELETE" + ONE, prefix(), prefix(), id);
        return moved > 0;
    }

    private String prefix() {
        return account + PART;
    }
}
