package dev.lifecycle.database;

import dev.lifecycle.SetupException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where the storage's tables are, who creates them, and how long they keep failures. Read once, when the storage is created. */
public final class DatabaseOptions {

    /** PostgreSQL would cut a longer name short. */
    private static final int LONGEST_SCHEMA_BYTES = 63;

    private static final int LONGEST_RETENTION_DAYS = 36_525;

    private @Nullable String schema;
    private boolean initializeSchema = true;
    private @Nullable Duration failedRetention;
    private @Nullable Integer failedLimit;

    /** Creates the default options. */
    public DatabaseOptions() {}

    /**
     * Sets the PostgreSQL schema of the tables, by its exact name. By default they are found by the connection's search
     * path. SQLite has no schemas.
     *
     * @throws SetupException if the name is blank or longer than 63 bytes
     */
    public DatabaseOptions schema(String name) {
        if (name.isBlank()
                || name.indexOf('\0') >= 0
                || name.getBytes(StandardCharsets.UTF_8).length > LONGEST_SCHEMA_BYTES) {
            throw new SetupException(
                    "lifecycle.storage.schema is '" + name + "', which PostgreSQL cannot use as a name.",
                    "Give a name of 1 to " + LONGEST_SCHEMA_BYTES + " bytes.");
        }
        schema = name;
        return this;
    }

    /** The schema, or null for the connection's search path. */
    public @Nullable String schema() {
        return schema;
    }

    /**
     * Sets whether the storage creates and migrates its tables, as it does by default. If not, it refuses tables that are
     * missing or of an older version.
     */
    public DatabaseOptions initializeSchema(boolean value) {
        initializeSchema = value;
        return this;
    }

    /** Whether the storage creates and migrates its tables. */
    public boolean initializeSchema() {
        return initializeSchema;
    }

    /**
     * Has failed updates and messages deleted after that time. By default they stay until they are replayed or discarded.
     *
     * @throws SetupException unless the time is positive and at most 100 years
     */
    public DatabaseOptions failedRetention(Duration time) {
        if (time.isNegative() || time.isZero() || time.toDays() > LONGEST_RETENTION_DAYS) {
            throw new SetupException(
                    "lifecycle.storage.failed-retention is " + time + ".",
                    "Set it to a positive time of at most 100 years, or remove it to keep failures for any time.");
        }
        failedRetention = time;
        return this;
    }

    /** How long failed updates and messages are kept, or null for no limit. */
    public @Nullable Duration failedRetention() {
        return failedRetention;
    }

    /**
     * Has each inbox and outbox keep only that many failures, the newest. By default there is no limit.
     *
     * @throws SetupException if the count is less than 1
     */
    public DatabaseOptions failedLimit(int count) {
        if (count < 1) {
            throw new SetupException(
                    "lifecycle.storage.failed-limit is " + count + ".",
                    "Set it to at least 1, or remove it to keep any number of failures.");
        }
        failedLimit = count;
        return this;
    }

    /** How many failures each inbox and outbox keeps, or null for no limit. */
    public @Nullable Integer failedLimit() {
        return failedLimit;
    }
}
