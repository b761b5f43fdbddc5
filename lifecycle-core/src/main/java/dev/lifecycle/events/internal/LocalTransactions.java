package dev.lifecycle.events.internal;

import dev.lifecycle.events.DurableEvents;
import dev.lifecycle.queue.spi.CallerTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The transactions of an application that has no framework for them. Thread-safe. */
public final class LocalTransactions {

    private record Transaction(Connection connection, CompletableFuture<Boolean> fate) implements CallerTransaction {

        @Override
        public Connection connectionTo(DataSource dataSource) {
            return connection;
        }
    }

    @SuppressWarnings("ThreadLocalUsage") // Each storage has transactions of its own.
    private final ThreadLocal<Transaction> current = new ThreadLocal<>();

    /** This thread's transaction, or null. */
    public @Nullable CallerTransaction current() {
        return current.get();
    }

    /** As {@link DurableEvents#inTransaction}. */
    public void run(Connection connection, DurableEvents.Work work) throws SQLException {
        if (current.get() != null) {
            throw new IllegalStateException("This thread is in a transaction already, and they cannot be nested.");
        }
        boolean autoCommit = connection.getAutoCommit();
        connection.setAutoCommit(false);
        var transaction = new Transaction(connection, new CompletableFuture<>());
        boolean committed = false;
        current.set(transaction);
        try {
            work.run();
            connection.commit();
            committed = true;
        } catch (SQLException | RuntimeException | Error failure) {
            rollBack(connection, autoCommit, failure);
            throw failure;
        } finally {
            current.remove();
            transaction.fate().complete(committed);
        }
        connection.setAutoCommit(autoCommit);
    }

    private static void rollBack(Connection connection, boolean autoCommit, Throwable failure) {
        try {
            connection.rollback();
            connection.setAutoCommit(autoCommit);
        } catch (SQLException second) {
            failure.addSuppressed(second);
        }
    }
}
