package dev.lifecycle.storage;

import dev.lifecycle.database.StorageException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs single statements. */
final class Sql {

    /** Reads the current row. */
    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private Sql() {}

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    static int update(Connection connection, String sql, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return bind(statement, values).executeUpdate();
        }
    }

    static <T> List<T> query(Connection connection, String sql, Row<T> reader, @Nullable Object... values)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return rows(bind(statement, values), reader);
        }
    }

    /** The first column of a query that always gives a row. */
    static long number(Connection connection, String sql, @Nullable Object... values) throws SQLException {
        return query(connection, sql, row -> row.getLong(1), values).get(0);
    }

    static PreparedStatement bind(PreparedStatement statement, @Nullable Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    static <T> List<T> rows(PreparedStatement statement, Row<T> reader) throws SQLException {
        List<T> rows = new ArrayList<>();
        try (ResultSet result = statement.executeQuery()) {
            while (result.next()) {
                rows.add(reader.read(result));
            }
        }
        return rows;
    }

    /** After a throw the transaction is still open: the caller gives up the connection, which rolls it back. */
    static <T> T transaction(Connection connection, Database.Work<T> work) throws SQLException {
        connection.setAutoCommit(false);
        T result = work.on(connection);
        // This commits. SQLite's commit() would begin the next transaction at once, and keep other writers out.
        connection.setAutoCommit(true);
        return result;
    }

    /** As {@link Database#borrow}, with a failure as the stores report it. */
    static <T> T borrow(Database database, Database.Work<T> work) {
        try {
            return database.borrow(work);
        } catch (SQLException failure) {
            throw failure(database, failure);
        }
    }

    static StorageException failure(Database database, SQLException cause) {
        return new StorageException("Could not use " + database.location() + ": " + cause.getMessage(), cause);
    }
}
