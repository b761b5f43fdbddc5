package dev.lifecycle.database.internal;

import dev.lifecycle.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The SQL files that create the tables and bring them up to date. Each file records its own version, so that Flyway or
 * Liquibase can run the same files. A migration only adds: processes of the last release may still be running.
 */
final class Migrations {

    /** The file at index n leads from version n to the next. */
    private static final List<String> FILES = List.of("V1__lifecycle_tables.sql", "V2__lifecycle_format_2.sql");

    private static final Pattern COMMENT = Pattern.compile("--.*");
    private static final Pattern TABLE = Pattern.compile("CREATE TABLE IF NOT EXISTS (\\w+)");

    private final String directory;
    private final String findVersionTable;
    private final String location;
    private final boolean allowed;

    /**
     * Creates the migrations of one database.
     *
     * @param findVersionTable a query that gives a row if {@code lifecycle_schema} exists
     * @param allowed whether they may be run
     */
    Migrations(String dialect, String findVersionTable, String location, boolean allowed) {
        this.directory = "dev/lifecycle/database/" + dialect + "/";
        this.findVersionTable = findVersionTable;
        this.location = location;
        this.allowed = allowed;
    }

    /**
     * The stored version, or 0 without tables. Changes nothing.
     *
     * @throws SetupException if it is newer than this release, or older while migrations may not run
     */
    int checkVersion(SqlConnection connection) throws SQLException {
        long found = connection.exists(findVersionTable)
                ? connection.number("SELECT max(version) FROM lifecycle_schema")
                : 0;
        if (found > FILES.size()) {
            throw new SetupException(
                    "The storage in %s has schema version %d, but this release of Lifecycle knows only version %d. "
                                    .formatted(location, found, FILES.size())
                            + "Nothing in it was changed.",
                    "Run the newer release of Lifecycle that wrote it.");
        }
        requireUsable((int) found);
        return (int) found;
    }

    /** Refuses a version that needs migrations which may not run. */
    void requireUsable(int version) {
        if (version < FILES.size() && !allowed) {
            String problem = version == 0
                    ? "Lifecycle finds none of its tables in " + location
                    : "The storage in %s has schema version %d instead of %d"
                            .formatted(location, version, FILES.size());
            throw new SetupException(
                    problem + ", and lifecycle.storage.initialize-schema is never.",
                    "Run %s from %s in the lifecycle-core jar, and let the application's database user use the tables."
                            .formatted(String.join(" and ", FILES.subList(version, FILES.size())), directory));
        }
    }

    /**
     * Runs the missing migrations in one transaction, so that a crash leaves the old version whole.
     *
     * @param begin runs first in that transaction, and makes other processes that migrate wait for it
     */
    void migrate(SqlConnection connection, SqlWork<?> begin) throws SQLException {
        if (checkVersion(connection) == FILES.size()) {
            return;
        }
        connection.transaction(same -> {
            begin.on(connection);
            for (String file : FILES.subList(checkVersion(connection), FILES.size())) {
                for (String statement : read(file).split(";", -1)) {
                    if (!statement.isBlank()) {
                        connection.execute(statement);
                    }
                }
            }
            return true;
        });
    }

    /** The names of all tables. */
    List<String> tables() {
        return FILES.stream()
                .flatMap(file -> TABLE.matcher(read(file)).results())
                .map(match -> match.group(1))
                .toList();
    }

    private String read(String file) {
        try (InputStream content = Migrations.class.getResourceAsStream("/" + directory + file)) {
            if (content == null) {
                throw new IOException("it is missing");
            }
            return COMMENT.matcher(new String(content.readAllBytes(), StandardCharsets.UTF_8))
                    .replaceAll("");
        } catch (IOException failure) {
            throw new SetupException(
                    "The resource " + directory + file + " cannot be read: " + failure.getMessage() + ".",
                    "Keep the SQL files of the lifecycle-core jar when you repackage it.",
                    failure);
        }
    }
}
