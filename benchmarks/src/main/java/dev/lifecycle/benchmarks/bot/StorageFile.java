package dev.lifecycle.benchmarks.bot;

import dev.lifecycle.queue.spi.QueueStore;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** A running bot's SQLite file, from outside. No connection stays open, so a killed bot has to recover it alone. */
record StorageFile(Path directory) {

    private static final String NAME = "lifecycle.db";

    long bytes() {
        return directory.resolve(NAME).toFile().length();
    }

    long logBytes() {
        return directory.resolve(NAME + "-wal").toFile().length();
    }

    long rows(String table) throws SQLException {
        return number("SELECT count(*) FROM lifecycle_" + table);
    }

    /** What a remembered id takes, its index included. */
    long bytesPerId() throws SQLException {
        return number("SELECT sum(pgsize) / (SELECT count(*) FROM lifecycle_seen) FROM dbstat"
                + " WHERE name LIKE 'lifecycle_seen%'");
    }

    /** Backdates the ids of that age to the end of their retention, which no run is long enough to reach. */
    void expireIds(Duration age) throws SQLException {
        try (Connection connection = connect();
                PreparedStatement update = connection.prepareStatement(
                        "UPDATE lifecycle_seen SET seen_at = seen_at - ? WHERE seen_at < ?")) {
            update.setLong(1, QueueStore.ID_RETENTION.toMillis());
            update.setLong(2, System.currentTimeMillis() - age.toMillis());
            update.executeUpdate();
        }
    }

    private long number(String query) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getLong(1);
        }
    }

    private Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite:" + directory.resolve(NAME) + "?busy_timeout=30000");
    }
}
