package dev.lifecycle.database.internal;

import dev.lifecycle.SetupException;
import dev.lifecycle.database.DatabaseOptions;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Takes a connection from the application's {@code DataSource} and prepares it for the storage. Thread-safe. */
final class PostgresConnector {

    private static final int OLDEST_VERSION = 12;
    private static final int NETWORK_TIMEOUT_MILLIS = 30_000;
    private static final int USUAL_POOL_SIZE = 10;
    private static final String INSUFFICIENT_PRIVILEGE = "42501";
    private static final String NO_SCHEMA_TO_CREATE_IN = "3F000";
    private static final String NO_SUCH_DATABASE = "3D000";
    private static final String LOGIN_REFUSED = "28";
    private static final String SET = "SELECT set_config(?, ?, false)";
    private static final String FIND_VERSION_TABLE =
            "SELECT 1 FROM pg_tables WHERE tablename = 'lifecycle_schema' AND schemaname = ANY (current_schemas(false))";
    private static final Map<String, String> SESSION_SETTINGS = Map.ofEntries(
            // Without these the server would keep the locks of a vanished host for two hours.
            Map.entry("tcp_keepalives_idle", "10"),
            Map.entry("tcp_keepalives_interval", "5"),
            Map.entry("tcp_keepalives_count", "3"),
            Map.entry("tcp_user_timeout", "25000"),
            // A queue is nearly empty until a burst. A plan kept from before would scan all of it for each entry.
            Map.entry("plan_cache_mode", "force_custom_plan"),
            // A busy queue's table has few rows among many dead ones. Only an index scan learns to skip those.
            Map.entry("enable_seqscan", "off"),
            Map.entry("enable_bitmapscan", "off"),
            // A scan that cannot be avoided now looks costly, which would have it compiled.
            Map.entry("jit", "off"),
            // A stricter default of the application's would fail writes that merely overlap.
            Map.entry("default_transaction_isolation", "read committed"));

    private final DataSource dataSource;
    private final @Nullable String schema;
    private final String location;
    private final Migrations migrations;
    private volatile boolean otherProduct;

    PostgresConnector(DataSource dataSource, DatabaseOptions options) {
        this.dataSource = dataSource;
        this.schema = options.schema();
        this.location =
                (schema == null ? "" : "the schema " + schema + " of ") + "the application's PostgreSQL database";
        this.migrations = new Migrations("postgresql", FIND_VERSION_TABLE, location, options.initializeSchema());
    }

    String location() {
        return location;
    }

    /** Whether the data source has turned out not to be PostgreSQL. */
    boolean isOtherProduct() {
        return otherProduct;
    }

    /** How many connections the application's pool has at most; a usual number if it does not tell. */
    int poolSize() {
        return PoolSize.of(dataSource).orElse(USUAL_POOL_SIZE);
    }

    /**
     * Gives a connection that can write, with the tables in place. It may wait for the pool. The calling thread must have
     * no transaction, since a transaction-aware {@code DataSource} would answer with that transaction's connection.
     *
     * @throws SetupException if the database can never be used as it is
     */
    SqlConnection open() throws SQLException {
        // After a failover every connection in the pool may lead to the old primary.
        for (int left = poolSize(); ; left--) {
            try {
                return prepare(borrow());
            } catch (SQLException failure) {
                if (left <= 0 || !SqlErrors.hasState(failure, SqlErrors.READ_ONLY)) {
                    throw failure;
                }
            }
        }
    }

    /** Throws an exception with the state {@link SqlErrors#READ_ONLY} unless the connection can write. */
    static boolean requireWritable(SqlConnection connection) throws SQLException {
        if (setting(connection, "transaction_read_only").equals("on")) {
            throw new SQLException("the server is read-only, as a replica is", SqlErrors.READ_ONLY);
        }
        return true;
    }

    private Connection borrow() throws SQLException {
        try {
            return dataSource.getConnection();
        } catch (SQLException | RuntimeException failure) {
            refuseIfLoginFailed(failure);
            throw failure;
        }
    }

    private SqlConnection prepare(Connection jdbc) throws SQLException {
        var connection = new SqlConnection(jdbc, TextCodec.forPostgres("UTF8"));
        try {
            requirePostgres(jdbc.getMetaData());
            jdbc.setAutoCommit(true);
            jdbc.setReadOnly(false);
            int networkTimeout = jdbc.getNetworkTimeout();
            jdbc.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
            connection.beforeClose(same -> {
                jdbc.setNetworkTimeout(Runnable::run, networkTimeout);
                return true;
            });
            requireWritable(connection);
            configure(connection);
            ensureTables(connection);
            return connection;
        } catch (SQLException | RuntimeException | Error failure) {
            connection.close(SqlErrors.hasState(failure, SqlErrors.READ_ONLY));
            // A lazy DataSource logs in only when its connection is used.
            refuseIfLoginFailed(failure);
            throw failure;
        }
    }

