package dev.lifecycle.database.internal;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.List;
import java.util.OptionalInt;
import javax.sql.DataSource;

/** Asks a connection pool for its size, for which JDBC has no call. */
final class PoolSize {

    /** Those of HikariCP, DBCP, Tomcat's pool, and c3p0 and Oracle's. */
    private static final List<String> GETTERS =
            List.of("getMaximumPoolSize", "getMaxTotal", "getMaxActive", "getMaxPoolSize");

    private static final List<String> POOL_CLASSES =
            List.of("com.zaxxer.hikari.HikariDataSource", "org.apache.commons.dbcp2.BasicDataSource");

    private PoolSize() {}

    /** The most connections that the pool, or the pool behind a wrapper, hands out; empty if that is unknown. */
    static OptionalInt of(DataSource dataSource) {
        Object pool = unwrap(dataSource);
        return GETTERS.stream()
                .mapToInt(getter -> ask(pool, getter))
                .filter(size -> size > 0)
                .findFirst();
    }

    private static Object unwrap(DataSource dataSource) {
        for (String name : POOL_CLASSES) {
            try {
                ClassLoader loader = Thread.currentThread().getContextClassLoader();
                return requireNonNull(dataSource.unwrap(Class.forName(name, false, loader)));
            } catch (ClassNotFoundException | SQLException | RuntimeException anotherKind) {
                // The next kind may be the right one.
            }
        }
        return dataSource;
    }

    private static int ask(Object pool, String getter) {
        try {
            return pool.getClass().getMethod(getter).invoke(pool) instanceof Integer size ? size : 0;
        } catch (ReflectiveOperationException anotherKind) {
            return 0;
        }
    }
}
