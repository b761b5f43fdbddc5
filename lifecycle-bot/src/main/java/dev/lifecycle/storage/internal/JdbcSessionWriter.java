package dev.lifecycle.storage.internal;

import dev.lifecycle.bot.internal.run.UserRateLimit;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.queue.internal.store.EffectWriter;
import dev.lifecycle.queue.internal.store.QueueName;
import dev.lifecycle.queue.spi.QueueStore;
import java.sql.SQLException;
import java.time.Instant;

/** Writes the changes to an account's sessions. */
record JdbcSessionWriter(String account) implements EffectWriter<SqlConnection, SessionChange> {

    @Override
    public Class<SessionChange> kind() {
        return SessionChange.class;
    }

    @Override
    public void write(SqlConnection connection, SessionChange change) throws SQLException {
        Session session = change.session();
        if (session == null) {
            connection.update(
                    "DELETE FROM lifecycle_session WHERE account_name = ? AND name = ?", account, change.key());
            return;
        }
        String upsert = "INSERT INTO lifecycle_session (account_name, name, scene, step, state, expires_at)"
                + " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (account_name, name) DO UPDATE SET scene = excluded.scene,"
                + " step = excluded.step, state = excluded.state, expires_at = excluded.expires_at";
        if (change.key().startsWith(UserRateLimit.KEY_PREFIX)) {
            // A slow update finishes with the count of its start, which another partition may have raised since.
            upsert += " WHERE lifecycle_session.expires_at <= excluded.expires_at";
        }
        connection.update(
                upsert, account, change.key(), session.scene(), session.step(), session.state(), session.expiresAt());
    }

    @Override
    public void prune(SqlConnection connection, Instant now) throws SQLException {
        // The entry "failed ID" says where in a scene that update failed, so it lasts while the update can be replayed.
        String ofUpdate = " WHERE update_id = substr(lifecycle_session.name, length('failed ') + 1) AND account IN"
                + " (SELECT id FROM lifecycle_account queue WHERE substr(queue.name || '" + QueueName.SEPARATOR
                + "', 1, length(?)) = ?))";
        String renew =
                "UPDATE lifecycle_session SET expires_at = ? WHERE account_name = ? AND expires_at < ? AND name LIKE 'failed %'"
                        + " AND (EXISTS (SELECT 1 FROM lifecycle_failed" + ofUpdate
                        + " OR EXISTS (SELECT 1 FROM lifecycle_inbox" + ofUpdate + ")";
        String queues = account + QueueName.SEPARATOR;
        connection.update(renew, now.plus(QueueStore.FAILED_RETENTION), account, now, queues, queues, queues, queues);
        connection.update("DELETE FROM lifecycle_session WHERE account_name = ? AND expires_at < ?", account, now);
    }
}
