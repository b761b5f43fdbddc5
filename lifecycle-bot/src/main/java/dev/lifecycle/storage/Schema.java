package dev.lifecycle.storage;

import dev.lifecycle.SetupException;
import java.sql.Connection;
import java.sql.SQLException;

/** The tables, and the version that they are stored under. */
final class Schema {

    static final int VERSION = 1;

    /**
     * The words that differ between databases.
     *
     * @param exists a query that gives a row if the version table is there
     * @param serialize a statement that makes other creators wait for this transaction
     * @param clustered what stores a table in the order of its key, which suits only small rows
     */
    record Dialect(String exists, String serialize, String generatedKey, String bytes, String clustered) {}

    private static final String TABLES = """
            CREATE TABLE lifecycle_schema (version INTEGER NOT NULL);
            CREATE TABLE lifecycle_account (
                id {generatedKey}, name TEXT NOT NULL UNIQUE, tenure BIGINT NOT NULL, running INTEGER NOT NULL);
            CREATE TABLE lifecycle_inbox (
                account INTEGER NOT NULL, seq BIGINT NOT NULL, update_id TEXT NOT NULL, lane TEXT,
                attempts INTEGER NOT NULL, received_at BIGINT NOT NULL, payload {bytes} NOT NULL,
                PRIMARY KEY (account, seq));
            CREATE INDEX lifecycle_inbox_lane ON lifecycle_inbox (account, lane, seq);
            CREATE TABLE lifecycle_seen (
                account INTEGER NOT NULL, update_id TEXT NOT NULL, seen_at BIGINT NOT NULL,
                PRIMARY KEY (account, update_id)) {clustered};
            CREATE INDEX lifecycle_seen_age ON lifecycle_seen (account, seen_at);
            CREATE TABLE lifecycle_failed (
                account INTEGER NOT NULL, update_id TEXT NOT NULL, lane TEXT, failed_at BIGINT NOT NULL,
                error_type TEXT NOT NULL, error_message TEXT NOT NULL, payload {bytes} NOT NULL,
                PRIMARY KEY (account, update_id));
            CREATE INDEX lifecycle_failed_age ON lifecycle_failed (account, failed_at);
            CREATE TABLE lifecycle_session (
                account_name TEXT NOT NULL, name TEXT NOT NULL, scene TEXT NOT NULL, step TEXT NOT NULL,
                state TEXT NOT NULL, expires_at BIGINT NOT NULL, PRIMARY KEY (account_name, name));
            CREATE INDEX lifecycle_session_age ON lifecycle_session (account_name, expires_at);
            CREATE TABLE lifecycle_value (
                account_name TEXT NOT NULL, space TEXT NOT NULL, name {bytes} NOT NULL, content {bytes} NOT NULL,
                PRIMARY KEY (account_name, space, name))
            """;

    private Schema() {}

    /**
     * Tells whether the tables exist, and changes nothing.
     *
     * @throws SetupException if a newer release wrote them
     */
    static boolean isPresent(Connection connection, Dialect dialect, String location) throws SQLException {
        if (Sql.query(connection, dialect.exists(), row -> true).isEmpty()) {
            return false;
        }
        long found = Sql.number(connection, "SELECT max(version) FROM lifecycle_schema");
        if (found > VERSION) {
            throw new SetupException(
                    "The storage in %s has schema version %d, but this release of Lifecycle knows only version %d. "
                                    .formatted(location, found, VERSION)
                            + "Nothing in it was changed.",
                    "Run the newer release of Lifecycle that wrote it.");
        }
        return true;
    }

    /** Creates the tables unless they exist. Safe when several processes start at once. */
    static void ensure(Connection connection, Dialect dialect, String location) throws SQLException {
        if (isPresent(connection, dialect, location)) {
            return;
        }
        String tables = TABLES.replace("{generatedKey}", dialect.generatedKey())
                .replace("{bytes}", dialect.bytes())
                .replace("{clustered}", dialect.clustered());
        Sql.transaction(connection, same -> {
            Sql.execute(connection, dialect.serialize());
            if (!isPresent(connection, dialect, location)) {
                for (String statement : tables.split(";", -1)) {
                    Sql.execute(connection, statement);
                }
                Sql.update(connection, "INSERT INTO lifecycle_schema VALUES (?)", VERSION);
            }
            return true;
        });
    }
}
