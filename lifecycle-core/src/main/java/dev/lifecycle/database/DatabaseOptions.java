package dev.lifecycle.database;

import dev.lifecycle.SetupException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Where the storage's tables are, and who creates them. Read once, when the storage is created. */
public final class DatabaseOptions {

    /** PostgreSQL would cut a longer name short. */
    private static final int LONGEST_SCHEMA_BYTES = 63;

    private @Nullable String schema;
    private boolean initializeSchema = true;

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
}
