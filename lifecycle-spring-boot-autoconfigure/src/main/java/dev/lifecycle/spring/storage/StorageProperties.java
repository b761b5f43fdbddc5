package dev.lifecycle.spring.storage;

import dev.lifecycle.bot.internal.BotDefaults;
import dev.lifecycle.database.DatabaseOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where the bot's data, durable events and schedules are kept.
 *
 * @param backend The kind of storage. By default an SQLite file that already exists, else the application's DataSource
 *     if that is PostgreSQL, else a new file.
 * @param directory The directory of the SQLite file; .lifecycle by default. On Kubernetes and similar platforms it must be set.
 * @param cooldown How long storage calls fail fast after three failed attempts.
 * @param schema The PostgreSQL schema of the tables. By default they are found by the connection's search path.
 * @param initializeSchema Whether the storage creates and migrates its tables: always, the default, or never.
 * @param failedRetention How long failed updates and messages are kept. By default until they are replayed or discarded,
 *     and a message to a chat that is blocked or gone for 7 days.
 * @param failedLimit How many failures each inbox and outbox keeps. By default there is no limit.
 */
@ConfigurationProperties("lifecycle.storage")
public record StorageProperties(
        @Nullable Backend backend,
        @Nullable String directory,

        @DefaultValue(BotDefaults.STORAGE_COOLDOWN_SECONDS + "s")
        Duration cooldown,

        @Nullable String schema,
        @Nullable InitializeSchema initializeSchema,
        @Nullable Duration failedRetention,
        @Nullable Integer failedLimit) {

    /** What the properties change of the default options. */
    DatabaseOptions toOptions() {
        var options = new DatabaseOptions();
        if (schema != null && !schema.isBlank()) {
            options.schema(schema.strip());
        }
        if (initializeSchema != null) {
            options.initializeSchema(initializeSchema == InitializeSchema.ALWAYS);
        }
        if (failedRetention != null) {
            options.failedRetention(failedRetention);
        }
        if (failedLimit != null) {
            options.failedLimit(failedLimit);
        }
        return options;
    }

    /** Whether the storage creates and migrates its tables. */
    public enum InitializeSchema {
        /** It does, when it connects. */
        ALWAYS,
        /** It only checks their version; a migration tool runs the SQL files. */
        NEVER
    }

    /** The kinds of storage. */
    public enum Backend {
        /** A file in the directory. */
        SQLITE,
        /** The application's PostgreSQL. */
        DATASOURCE,
        /** The heap; an update is confirmed only once it is finished. */
        MEMORY
    }
}
