package dev.lifecycle.database.internal;

import dev.lifecycle.SetupException;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;

/** Opens connections with SQLite's JDBC driver. */
final class SqliteDriver {

    /** How long a statement waits for another process that writes. */
    static final int BUSY_TIMEOUT_MILLIS = 5000;

    private static final int OPEN_READ_WRITE = 0x2;
    private static final int OPEN_URI = 0x40;
    private static final int OPEN_NO_MUTEX = 0x8000;

    private SqliteDriver() {}

    /**
     * Checks that the driver is there and can load its native library.
     *
     * @throws SetupException if not
     */
    static void requireUsable() {
        Driver driver = driver();
        try {
            driver.connect("jdbc:sqlite::memory:", new Properties()).close();
        } catch (SQLException | LinkageError failure) {
            String temporary = System.getProperty("org.sqlite.tmpdir", System.getProperty("java.io.tmpdir"));
            throw new SetupException(
                    "The SQLite driver cannot load its native library, which it unpacks into %s (%s)."
                            .formatted(temporary, Objects.requireNonNullElse(failure.getCause(), failure)),
                    "Start Java with -Dorg.sqlite.tmpdir set to a directory in which this user can write and execute files.",
                    failure);
        }
    }

    /** Opens a file that exists. */
    static SqlConnection open(Path file) throws SQLException {
        var settings = new Properties();
        settings.setProperty("transaction_mode", "IMMEDIATE");
        settings.setProperty("busy_timeout", Integer.toString(BUSY_TIMEOUT_MILLIS));
        settings.setProperty("jdbc.get_generated_keys", "false");
        // The driver already lets one thread at a time use a connection.
        settings.setProperty("open_mode", Integer.toString(OPEN_READ_WRITE | OPEN_URI | OPEN_NO_MUTEX));
        settings.setProperty("temp_store", "MEMORY");
        return new SqlConnection(driver().connect("jdbc:sqlite:" + file.toUri(), settings), TextCodec.SQLITE);
    }

    private static Driver driver() {
        try {
            return DriverManager.getDriver("jdbc:sqlite:");
        } catch (SQLException missing) {
            throw new SetupException(
                    "The SQLite driver is not on the classpath.",
                    "Add org.xerial:sqlite-jdbc, or choose another lifecycle.storage.backend.",
                    missing);
        }
    }
}
