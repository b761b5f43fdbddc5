package dev.lifecycle.storage;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.store.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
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
        return new JdbcStorage(new SqliteDatabase(directory));
    }

    /**
     * The SQLite file if it already exists, else the data source if it is PostgreSQL, else a new file. While the data
     * source is unreachable the storage is too, and no file is made.
     *
     * @param beforeUsingFile may refuse the file with a {@link SetupException}
     */
    public static Storage automatic(Path directory, @Nullable DataSource dataSource, Runnable beforeUsingFile) {
        return new JdbcStorage(new LateDatabase(() -> {
            if (dataSource != null && !Files.exists(directory.resolve(SqliteDatabase.FILE_NAME))) {
                try (Connection connection = dataSource.getConnection()) {
                    if (PostgresDatabase.isPostgres(connection)) {
                        return new PostgresDatabase(dataSource);
                    }
                }
            }
            beforeUsingFile.run();
            return new SqliteDatabase(directory);
        }));
    }

    /**
     * Tables named {@code lifecycle_*} in a PostgreSQL database, created if need be. Each account keeps one connection
     * while its bot runs, and that must be a real session: a pooler in transaction mode cannot hold its lock.
     */
    public static Storage postgres(DataSource dataSource) {
        return new JdbcStorage(new PostgresDatabase(dataSource));
    }

    /** The heap, for tests and stateless bots. An update is confirmed to its platform only once it is finished. */
    public static Storage memory() {
        return new MemoryStorage();
    }
}
