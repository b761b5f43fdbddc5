package dev.lifecycle.database.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import dev.lifecycle.database.DatabaseOptions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The SQLite file if it already exists, else the data source if it is PostgreSQL, else a new file. The choice is made at
 * the first use, and stays open while the data source is unreachable.
 */
public final class AutomaticDatabase implements Database {

    private final SqliteDatabase sqlite;
    private final @Nullable PostgresDatabase postgres;
    private final @Nullable DataSource dataSource;
    private final Runnable beforeUsingFile;
    private volatile @Nullable Database chosen;

    /**
     * Creates one that has touched nothing yet.
     *
     * @param beforeUsingFile may refuse the file with a {@link SetupException}
     */
    public AutomaticDatabase(
            Path directory, @Nullable DataSource dataSource, DatabaseOptions options, Runnable beforeUsingFile) {
        this.sqlite = new SqliteDatabase(directory, options);
        this.postgres = dataSource == null ? null : new PostgresDatabase(dataSource, options);
        this.dataSource = dataSource;
        this.beforeUsingFile = beforeUsingFile;
    }

    /**
     * Whether an existing file is used though the data source is PostgreSQL. It may borrow a connection.
     *
     * @param seemsPostgres what to assume of a data source that gives none
     */
    public boolean bypassesPostgres(boolean seemsPostgres) {
        if (dataSource == null || !(expected() instanceof SqliteDatabase) || !sqlite.exists()) {
            return false;
        }
        try (Connection connection = dataSource.getConnection()) {
            return PostgresConnector.isPostgres(connection.getMetaData());
        } catch (SQLException | RuntimeException unreachable) {
            return seemsPostgres;
        }
    }

    @Override
    public DatabaseLock lock(String name) {
        return new DeferredLock(database -> database.lock(name));
    }

    @Override
    public DatabaseLock sharedLock(String name) {
        return new DeferredLock(database -> database.sharedLock(name));
    }

    @Override
    public <T> List<T> query(String sql, Row.Reader<T> reader, Object... values) {
        return onChosen(database -> database.query(sql, reader, values));
    }

    @Override
    public void update(String rowKey, String sql, Object... values) {
        onChosen(database -> {
            database.update(rowKey, sql, values);
            return true;
        });
    }

    @Override
    public <T> T transact(SqlWork<T> work) {
        return onChosen(database -> database.transact(work));
    }

    @Override
    public boolean join(Function<DataSource, @Nullable Connection> connections, JoinedWork work) {
        return onChosen(database -> database.join(connections, work));
    }

    @Override
    public void eraseDeleted() {
        choose().eraseDeleted();
    }

    @Override
    public FailureLimits failureLimits() {
        return expected().failureLimits();
    }

    @Override
    public String backend() {
        return expected().backend();
    }

    @Override
    public String location() {
        return expected().location();
    }

    @Override
    public void close() {
        sqlite.close();
        if (postgres != null) {
            postgres.close();
        }
    }

    private Database expected() {
        Database database = chosen;
        if (database != null) {
            return database;
        }
        return postgres == null || postgres.isOtherProduct() || sqlite.exists() ? sqlite : postgres;
    }

    private Database choose() {
        Database database = chosen;
        return database == null ? decide() : database;
    }

    private synchronized Database decide() {
        if (postgres != null && postgres.isOtherProduct()) {
            chosen = null;
        }
        Database database = expected();
        if (database instanceof SqliteDatabase) {
            beforeUsingFile.run();
        }
        chosen = database;
        return database;
    }

    /** Only a connection tells what the data source is, so the first call takes it for PostgreSQL. */
    private <T> T onChosen(Function<Database, T> call) {
        Database database = choose();
        try {
            return call.apply(database);
        } catch (SetupException refusal) {
            if (database instanceof PostgresDatabase tried && tried.isOtherProduct()) {
                return call.apply(decide());
            }
            throw refusal;
        }
    }

    /** A handle that is made in the chosen database when it is first acquired. */
    private final class DeferredLock implements DatabaseLock {

        private final Function<Database, DatabaseLock> factory;
        private @Nullable Database madeIn;
        private volatile @Nullable DatabaseLock lock;

        DeferredLock(Function<Database, DatabaseLock> factory) {
            this.factory = factory;
        }

        @Override
        public boolean tryAcquire() {
            return onChosen(database -> {
                if (!database.equals(madeIn)) {
                    close();
                    lock = factory.apply(database);
                    madeIn = database;
                }
                return requireNonNull(lock).tryAcquire();
            });
        }

        @Override
        public boolean isHeld() {
            DatabaseLock made = lock;
            return made != null && made.isHeld();
        }

        @Override
        public <T> T read(SqlWork<T> work) {
            return requireNonNull(lock).read(work);
        }

        @Override
        public <T> T write(SqlWork<T> work) {
            return requireNonNull(lock).write(work);
        }

        @Override
        public void close() {
            DatabaseLock made = lock;
            if (made != null) {
                made.close();
            }
        }
    }
}
