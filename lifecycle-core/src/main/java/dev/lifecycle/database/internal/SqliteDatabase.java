package dev.lifecycle.database.internal;

import dev.lifecycle.SetupException;
import dev.lifecycle.database.DatabaseOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An SQLite file, with a lock file for each name beside it. All writes take turns on one connection: SQLite has one writer
 * anyway, and lets a connection that waits for a busy one starve. Queries that need no lock have a second connection.
 */
public final class SqliteDatabase implements Database {

    private static final Logger log = LoggerFactory.getLogger(SqliteDatabase.class);
    private static final String FIND_VERSION_TABLE = "SELECT 1 FROM sqlite_master WHERE name = 'lifecycle_schema'";
    private static final int NOT_A_DATABASE = 26;

    /** How long emptying the log waits for readers, such as a backup. All writes wait meanwhile. */
    private static final int CHECKPOINT_PATIENCE_MILLIS = 50;

    private final SqliteFiles files;
    private final Migrations migrations;
    private final SharedConnection reader;
    private final SharedConnection writer;
    private final GroupCommit commits;
    private final UseCount uses;
    private final FailureLimits failureLimits;

    // These are used only by the thread whose turn it is on the writer.
    private final OpenFiles openFiles = new OpenFiles();
    private boolean migrated;
    private boolean everOpened;

    /** Creates one that has touched no file yet. */
    public SqliteDatabase(Path directory, DatabaseOptions options) {
        this.files = new SqliteFiles(directory);
        this.failureLimits = FailureLimits.of(options);
        Path file = files.database();
        this.migrations = new Migrations("sqlite", FIND_VERSION_TABLE, file.toString(), options.initializeSchema());
        this.reader = SharedConnection.forQuickCalls(file.toString(), () -> SqliteDriver.open(file));
        this.writer = new SharedConnection(file.toString(), this::openWriter);
        this.commits = new GroupCommit(this::commit);
        this.uses = new UseCount(this::disconnect);
    }

    boolean exists() {
        return Files.exists(files.database());
    }

    @Override
    public DatabaseLock lock(String name) {
        return new NamedFileLock(name);
    }

    @Override
    public DatabaseLock sharedLock(String name) {
        throw Database.notShareable(backend());
    }

    @Override
    public <T> List<T> query(String sql, Row.Reader<T> rowReader, Object... values) {
        return uses.during(() -> {
            if (!reader.isConnected() || !writer.isConnected()) {
                writer.call(this::migrate);
            }
            return reader.call(connection -> connection.query(sql, rowReader, values));
        });
    }

    @Override
    public void update(String rowKey, String sql, Object... values) {
        uses.during(() -> {
            commits.update(rowKey, sql, values);
            return true;
        });
    }

    @Override
    public <T> T transact(SqlWork<T> work) {
        return uses.during(() -> commit(connection -> connection.transaction(work)));
    }

    /** The application has no connection to this file. */
    @Override
    public boolean join(Function<DataSource, @Nullable Connection> connections, JoinedWork work) {
        return false;
    }

    /** Deleted rows are overwritten in the database file, but the log keeps their pages until it is emptied. */
    @Override
    public void eraseDeleted() {
        uses.during(() -> writer.call(SqliteDatabase::emptyLog));
    }

    @Override
    public FailureLimits failureLimits() {
        return failureLimits;
    }

    @Override
    public String backend() {
        return "sqlite";
    }

    @Override
    public String location() {
        return files.database().toString();
    }

    @Override
    public void close() {
        uses.close();
    }

    private void disconnect() {
        reader.disconnect();
        writer.disconnect();
    }

    private SqlConnection openWriter() throws SQLException {
        // The reader may still have files open that are no longer the storage's.
        reader.disconnect();
        try {
            SqliteDriver.requireUsable();
            if (!exists()) {
                migrations.requireUsable(0);
            }
            files.create();
            return configure(SqliteFiles.Identity.of(files.database()), SqliteDriver.open(files.database()));
        } catch (IOException failure) {
            throw refusal(files.unwritable(failure));
        } catch (SetupException unusable) {
            throw refusal(unusable);
        }
    }

