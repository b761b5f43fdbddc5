package dev.lifecycle.benchmarks.bot;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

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
