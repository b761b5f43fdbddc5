package dev.lifecycle.storage.internal;

import dev.lifecycle.bot.broadcast.Broadcasts;
import dev.lifecycle.bot.internal.broadcast.BroadcastStore;
import dev.lifecycle.database.internal.Database;
import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.queue.internal.store.EffectWriter;
import java.sql.SQLException;
import java.time.Instant;

/** Changes broadcasts together with the finish of a message, and deletes what has expired of them. */
record JdbcBroadcastWriter(Database database) implements EffectWriter<SqlConnection, BroadcastStore.Change> {

    /** Few enough that the bot's other writes hardly wait, and many more than can be sent between two prunings. */
    private static final int RECIPIENTS_PER_PRUNE = 2000;

    private static final int FILES_PER_PRUNE = 500;
    private static final int LISTS_PER_PRUNE = 100;

    @Override
    public Class<BroadcastStore.Change> kind() {
        return BroadcastStore.Change.class;
    }

    @Override
    public void write(SqlConnection connection, BroadcastStore.Change change) throws SQLException {
        JdbcBroadcastTables.run(connection, database.isPostgres(), change.account(), tables -> {
            change.work().accept(tables);
            return true;
        });
    }

    @Override
    public void prune(SqlConnection connection, Instant now) throws SQLException {
        connection.update("DELETE FROM lifecycle_broadcast WHERE ended_at < ?", now.minus(Broadcasts.ID_RETENTION));
        String expired = "SELECT list FROM lifecycle_broadcast_list WHERE expires_at <= ? LIMIT ?"
                + (database.isPostgres() ? " FOR UPDATE SKIP LOCKED" : "");
        int recipients = RECIPIENTS_PER_PRUNE;
        int files = FILES_PER_PRUNE;
        for (long list : connection.query(expired, row -> row.number(1), now, LISTS_PER_PRUNE)) {
            recipients -= deleteFirst(connection, "lifecycle_broadcast_recipient", "seq", list, recipients);
            files -= deleteFirst(connection, "lifecycle_broadcast_file", "file", list, files);
            if (recipients == 0 || files == 0) {
                return;
            }
            connection.update("DELETE FROM lifecycle_broadcast_list WHERE list = ?", list);
        }
    }

    private static int deleteFirst(SqlConnection connection, String table, String key, long list, int limit)
            throws SQLException {
        String delete = "DELETE FROM %1$s WHERE list = ? AND %2$s <= (SELECT max(%2$s) FROM"
                + " (SELECT %2$s FROM %1$s WHERE list = ? ORDER BY %2$s LIMIT ?) AS oldest)";
        return connection.update(delete.formatted(table, key), list, list, limit);
    }
}
