package dev.lifecycle.storage;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** The prepared statements of one connection, for SQL that is used again and again. Not thread-safe. */
final class Statements {

    private final Map<String, PreparedStatement> bySql = new HashMap<>();

    /** The statement with its first values bound. The caller does not close it. */
    PreparedStatement prepared(Connection connection, String sql, Object... values) throws SQLException {
        PreparedStatement statement = bySql.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            bySql.put(sql, statement);
        }
        return Sql.bind(statement, values);
    }

    /** For a connection that is gone, and has taken its statements along. */
    void forget() {
        bySql.clear();
    }

    /** For a connection that stays open. */
    void close() throws SQLException {
        try {
            for (PreparedStatement statement : bySql.values()) {
                statement.close();
            }
        } finally {
            forget();
        }
    }
}
