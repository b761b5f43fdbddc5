package dev.lifecycle.storage;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.store.PartitionedStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** What differs between the databases behind {@link JdbcStorage}. */
interface Database {

    /** A connection that holds an account's lock. */
    interface Locked extends AutoCloseable {

        Connection connection();

        /** Gives up the connection after a failure. The lock is kept if it does not depend on the connection. */
        void disconnect();

        /**
         * Connects and locks as far as needed, and tells whether the lock is held.
         *
         * @throws SetupException if the database can never be used as it is
         */
        boolean tryLock() throws SQLException;

        /** False once another user of a shared connection has given it up, and with it this lock. */
        default boolean isLive() {
            return true;
        }

        /** What every user of the connection synchronizes on. */
        default Object monitor() {
            return this;
        }

        @Override
        void close();
    }

    /** Work on a connection. */
    interface Work<T> {
        T on(Connection connection) throws SQLException;
    }

    /** An unconnected handle for the account. */
    Locked lockFor(String account);

    /** As {@link #lockFor}, for a lock that many can hold at once, though none together with that one. */
    default Locked sharedLockFor(String account) {
        throw PartitionedStore.refusalOf(backend());
    }

    /** Does short work on a connection in auto-commit mode, with the schema in place. Thread-safe. */
    <T> T borrow(Work<T> work) throws SQLException;

    /** As {@link #borrow}, for a query that is made often. */
    default <T> List<T> query(String sql, Sql.Row<T> reader, Object... values) throws SQLException {
        return borrow(connection -> Sql.query(connection, sql, reader, values));
    }

    String backend();

    String location();

    void close();
}
