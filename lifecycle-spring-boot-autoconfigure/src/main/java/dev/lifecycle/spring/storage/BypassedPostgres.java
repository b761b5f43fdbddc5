package dev.lifecycle.spring.storage;

import dev.lifecycle.SetupException;
import dev.lifecycle.database.internal.AutomaticDatabase;
import dev.lifecycle.database.internal.Database;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.Environment;

/** Deals with an SQLite file that is the storage though nobody has chosen it, in an application that has PostgreSQL. */
final class BypassedPostgres {

    private static final Logger log = LoggerFactory.getLogger(BypassedPostgres.class);

    private static final String ACTION =
            "To go on with the file and what it holds, set lifecycle.storage.backend=sqlite. To use PostgreSQL, set it to "
                    + "datasource; what the file holds is not moved there.";

    private BypassedPostgres() {}

    /** For a bot, whose sessions and values are in the file. */
    static void warn(Database database, Environment environment) {
        if (isSo(database, environment)) {
            log.warn("{} {}", problem(database, "messages"), ACTION);
        }
    }

    /** For durable events and schedules, whose purpose is to commit with the application's data. */
    static void refuse(Database database, Environment environment) {
        if (isSo(database, environment)) {
            throw new SetupException(problem(database, "durable events and schedules"), ACTION);
        }
    }

    private static boolean isSo(Database database, Environment environment) {
        return database instanceof AutomaticDatabase automatic
                && automatic.bypassesPostgres(namesPostgres(environment));
    }

    /** For a file that is used because the application has no single data source. */
    static void warnOfMissingDataSource(Environment environment) {
        if (namesPostgres(environment)) {
            log.warn(
                    "spring.datasource.url names PostgreSQL, but the application has no DataSource, or several, so the storage is an "
                            + "SQLite file. Add spring-boot-starter-jdbc, mark one DataSource as @Primary, or set lifecycle.storage.backend=sqlite.");
        }
    }

    private static boolean namesPostgres(Environment environment) {
        return environment.getProperty("spring.datasource.url", "").contains("postgresql:");
    }

    private static String problem(Database database, String work) {
        return "The application has PostgreSQL, but the storage file %s exists. In that file, %s cannot be part of the application's transactions."
                .formatted(database.location(), work);
    }
}
