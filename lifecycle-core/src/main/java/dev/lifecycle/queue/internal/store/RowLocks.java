package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.WriteRejectedException;
import dev.lifecycle.database.internal.SqlConnection;
import dev.lifecycle.database.internal.SqlWork;
import dev.lifecycle.queue.spi.StagingChange;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * On PostgreSQL, an application's transaction that changes a named entry locks it until its end, however late that is. All
 * queues share the storage's connections, so a write on those gives up instead of waiting, and is made again later.
 */
public final class RowLocks {

    private static final String LOCK_NOT_AVAILABLE = "55P03";

    private RowLocks() {}

    /** Whether the write was rejected only for such a lock. */
    public static boolean caused(@Nullable RuntimeException rejection) {
        return rejection instanceof WriteRejectedException
                && rejection.getCause() instanceof SQLException cause
                && isLock(cause);
    }

    /** Whether the changes remove or depend on an entry, which a transaction may have locked. */
    static boolean mayHoldUp(List<? extends StagingChange> changes) {
        return changes.stream()
                .anyMatch(change ->
                        change instanceof StagingChange.Remove || change instanceof StagingChange.Conditional);
    }

    /** Does the work, which must be the rest of its transaction, with next to no patience for a lock. */
    static <T> T unlessLocked(SqlConnection connection, SqlWork<T> work) throws SQLException {
        connection.exists("SELECT set_config('lock_timeout', '10ms', true)");
        return rejectingIfLocked(connection, work);
    }

    /** Locks the entry on which the change depends. */
    static void take(SqlConnection connection, StagingChange.Conditional change) throws SQLException {
        String lock = "SELECT 1 FROM " + StagedRows.TABLE + " WHERE queue = ? AND name = ? FOR UPDATE NOWAIT";
        rejectingIfLocked(connection, same -> same.exists(lock, change.queue(), change.name()));
    }

    private static <T> T rejectingIfLocked(SqlConnection connection, SqlWork<T> work) throws SQLException {
        try {
            return work.on(connection);
        } catch (SQLException failure) {
            if (isLock(failure)) {
                throw new WriteRejectedException("An open transaction has locked the entry", failure);
            }
            throw failure;
        }
    }

    private static boolean isLock(SQLException failure) {
        return LOCK_NOT_AVAILABLE.equals(failure.getSQLState());
    }
}
