package dev.lifecycle.spring.internal;

import dev.lifecycle.database.StorageException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ConcurrentReferenceHashMap;

/** Finds the connection on which one of Spring's transaction managers runs the current thread's transaction. */
final class BoundConnections {

    /** Making one looks up a logger. They are held weakly, so that they keep no data source alive. */
    private static final Map<DataSource, ActivityProbe> PROBES =
            new ConcurrentReferenceHashMap<>(4, ConcurrentReferenceHashMap.ReferenceType.WEAK);

    private BoundConnections() {}

    /** Null unless what is written on the connection commits and rolls back with a transaction. */
    @SuppressWarnings("ReferenceEquality")
    static @Nullable Connection inTransactionOn(DataSource dataSource) {
        DataSource wanted = behindProxies(dataSource);
        for (var bound : TransactionSynchronizationManager.getResourceMap().entrySet()) {
            if (bound.getKey() instanceof DataSource key
                    && bound.getValue() instanceof ConnectionHolder holder
                    && behindProxies(key) == wanted
                    && isManaged(key, holder)) {
                return unlessCommitted(holder.getConnection());
            }
        }
        return null;
    }

    /**
     * A {@code JdbcTemplate} also binds its connection during a transaction on another database, and nobody commits that
     * one. It is marked as synchronized, and not as active. The connection of a JPA transaction is marked as neither.
     */
    private static boolean isManaged(DataSource key, ConnectionHolder holder) {
        return !holder.isSynchronizedWithTransaction()
                || PROBES.computeIfAbsent(key, ActivityProbe::new).isActive();
    }

    /** Hibernate switches auto-commit back on at the commit, while the connection is still bound. */
    private static @Nullable Connection unlessCommitted(Connection connection) {
        try {
            return connection.getAutoCommit() ? null : connection;
        } catch (SQLException broken) {
            throw new StorageException("The transaction's connection cannot be used: " + broken.getMessage(), broken);
        }
    }

    /** Other delegating data sources may lead to another user or schema. */
    private static DataSource behindProxies(DataSource dataSource) {
        boolean isProxy = dataSource instanceof TransactionAwareDataSourceProxy
                || dataSource instanceof LazyConnectionDataSourceProxy;
        DataSource target = isProxy ? ((DelegatingDataSource) dataSource).getTargetDataSource() : null;
        return target == null ? dataSource : behindProxies(target);
    }

    /** Spring tells only a transaction manager whether a bound connection has an active transaction. */
    private static final class ActivityProbe extends DataSourceTransactionManager {

        private static final long serialVersionUID = 1L;

        ActivityProbe(DataSource dataSource) {
            super(dataSource);
        }

        boolean isActive() {
            return isExistingTransaction(doGetTransaction());
        }
    }
}
