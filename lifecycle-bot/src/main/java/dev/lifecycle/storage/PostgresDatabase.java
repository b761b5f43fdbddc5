package dev.lifecycle.storage;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The application's PostgreSQL. An account's advisory lock lives on the connection that writes its inbox, so a process
 * that has lost the lock can write nothing.
 */
final class PostgresDatabase implements Database {

    private static final Logger log = LoggerFactory.getLogger(PostgresDatabase.class);
    private static final String LOCATION = "the application's PostgreSQL database";
    private static final Schema.Dialect DIALECT = new Schema.Dialect(
            "SELECT 1 FROM pg_tables WHERE tablename = 'lifecycle_schema' AND schemaname = ANY (current_schemas(false))",
            "SELECT pg_advisory_xact_lock(hashtextextended('lifecycle_schema', 0))",
            "INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
            "BYTEA",
            "");
    private static final String LOCK_KEY = "hashtextextended('lifecycle_inbox'::regclass::oid || ' ' || ?, 0)";
    private static final String INSUFFICIENT_PRIVILEGE = "42501";
    private static final int NETWORK_TIMEOUT_MILLIS = 30_000;

    private static final Map<String, String> SESSION_SETTINGS = Map.ofEntries(
            // Without these the server would keep the lock of a vanished host for two hours.
            Map.entry("tcp_keepalives_idle", "10"),
            Map.entry("tcp_keepalives_interval", "5"),
            Map.entry("tcp_keepalives_count", "3"),
            Map.entry("tcp_user_timeout", "25000"),
            // The inbox is nearly empty until a burst. A plan kept from before would scan all of it for each update.
            Map.entry("plan_cache_mode", "force_custom_plan"));

    private final DataSource dataSource;
    private volatile boolean schemaChecked;

    PostgresDatabase(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    static boolean isPostgres(Connection connection) throws SQLException {
        return "PostgreSQL".equals(connection.getMetaData().getDatabaseProductName());
    }

    @Override
    public String backend() {
        return "datasource";
    }

    @Override
    public String location() {
        return LOCATION;
    }

    @Override
    public Locked lockFor(String account) {
        return new SessionLocked(account, "pg_try_advisory_lock");
    }

    @Override
    public Locked sharedLockFor(String account) {
        return new SessionLocked(account, "pg_try_advisory_lock_shared");
    }

    /** Calls one of PostgreSQL's advisory lock functions on the lock of that name, and gives its answer. */
    static boolean advisory(Connection connection, String function, String name) throws SQLException {
        return Sql.number(connection, "SELECT " + function + "(" + LOCK_KEY + ")::int", name) == 1;
    }

    @Override
    public <T> T borrow(Work<T> work) throws SQLException {
        try (Connection connection = dataSource.getConnection()) {
            prepare(connection, !schemaChecked);
            return work.on(connection);
        }
    }

    @Override
    public void close() {}

    private void prepare(Connection connection, boolean checkSchema) throws SQLException {
        connection.setAutoCommit(true);
        if (!checkSchema) {
            return;
        }
        if (!isPostgres(connection)) {
            throw new SetupException(
                    "The datasource storage needs PostgreSQL, but the application's DataSource is "
                            + connection.getMetaData().getDatabaseProductName() + ".",
                    "Set lifecycle.storage.backend=sqlite, or give the bot a PostgreSQL DataSource.");
        }
        try {
            Schema.ensure(connection, DIALECT, LOCATION);
            schemaChecked = true;
        } catch (SQLException failure) {
            if (INSUFFICIENT_PRIVILEGE.equals(failure.getSQLState())) {
                throw new SetupException(
                        "The database user may not create or read the bot's tables: " + failure.getMessage(),
                        "Grant it CREATE on its schema, or set lifecycle.storage.backend=sqlite.",
                        failure);
            }
            throw failure;
        }
    }

    private final class SessionLocked implements Locked {

        private final String account;
        private final String function;
        private @Nullable Connection connection;
        private boolean held;

        SessionLocked(String account, String function) {
            this.function = function;
            this.account = account;
        }

        @Override
        public Connection connection() {
            return requireNonNull(connection);
        }

        @Override
        public boolean tryLock() throws SQLException {
            if (connection == null) {
                connection = dataSource.getConnection();
                try {
                    prepare(connection, true);
                } catch (SetupException unusable) {
                    disconnect();
                    throw unusable;
                }
                connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
                for (var setting : SESSION_SETTINGS.entrySet()) {
                    Sql.execute(connection, "SET " + setting.getKey() + " = " + setting.getValue());
                }
            }
            held = held || advisory(connection, function, account);
            return held;
        }

        /** A pool keeps the session alive, so the lock and the settings are undone by hand. */
        @Override
        public void disconnect() {
            Connection leaving = connection;
            connection = null;
            held = false;
            if (leaving == null) {
                return;
            }
            try (leaving) {
                try {
                    if (!leaving.getAutoCommit()) {
                        leaving.rollback();
                        leaving.setAutoCommit(true);
                    }
                    Sql.execute(leaving, "SELECT pg_advisory_unlock_all()");
                    for (String setting : SESSION_SETTINGS.keySet()) {
                        Sql.execute(leaving, "RESET " + setting);
                    }
                } catch (SQLException broken) {
                    leaving.abort(Runnable::run);
                }
            } catch (SQLException failure) {
                log.debug("Could not close a broken connection", failure);
            }
        }

        @Override
        public void close() {
            disconnect();
        }
    }
}