    private SqlConnection configure(SqliteFiles.Identity file, SqlConnection connection)
            throws SQLException, IOException {
        try {
            // First, as the switch to WAL writes to the file, and a newer schema must stay untouched.
            migrations.checkVersion(connection);
            connection.execute("PRAGMA journal_mode = WAL");
            connection.execute("PRAGMA synchronous = FULL");
            connection.execute("PRAGMA secure_delete = ON");
            connection.execute("PRAGMA journal_size_limit = 16777216");
            // A new file gets its log with the next query.
            connection.execute(FIND_VERSION_TABLE);
            openFiles.clear();
            openFiles.add(file);
            openFiles.add(SqliteFiles.Identity.of(files.writeAheadLog()));
            migrated = false;
            everOpened = true;
            return connection;
        } catch (SQLException | IOException | RuntimeException failure) {
            connection.close(false);
            if (failure instanceof SQLException sql && sql.getErrorCode() == NOT_A_DATABASE) {
                throw new SetupException(
                        location() + " is not an SQLite database.",
                        "Move it away, or set lifecycle.storage.directory to another directory.",
                        failure);
            }
            throw failure;
        }
    }

    /** What has worked before may work again, such as a directory whose volume comes back. */
    private RuntimeException refusal(SetupException unusable) {
        return everOpened ? SqlErrors.outage(location(), unusable) : unusable;
    }

    private boolean migrate(SqlConnection connection) throws SQLException {
        if (!migrated) {
            // Each transaction takes SQLite's write lock as it begins, which keeps other processes waiting.
            migrations.migrate(connection, same -> true);
            migrated = true;
        }
        return true;
    }

    private <T> T commit(SqlWork<T> work) {
        return writer.call(connection -> {
            migrate(connection);
            T result = work.on(connection);
            requireInPlace(connection);
            return result;
        });
    }

    /** SQLite goes on committing to a file that was deleted or replaced, where the next start would find nothing. */
    private boolean requireInPlace(SqlConnection connection) throws SQLException {
        Path displaced = openFiles.findDisplaced();
        if (displaced == null) {
            return true;
        }
        log.error(
                "{} was deleted or replaced while in use. The storage goes on with what its directory now holds.",
                displaced);
        // Saves a deleted log's content, and keeps a remaining log from being applied to another database file.
        emptyLog(connection);
        throw new SQLException(displaced + " was deleted or replaced while in use");
    }

    private static boolean emptyLog(SqlConnection connection) throws SQLException {
        connection.execute("PRAGMA busy_timeout = " + CHECKPOINT_PATIENCE_MILLIS);
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)");
        connection.execute("PRAGMA busy_timeout = " + SqliteDriver.BUSY_TIMEOUT_MILLIS);
        return true;
    }

    /** The file stays locked while the connection is down, so no other process takes over for a passing failure. */
    private final class NamedFileLock extends ConnectionBoundLock {

        private final String name;
        private volatile @Nullable LockFile file;

        NamedFileLock(String name) {
            super(writer, uses);
            this.name = name;
        }

        /** A process that stands by does not migrate, since the holder may be of a release that refuses the result. */
        @Override
        boolean acquire() {
            return acquireWith(connection -> requireInPlace(connection) && tryLockFile() && migrate(connection));
        }

        @Override
        public <T> T write(SqlWork<T> work) {
            return read(connection -> {
                T result = connection.transaction(work);
                requireInPlace(connection);
                return result;
            });
        }

        @Override
        void release() {
            LockFile locked = file;
            file = null;
            if (locked != null) {
                openFiles.remove(locked.identity());
                locked.unlock();
            }
        }

        private boolean tryLockFile() {
            LockFile locked = file;
            if (locked == null || !locked.identity().isInPlace()) {
                release();
                try {
                    locked = LockFile.tryLock(files, name);
                } catch (IOException failure) {
                    throw files.unwritable(failure);
                }
                file = locked;
            }
            if (locked != null) {
                openFiles.add(locked.identity());
            }
            return locked != null;
        }
    }
}
