package dev.lifecycle.storage;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file that only its owner can read, with a lock file for each account beside it. */
final class SqliteDatabase implements Database {

    static final String FILE_NAME = "lifecycle.db";

    private static final Logger log = LoggerFactory.getLogger(SqliteDatabase.class);
    private static final Schema.Dialect DIALECT = new Schema.Dialect(
            "SELECT 1 FROM sqlite_master WHERE name = 'lifecycle_schema'",
            "SELECT 1",
            "INTEGER PRIMARY KEY",
            "BLOB",
            "WITHOUT ROWID");
    private static final int NOT_A_DATABASE = 26;
    private static final int OPEN_READ_WRITE = 0x2;
    private static final int OPEN_URI = 0x40;
    private static final int OPEN_NO_MUTEX = 0x8000;

    /** POSIX drops a process's lock when any of its handles on the file closes, so a second one is never opened. */
    private static final Set<Path> OPEN_LOCK_FILES = ConcurrentHashMap.newKeySet();

    private final Statements queries = new Statements();
    private final Path directory;
    private final Path file;
    private @Nullable Connection shared;

    SqliteDatabase(Path directory) {
        this.directory = directory.toAbsolutePath().normalize();
        this.file = this.directory.resolve(FILE_NAME);
    }

    @Override
    public String backend() {
        return "sqlite";
    }

    @Override
    public String location() {
        return file.toString();
    }

    @Override
    public Locked lockFor(String account) {
        return new FileLocked(account.replaceAll("[^A-Za-z0-9_-]", "-") + ".lock");
    }

    @Override
    public synchronized <T> T borrow(Work<T> work) throws SQLException {
        try {
            if (shared == null) {
                shared = connect();
            }
            return work.on(shared);
        } catch (SQLException failure) {
            close();
            throw failure;
        }
    }

    /** Unlike PostgreSQL's driver, SQLite's compiles a statement anew each time that it is prepared. */
    @Override
    public <T> List<T> query(String sql, Sql.Row<T> reader, Object... values) throws SQLException {
        return borrow(connection -> Sql.rows(queries.prepared(connection, sql, values), reader));
    }

    @Override
    public synchronized void close() {
        queries.forget();
        closeQuietly(shared);
        shared = null;
    }

    private Connection connect() throws SQLException {
        createFile();
        var settings = new Properties();
        settings.setProperty("transaction_mode", "IMMEDIATE");
        settings.setProperty("busy_timeout", "5000");
        settings.setProperty("jdbc.get_generated_keys", "false");
        // The driver already lets one thread at a time use a connection.
        settings.setProperty("open_mode", Integer.toString(OPEN_READ_WRITE | OPEN_URI | OPEN_NO_MUTEX));
        settings.setProperty("temp_store", "MEMORY");
        Connection connection = driver().connect("jdbc:sqlite:" + file.toUri(), settings);
        try {
            // First, as the switch to WAL writes to the file, and a newer schema must stay untouched.
            Schema.isPresent(connection, DIALECT, location());
            Sql.execute(connection, "PRAGMA journal_mode = WAL");
            Sql.execute(connection, "PRAGMA synchronous = FULL");
            Sql.execute(connection, "PRAGMA secure_delete = ON");
            Sql.execute(connection, "PRAGMA journal_size_limit = 16777216");
            Schema.ensure(connection, DIALECT, location());
            return connection;
        } catch (SQLException | RuntimeException failure) {
            closeQuietly(connection);
            if (failure instanceof SQLException sql && sql.getErrorCode() == NOT_A_DATABASE) {
                throw new SetupException(
                        file + " is not an SQLite database.",
                        "Move it away, or set lifecycle.storage.directory to another directory.",
                        failure);
            }
            throw failure;
        }
    }

    private static java.sql.Driver driver() {
        try {
            return DriverManager.getDriver("jdbc:sqlite:");
        } catch (SQLException missing) {
            throw new SetupException(
                    "The SQLite driver is not on the classpath.",
                    "Add org.xerial:sqlite-jdbc, or choose another lifecycle.storage.backend.",
                    missing);
        }
    }

    private void createFile() {
        try {
            if (!Files.isDirectory(directory)) {
                Files.createDirectories(directory, ownerOnly("rwx------"));
            }
            try {
                Files.createFile(file, ownerOnly("rw-------"));
            } catch (FileAlreadyExistsException exists) {
                if (!Files.isWritable(file) || !Files.isWritable(directory)) {
                    throw new IOException("permission denied", exists);
                }
            }
        } catch (IOException failure) {
            throw unwritable(failure);
        }
    }

    private SetupException unwritable(IOException cause) {
        return new SetupException(
                "The bot cannot write to its storage directory " + directory + " (" + cause + ").",
                "Set lifecycle.storage.directory to a directory that this user can write to and that survives a restart.",
                cause);
    }

    private FileAttribute<?>[] ownerOnly(String permissions) {
        return directory.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }

    private static void closeQuietly(@Nullable AutoCloseable resource) {
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (Exception failure) {
            log.debug("Could not close a handle on the storage", failure);
        }
    }

    private final class FileLocked implements Locked {

        private final String lockName;
        private @Nullable Connection connection;
        private @Nullable Path lockFile;
        private @Nullable FileChannel lock;

        FileLocked(String lockName) {
            this.lockName = lockName;
        }

        @Override
        public Connection connection() {
            return requireNonNull(connection);
        }

        @Override
        public boolean tryLock() throws SQLException {
            if (connection == null) {
                connection = connect();
            }
            try {
                return lock != null || lockFile();
            } catch (IOException failure) {
                unlock();
                throw unwritable(failure);
            }
        }

        private boolean lockFile() throws IOException {
            Path path = directory.toRealPath().resolve(lockName);
            if (!OPEN_LOCK_FILES.add(path)) {
                return false;
            }
            lockFile = path;
            lock = FileChannel.open(
                    path, Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE), ownerOnly("rw-------"));
            if (lock.tryLock() == null) {
                unlock();
            }
            return lock != null;
        }

        private void unlock() {
            closeQuietly(lock);
            lock = null;
            if (lockFile != null) {
                OPEN_LOCK_FILES.remove(lockFile);
                lockFile = null;
            }
        }

        @Override
        public void disconnect() {
            closeQuietly(connection);
            connection = null;
        }

        @Override
        public void close() {
            disconnect();
            unlock();
        }
    }
}
