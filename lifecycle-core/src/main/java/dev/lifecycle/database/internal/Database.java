package dev.lifecycle.database.internal;

import dev.lifecycle.SetupException;
import dev.lifecycle.database.StorageException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A database with Lifecycle's tables, shared by any number of queues. It connects when it is first used, and never takes
 * part in a transaction of the application. Thread-safe.
 *
 * <p>Each call that reaches the database can throw {@link StorageException} for an outage, {@link
 * WriteRejectedException} for a value that the database refuses, and, until it has first been reached, {@link
 * SetupException} if it can never be used as it is.
 */
public interface Database extends AutoCloseable {

    /** A new handle on the lock of that name, which one handle in all processes can hold at a time. */
    DatabaseLock lock(String name);

    /**
     * A new handle on the same lock in shared mode: many can hold it at once, but none together with a {@link #lock}.
     *
     * @throws SetupException here or when it is acquired, if only one machine can reach this database
     */
    DatabaseLock sharedLock(String name);

    /** Runs a query that needs no lock. */
    <T> List<T> query(String sql, Row.Reader<T> reader, Object... values);

    /**
     * Commits a statement that needs no lock, in one transaction with those of other threads.
     *
     * @param rowKey identifies the row that it changes
     */
    void update(String rowKey, String sql, Object... values);

    /** Runs one transaction that needs no lock. */
    <T> T transact(SqlWork<T> work);

    /**
     * Does work in a transaction of the application, which it neither commits nor rolls back.
     *
     * @param connections gives that transaction's connection to a data source, or null
     * @return false, having done nothing, if that transaction has no connection to this database
     */
    boolean join(Function<DataSource, @Nullable Connection> connections, JoinedWork work);

    /** Whether its dialect is PostgreSQL's. Known once it has been reached. */
    default boolean isPostgres() {
        return "datasource".equals(backend());
    }

    /** The limits that the application has set on failed entries. */
    FailureLimits failureLimits();

    /** Removes the copies of deleted rows from the database's log, where that is up to its client. */
    void eraseDeleted();

    /** {@code sqlite} or {@code datasource}. */
    String backend();

    /** Where the data is, for the log. Holds no secret. */
    String location();

    /** Gives the connections back, as soon as no lock handle is open. A later call connects again. */
    @Override
    void close();

    /** The refusal of a shared lock by a storage that only one machine can reach. */
    static SetupException notShareable(String backend) {
        return new SetupException(
                "The nodes of a cluster need a storage that they share, but this bot's is " + backend + ".",
                "Set spring.datasource.url to a PostgreSQL database and lifecycle.storage.backend=datasource. "
                        + "What a local storage holds is not moved there.");
    }

    /** Work on a connection of the application's. */
    @FunctionalInterface
    interface JoinedWork {
        /**
         * Does the work.
         *
         * @param schema the quoted schema of Lifecycle's tables, which that connection's search path may not have
         */
        void on(SqlConnection connection, String schema) throws SQLException;
    }
}