    private static void refuseIfLoginFailed(Throwable failure) {
        if (SqlErrors.hasState(failure, LOGIN_REFUSED) || SqlErrors.hasState(failure, NO_SUCH_DATABASE)) {
            throw new SetupException(
                    "The application's database refuses the connection: " + failure.getMessage() + ".",
                    "Correct the DataSource's URL, user and password.",
                    failure);
        }
    }

    static boolean isPostgres(DatabaseMetaData database) throws SQLException {
        return "PostgreSQL".equals(database.getDatabaseProductName());
    }

    private void requirePostgres(DatabaseMetaData database) throws SQLException {
        String product = database.getDatabaseProductName();
        otherProduct = !isPostgres(database);
        if (otherProduct || database.getDatabaseMajorVersion() < OLDEST_VERSION) {
            throw new SetupException(
                    "The datasource storage needs PostgreSQL %d or later, but the application's DataSource is %s %s."
                            .formatted(OLDEST_VERSION, product, database.getDatabaseProductVersion()),
                    "Set lifecycle.storage.backend=sqlite, or give the application such a DataSource.");
        }
    }

    /** A pool keeps the session alive, so all that is set here is undone before the connection goes back. */
    private void configure(SqlConnection connection) throws SQLException {
        connection.useCodec(TextCodec.forPostgres(setting(connection, "server_encoding")));
        connection.beforeClose(same -> connection.exists("SELECT pg_advisory_unlock_all()"));
        Map<String, String> settings = new HashMap<>(SESSION_SETTINGS);
        if (schema != null) {
            settings.put("search_path", quoted(schema));
        }
        for (var setting : settings.entrySet()) {
            // RESET would also undo what the pool has set, such as its schema.
            String before = setting(connection, setting.getKey());
            connection.beforeClose(same -> connection.exists(SET, setting.getKey(), before));
            connection.exists(SET, setting.getKey(), setting.getValue());
        }
    }

    private void ensureTables(SqlConnection connection) throws SQLException {
        try {
            migrations.migrate(connection, this::beginMigration);
            for (String table : migrations.tables()) {
                requirePrivileges(connection, table);
            }
        } catch (SQLException failure) {
            if (SqlErrors.hasState(failure, INSUFFICIENT_PRIVILEGE)
                    || SqlErrors.hasState(failure, NO_SCHEMA_TO_CREATE_IN)) {
                throw new SetupException(
                        "The database user may not create, migrate or use Lifecycle's tables in %s: %s"
                                .formatted(location, failure.getMessage()),
                        "Grant it USAGE and CREATE on the schema. Or run the SQL files in dev/lifecycle/database/postgresql/ "
                                + "of the lifecycle-core jar as the tables' owner, grant it SELECT, INSERT, UPDATE and "
                                + "DELETE on them, and set lifecycle.storage.initialize-schema=never.",
                        failure);
            }
            throw failure;
        }
    }

    private boolean beginMigration(SqlConnection connection) throws SQLException {
        connection.execute("SELECT pg_advisory_xact_lock(hashtextextended('lifecycle_schema', 0))");
        // CREATE SCHEMA IF NOT EXISTS needs the right to create one even where it exists.
        if (schema != null && !connection.exists("SELECT 1 FROM pg_namespace WHERE nspname = ?", schema)) {
            connection.execute("CREATE SCHEMA " + quoted(schema));
        }
        return true;
    }

    private static void requirePrivileges(SqlConnection connection, String table) throws SQLException {
        String needed = table.equals("lifecycle_schema") ? "SELECT" : "SELECT,INSERT,UPDATE,DELETE";
        List<String> missing = connection.query(
                "SELECT name FROM unnest(string_to_array(?, ',')) AS name WHERE NOT has_table_privilege(?, name)",
                row -> row.text(1),
                needed,
                table);
        if (!missing.isEmpty()) {
            throw new SQLException(
                    "it lacks " + String.join(", ", missing) + " on " + table + ".", INSUFFICIENT_PRIVILEGE);
        }
    }

    private static String setting(SqlConnection connection, String name) throws SQLException {
        return connection
                .query("SELECT current_setting(?)", row -> row.text(1), name)
                .get(0);
    }

    private static String quoted(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }
}
