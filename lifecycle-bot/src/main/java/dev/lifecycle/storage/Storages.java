package dev.lifecycle.storage;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.database.DatabaseOptions;
import dev.lifecycle.database.internal.AutomaticDatabase;
import dev.lifecycle.database.internal.PostgresDatabase;
import dev.lifecycle.database.internal.SqliteDatabase;
import dev.lifecycle.storage.internal.JdbcStorage;
import dev.lifecycle.storage.internal.MemoryStorage;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Creates the storage backends. None touches a file or a database before a bot uses it. */
public final class Storages {

    private Storages() {}

    /**
     * The file {@code lifecycle.db} in the directory, both created if need be and readable by their owner only. Needs
     * {@code org.xerial:sqlite-jdbc}, and a local file system.
     */
    public static Storage sqlite(Path directory) {
        return sqlite(directory, new DatabaseOptions());
    }

    /** As {@link #sqlite(Path)}, with options. */
    public static Storage sqlite(Path directory, DatabaseOptions options) {
        return new JdbcStorage(new SqliteDatabase(directory, options));
    }

    /** As {@link #automatic(Path, DataSource, DatabaseOptions, Runnable)}, with the tables created and migrated as needed. */
    public static Storage automatic(Path directory, @Nullable DataSource dataSource, Runnable beforeUsingFile) {
        return automatic(directory, dataSource, new DatabaseOptions(), beforeUsingFile);
    }

    /**
     * The SQLite file if it already exists, else the data source if it is PostgreSQL, else a new file. While the data
     * source is unreachable the storage is too, and no file is made.
     *
     * @param beforeUsingFile may refuse the file with a {@link SetupException}
     */
    public static Storage automatic(
            Path directory, @Nullable DataSource dataSource, DatabaseOptions options, Runnable beforeUsingFile) {
        return new JdbcStorage(new AutomaticDatabase(directory, dataSource, options, beforeUsingFile));
    }

    /** As {@link #postgres(DataSource, DatabaseOptions)}, with the tables created and migrated as needed. */
    public static Storage postgres(DataSource dataSource) {
        return postgres(dataSource, new DatabaseOptions());
    }

    /**
     * Tables named {@code lifecycle_*} in a PostgreSQL database. The storage keeps at most two connections until it is
     * closed. They must be real sessions: a pooler in transaction mode cannot hold their locks.
     */
    public static Storage postgres(DataSource dataSource, DatabaseOptions options) {
        return new JdbcStorage(new PostgresDatabase(dataSource, options));
    }

    /** The heap, for tests and stateless bots. An update is confirmed to its platform only once it is finished. */
    public static Storage memory() {
        return new MemoryStorage();
    }
}
