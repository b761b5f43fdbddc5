package dev.lifecycle.storage;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A database that is chosen when it is first needed, since the choice may take a connection that is not there yet. */
final class LateDatabase implements Database {

    /** Makes the choice. */
    interface Choice {
        Database make() throws SQLException;
    }

    private final Choice choice;
    private volatile @Nullable Database chosen;

    LateDatabase(Choice choice) {
        this.choice = choice;
    }

    private synchronized Database choose() throws SQLException {
        Database database = chosen;
        if (database == null) {
            database = choice.make();
            chosen = database;
        }
        return database;
    }

    @Override
    public Locked lockFor(String account) {
        return late(database -> database.lockFor(account));
    }

    @Override
    public Locked sharedLockFor(String account) {
        return late(database -> database.sharedLockFor(account));
    }

    private Locked late(Function<Database, Locked> lockIn) {
        return new Locked() {
            private @Nullable Locked lock;

            @Override
            public boolean tryLock() throws SQLException {
                if (lock == null) {
                    lock = lockIn.apply(choose());
                }
                return lock.tryLock();
            }

            @Override
            public Connection connection() {
                return requireNonNull(lock).connection();
            }

            @Override
            public void disconnect() {
                Optional.ofNullable(lock).ifPresent(Locked::disconnect);
            }

            @Override
            public void close() {
                Optional.ofNullable(lock).ifPresent(Locked::close);
            }
        };
    }

    @Override
    public <T> T borrow(Work<T> work) throws SQLException {
        return choose().borrow(work);
    }

    @Override
    public <T> List<T> query(String sql, Sql.Row<T> reader, Object... values) throws SQLException {
        return choose().query(sql, reader, values);
    }

    // Only an unreachable DataSource delays the choice.
    @Override
    public String backend() {
        return Optional.ofNullable(chosen).map(Database::backend).orElse("datasource");
    }

    @Override
    public String location() {
        return Optional.ofNullable(chosen).map(Database::location).orElse("the application's DataSource");
    }

    @Override
    public void close() {
        Optional.ofNullable(chosen).ifPresent(Database::close);
    }
}
