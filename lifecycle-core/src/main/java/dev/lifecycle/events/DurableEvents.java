package dev.lifecycle.events;

import dev.lifecycle.SetupException;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.DurableDispatch;
import dev.lifecycle.database.DatabaseOptions;
import dev.lifecycle.database.internal.PostgresDatabase;
import dev.lifecycle.database.internal.SqliteDatabase;
import dev.lifecycle.events.internal.EventRuntime;
import dev.lifecycle.events.internal.EventSink;
import dev.lifecycle.events.internal.LocalTransactions;
import dev.lifecycle.internal.Threads;
import dev.lifecycle.queue.internal.store.JdbcQueueStorage;
import dev.lifecycle.queue.spi.QueueStorage;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

/**
 * Gives a bus its durable handlers and a scheduler, in plain Java. Create it, register the handlers, and {@link #start}
 * it. Spring Boot does all that by itself. It needs Jackson 3, and touches no storage before it is used. Thread-safe.
 */
public final class DurableEvents implements AutoCloseable {

    /** Work in a transaction. */
    @FunctionalInterface
    public interface Work {

        /** Does the work. A throw rolls it back. */
        void run() throws SQLException;
    }

    private final LocalTransactions transactions = new LocalTransactions();
    private final EventRuntime runtime;
    private final Runnable closeStorage;

    private DurableEvents(LifecycleBus bus, QueueStorage storage, EventOptions options, Runnable closeStorage) {
        this.runtime = new EventRuntime(
                bus, storage, options, new EventRuntime.Host(Threads::named, transactions::current, open -> List.of()));
        this.closeStorage = closeStorage;
        DurableDispatch.of(bus).install(new EventSink(() -> runtime, runtime::handlersChanged));
    }

    /** Keeps events in a PostgreSQL database, in tables that it creates as needed. It holds two connections at most. */
    public static DurableEvents postgres(LifecycleBus bus, DataSource dataSource, EventOptions options) {
        return postgres(bus, dataSource, new DatabaseOptions(), options);
    }

    /** As {@link #postgres(LifecycleBus, DataSource, EventOptions)}, with the tables where the options say. */
    public static DurableEvents postgres(
            LifecycleBus bus, DataSource dataSource, DatabaseOptions tables, EventOptions options) {
        var storage = new JdbcQueueStorage(new PostgresDatabase(dataSource, tables));
        return new DurableEvents(bus, storage, options, storage::close);
    }

    /** Keeps events in the file {@code lifecycle.db} of that directory. Needs {@code org.xerial:sqlite-jdbc}. */
    public static DurableEvents sqlite(LifecycleBus bus, Path directory, EventOptions options) {
        var storage = new JdbcQueueStorage(new SqliteDatabase(directory, new DatabaseOptions()));
        return new DurableEvents(bus, storage, options, storage::close);
    }

    /** Keeps events in a storage that it shares and does not close, such as a bot's {@code storage.queues()}. */
    public static DurableEvents sharing(LifecycleBus bus, QueueStorage storage, EventOptions options) {
        return new DurableEvents(bus, storage, options, () -> {});
    }

    /**
     * Begins to handle what is stored. If the storage is unreachable, that begins when it is back.
     *
     * @throws SetupException if the storage can never be used as it is
     */
    public void start() {
        runtime.start();
    }

    /** The scheduler. */
    public EventScheduler scheduler() {
        return runtime.scheduler();
    }

    /**
     * Runs the work in a transaction on that connection, and commits it. The events that this thread publishes or
     * schedules meanwhile commit or roll back with it. On PostgreSQL the connection must be to the storage's database.
     *
     * @throws IllegalStateException if this thread is in such a transaction already
     */
    public void inTransaction(Connection connection, Work work) throws SQLException {
        transactions.run(connection, work);
    }

    /** Waits for the running handlers, up to the drain timeout, and gives up the storage. What is left stays stored. */
    @Override
    public void close() {
        runtime.close();
        closeStorage.run();
    }
}
