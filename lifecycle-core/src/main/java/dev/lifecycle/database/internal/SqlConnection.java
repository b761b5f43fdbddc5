package dev.lifecycle.database.internal;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A JDBC connection in auto-commit mode that keeps its prepared statements, since SQLite's driver would compile each anew.
 * Values can be numbers, bytes, instants and any text. Not thread-safe.
 */
public final class SqlConnection {

    private static final Logger log = LoggerFactory.getLogger(SqlConnection.class);

    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private final Deque<SqlWork<?>> cleanUps = new ArrayDeque<>();
    private final Connection jdbc;
    private TextCodec codec;

    SqlConnection(Connection jdbc, TextCodec codec) {
        this.jdbc = jdbc;
        this.codec = codec;
    }

    /** The parameters for a list of that many values, at least one: {@code (?,?,?)}. */
    public static String parameters(int count) {
        return "(?" + ",?".repeat(count - 1) + ")";
    }

    /** Runs a statement, and gives the number of rows that it changed. */
    public int update(String sql, @Nullable Object... values) throws SQLException {
        return bind(prepare(sql), values).executeUpdate();
    }

    /** Runs a statement once for each array of values, in one exchange with the database. */
    public void updateAll(String sql, List<@Nullable Object[]> rows) throws SQLException {
        PreparedStatement statement = prepare(sql);
        for (@Nullable Object[] values : rows) {
            bind(statement, values).addBatch();
        }
        statement.executeBatch();
    }

    /** Runs a query, and reads all its rows. */
    public <T> List<T> query(String sql, Row.Reader<T> reader, @Nullable Object... values) throws SQLException {
        return readAll(bind(prepare(sql), values).executeQuery(), reader);
    }

    /**
     * As {@link #query}, on PostgreSQL, with a plan that is made once. It suits a frequent query that has one good plan
     * whatever its values and the tables' sizes. The setting goes in the same exchange, and ends with the transaction.
     */
    public <T> List<T> queryWithKeptPlan(String sql, Row.Reader<T> reader, @Nullable Object... values)
            throws SQLException {
        PreparedStatement both = prepare("SELECT set_config('plan_cache_mode', 'force_generic_plan', true); " + sql);
        bind(both, values).execute();
        both.getMoreResults();
        return readAll(both.getResultSet(), reader);
    }

    private <T> List<T> readAll(ResultSet result, Row.Reader<T> reader) throws SQLException {
        List<T> rows = new ArrayList<>();
        try (result) {
            var row = new Row(result, codec);
            while (result.next()) {
                rows.add(reader.read(row));
            }
        }
        return rows;
    }

    /** The first column of a query that always gives a row. */
    public long number(String sql, @Nullable Object... values) throws SQLException {
        return query(sql, row -> row.number(1), values).get(0);
    }

    /** Whether a query gives a row. */
    public boolean exists(String sql, @Nullable Object... values) throws SQLException {
        return !query(sql, row -> true, values).isEmpty();
    }

    /** Runs a statement that is not worth keeping. */
    void execute(String sql) throws SQLException {
        try (Statement statement = jdbc.createStatement()) {
            statement.execute(sql);
        }
    }

    /** After a throw the transaction is still open, until {@link #reset} or {@link #close}. */
    <T> T transaction(SqlWork<T> work) throws SQLException {
        jdbc.setAutoCommit(false);
        T result = work.on(this);
        // This commits. SQLite's commit() would begin the next transaction at once, and keep other writers out.
        jdbc.setAutoCommit(true);
        return result;
    }

    void useCodec(TextCodec value) {
        codec = value;
    }

    /** Adds work that {@link #close} does first, the last added before the others. */
    void beforeClose(SqlWork<?> cleanUp) {
        cleanUps.push(cleanUp);
    }

    /** Undoes what failed work has left: an open transaction, and statements that are broken or hold half a batch. */
    void reset() throws SQLException {
        if (!jdbc.getAutoCommit()) {
            jdbc.rollback();
            jdbc.setAutoCommit(true);
        }
        closeStatements();
    }

    void closeStatements() throws SQLException {
        for (PreparedStatement statement : statements.values()) {
            statement.close();
        }
        statements.clear();
    }

    /**
     * Closes the connection, and throws nothing.
     *
     * @param evict whether a pool must not hand it out again; one that cannot be cleaned up is evicted too
     */
    void close(boolean evict) {
        try (jdbc) {
            if (!cleanUp() || evict) {
                // JDBC has no call to evict. A pool drops a connection when it finds it closed underneath.
                jdbc.abort(Runnable::run);
            }
        } catch (SQLException | RuntimeException failure) {
            log.debug("Could not close a connection of the storage", failure);
        }
    }

    private boolean cleanUp() {
        try {
            reset();
            for (SqlWork<?> cleanUp : cleanUps) {
                cleanUp.on(this);
            }
            reset();
            return true;
        } catch (SQLException | RuntimeException broken) {
            log.debug("Could not clean up a connection of the storage", broken);
            return false;
        }
    }

    private PreparedStatement prepare(String sql) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = jdbc.prepareStatement(sql);
            statements.put(sql, statement);
        }
        return statement;
    }

    private PreparedStatement bind(PreparedStatement statement, @Nullable Object[] values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof String text) {
                statement.setString(i + 1, codec.encode(text));
            } else if (values[i] instanceof Instant moment) {
                statement.setLong(i + 1, EpochMillis.of(moment));
            } else {
                statement.setObject(i + 1, values[i]);
            }
        }
        return statement;
    }
}
