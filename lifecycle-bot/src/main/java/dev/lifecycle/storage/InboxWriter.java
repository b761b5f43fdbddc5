package dev.lifecycle.storage;

import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes a group of arrivals and finishes in one transaction. */
record InboxWriter(Tenure tenure) {

    static final String COLUMNS = "seq, update_id, lane, payload, attempts, received_at";
    static final String INSERT = "INSERT INTO lifecycle_inbox (account, " + COLUMNS + ") ";

    private static final int IDS_PER_STATEMENT = 100;
    private static final String ITS_ROW = " FROM lifecycle_inbox WHERE account = ? AND seq = ?";

    /** As {@link QueueStore#write}. */
    List<StoredEntry> write(QueueChanges changes) {
        return tenure.transact(connection -> {
            for (var attempts : changes.attempts().entrySet()) {
                String update = "UPDATE lifecycle_inbox SET attempts = ? WHERE account = ? AND seq = ?";
                tenure.prepared(update, attempts.getValue(), tenure.account, attempts.getKey())
                        .executeUpdate();
            }
            for (var failed : changes.failed().entrySet()) {
                keepAsFailed(failed.getKey(), failed.getValue());
            }
            for (var sessions : changes.effects().entrySet()) {
                for (var change : sessions.getValue()) {
                    changeSession(sessions.getKey(), (SessionChange) change);
                }
            }
            for (List<Long> some : chunks(changes.finished())) {
                delete(some);
            }
            List<StoredEntry> stored = new ArrayList<>(changes.arrived().size());
            for (List<StoredEntry> some : chunks(changes.arrived())) {
                append(some, stored);
            }
            tenure.size += stored.size();
            return stored;
        });
    }

    private void keepAsFailed(long position, FailedEntry failed) throws SQLException {
        String copy = "INSERT INTO lifecycle_failed SELECT account, update_id, lane, ?, ?, ?, payload" + ITS_ROW
                + " ON CONFLICT (account, update_id) DO UPDATE SET lane = excluded.lane, failed_at = excluded.failed_at,"
                + " error_type = excluded.error_type, error_message = excluded.error_message, payload = excluded.payload";
        long failedAt = failed.failedAt().toEpochMilli();
        tenure.prepared(copy, failedAt, failed.errorType(), failed.errorMessage(), tenure.account, position)
                .executeUpdate();
    }

    /** Tied to the update's row, so a finish that another holder has overtaken cannot put an old session back. */
    private void changeSession(long position, SessionChange change) throws SQLException {
        Session session = change.session();
        if (session == null) {
            String delete = "DELETE FROM lifecycle_session WHERE account_name = ? AND name = ? AND EXISTS (SELECT 1"
                    + ITS_ROW + ")";
            tenure.prepared(delete, tenure.owner, change.key(), tenure.account, position)
                    .executeUpdate();
            return;
        }
        String upsert = "INSERT INTO lifecycle_session SELECT ?, ?, ?, ?, ?, ?" + ITS_ROW
                + " ON CONFLICT (account_name, name) DO UPDATE SET scene = excluded.scene, step = excluded.step,"
                + " state = excluded.state, expires_at = excluded.expires_at";
        long expiry = session.expiresAt().toEpochMilli();
        tenure.prepared(
                        upsert,
                        tenure.owner,
                        change.key(),
                        session.scene(),
                        session.step(),
                        session.state(),
                        expiry,
                        tenure.account,
                        position)
                .executeUpdate();
    }

    private void delete(List<Long> positions) throws SQLException {
        String delete =
                "DELETE FROM lifecycle_inbox WHERE account = ? AND seq IN (?" + ",?".repeat(positions.size() - 1) + ")";
        PreparedStatement statement = tenure.prepared(delete, tenure.account);
        for (int i = 0; i < positions.size(); i++) {
            statement.setLong(i + 2, positions.get(i));
        }
        tenure.size -= statement.executeUpdate();
    }

    private void append(List<StoredEntry> arrived, List<StoredEntry> stored) throws SQLException {
        Set<String> unseen = remember(arrived);
        PreparedStatement insert = tenure.prepared(INSERT + "VALUES (?, ?, ?, ?, ?, 0, ?)");
        for (StoredEntry update : arrived) {
            if (unseen.remove(update.id())) {
                StoredEntry row = update.at(tenure.nextPosition(), 0);
                Sql.bind(
                                insert,
                                tenure.account,
                                row.position(),
                                row.id(),
                                row.lane(),
                                row.payload(),
                                row.receivedAtMillis())
                        .addBatch();
                stored.add(row);
            }
        }
        insert.executeBatch();
    }

    /** Notes the ids as seen, and gives those that were not before. */
    private Set<String> remember(List<StoredEntry> arrived) throws SQLException {
        String notSeenAtHome = tenure.isPartition()
                ? "NOT EXISTS (SELECT 1 FROM lifecycle_seen WHERE account = " + tenure.home
                        + " AND update_id = column1)"
                : "true";
        // RETURNING, as a driver that rewrites batches does not tell which rows it inserted.
        String remember =
                "INSERT INTO lifecycle_seen SELECT ?, column1, ? FROM (VALUES (?)" + ",(?)".repeat(arrived.size() - 1)
                        + ") AS ids WHERE " + notSeenAtHome + " ON CONFLICT DO NOTHING RETURNING update_id";
        PreparedStatement seen =
                tenure.prepared(remember, tenure.account, arrived.get(0).receivedAtMillis());
        for (int i = 0; i < arrived.size(); i++) {
            seen.setString(i + 3, arrived.get(i).id());
        }
        return new HashSet<>(Sql.rows(seen, row -> row.getString(1)));
    }

    private static <T> List<List<T>> chunks(List<T> all) {
        List<List<T>> chunks = new ArrayList<>();
        for (int from = 0; from < all.size(); from += IDS_PER_STATEMENT) {
            chunks.add(all.subList(from, Math.min(all.size(), from + IDS_PER_STATEMENT)));
        }
        return chunks;
    }
}
