package dev.lifecycle.database.internal;

import dev.lifecycle.SetupException;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.database.WriteRejectedException;
import java.sql.SQLException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A place for one connection that threads use in turn. A rejected call is rolled back and
 * the connection stays; after any other failure it is given up. Thread-safe.
 */
final class SharedConnection {

    /** Gives the connection when there is none. */
    interface Opener {
        SqlConnection open() throws SQLException;
    }

    private final ReentrantLock turn;
    private final String location;
    private final Opener opener;

    /** Cleared only by the thread whose turn it is. */
    private volatile @Nullable SqlConnection current;

    /** Creates one that serves threads in the order in which they came. */
    SharedConnection(String location, Opener opener) {
        this(location, opener, true);
    }

    private SharedConnection(String location, Opener opener, boolean fair) {
        this.turn = new ReentrantLock(fair);
        this.location = location;
        this.opener = opener;
    }

    /** Creates one that gets its connections through {@link #install} alone. */
    SharedConnection(String location) {
        this(location, () -> {
            throw new SQLException("the connection was lost");
        });
    }

    /** Creates one for calls of microseconds. A running thread may overtake, as waking the next would cost more than its call. */
    static SharedConnection forQuickCalls(String location, Opener opener) {
        return new SharedConnection(location, opener, false);
    }

    boolean isConnected() {
        return current != null;
    }

    /** Whether that connection is still the one in use. */
    @SuppressWarnings("ReferenceEquality")
    boolean isCurrent(@Nullable SqlConnection connection) {
        return connection != null && connection == current;
    }

    /** Only while there is no connection. */
    void install(SqlConnection connection) {
        current = connection;
    }

    <T> T call(SqlWork<T> work) {
        turn.lock();
        try {
            return run(connection(), work);
        } finally {
            turn.unlock();
        }
    }

    void disconnect() {
        turn.lock();
        try {
            giveUp(false);
        } finally {
            turn.unlock();
        }
    }

    private SqlConnection connection() {
        SqlConnection connection = current;
        if (connection == null) {
            try {
                connection = opener.open();
            } catch (SQLException failure) {
                throw SqlErrors.outage(location, failure);
            }
            current = connection;
        }
        return connection;
    }

    private <T> T run(SqlConnection connection, SqlWork<T> work) {
        try {
            return work.on(connection);
        } catch (SQLException failure) {
            if (SqlErrors.isRejection(failure)) {
                throw afterReset(connection, SqlErrors.rejection(location, failure));
            }
            // After a failover the old primary still answers, so a pool would hand this connection out again.
            giveUp(SqlErrors.hasState(failure, SqlErrors.READ_ONLY));
            throw SqlErrors.outage(location, failure);
        } catch (StorageException | WriteRejectedException | SetupException known) {
            throw afterReset(connection, known);
        } catch (RuntimeException unexpected) {
            // Drivers report an outage as an SQLException, so the same call would only throw this again.
            throw afterReset(connection, SqlErrors.rejection(location, unexpected));
        } catch (Error fatal) {
            giveUp(true);
            throw fatal;
        }
    }

    /** Gives the failure, or an outage if the connection turns out to be broken. */
    private RuntimeException afterReset(SqlConnection connection, RuntimeException failure) {
        try {
            connection.reset();
            return failure;
        } catch (SQLException broken) {
            giveUp(true);
            broken.addSuppressed(failure);
            return SqlErrors.outage(location, broken);
        }
    }

    private void giveUp(boolean evict) {
        SqlConnection leaving = current;
        if (leaving != null) {
            // Closed first, so that its locks are free before another connection can take its place.
            leaving.close(evict);
            current = null;
        }
    }
}
