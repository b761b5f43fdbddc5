package dev.lifecycle.spring.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.database.DatabaseOptions;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

/** The storage beside an application's transactions, on a real pool. */
class ConnectionPoolTests {

    private static final String SESSIONS =
            " FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";

    private final String url = Postgres.shared().newDatabase();
    private final JdbcTemplate outside = new JdbcTemplate(Postgres.dataSource(url));
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final HikariDataSource pool = closing(new HikariDataSource());

    @BeforeEach
    void setUpPool() {
        pool.setJdbcUrl(url);
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    private <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    private QueueStore locked(QueueStore store) {
        assertThat(closing(store).tryLock()).isTrue();
        return store;
    }

    private void awaitBorrowed(int count) {
        Waits.eventually(() ->
                assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isEqualTo(count));
    }

    private void borrow(int count) throws SQLException {
        for (int i = 0; i < count; i++) {
            closing(pool.getConnection());
        }
    }

    private static void assertUsable(Storage storage) {
        ValueStore values = storage.values("test:1");
        values.set("shop", "key", "value");
        assertThat(values.get("shop", "key")).isEqualTo("value");
        assertThat(values.sessions(List.of("nobody"))).isEmpty();
    }

    @Test
    void anyNumberOfAccountsAndPartitionsKeepsTwoConnectionsAndNeedsNoMore() throws SQLException {
        Storage storage = closing(Storages.postgres(pool));
        List<QueueStore> inboxes = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            inboxes.add(locked(storage.inbox("test:" + i)));
            inboxes.add(locked(storage.partitioned("cluster:" + i).home()));
            inboxes.add(locked(storage.partitioned("cluster:" + i).partition(0)));
        }
        awaitBorrowed(2);

        borrow(8);

        assertUsable(storage);
        inboxes.forEach(QueueStore::probe);
    }

    @Test
    void aSmallPoolLendsOneConnection() throws SQLException {
        pool.setMaximumPoolSize(2);
        Storage storage = closing(Storages.postgres(new LazyConnectionDataSourceProxy(pool)));
        QueueStore inbox = locked(storage.inbox("test:1"));
        assertUsable(storage);

        borrow(1);

        assertUsable(storage);
        inbox.probe();
        assertThat(pool.getHikariPoolMXBean().getThreadsAwaitingConnection()).isZero();
    }

    @Test
    void valuesWorkWhenTheApplicationTakesTheConnectionThatTheyHaveLost() throws SQLException {
        Storage storage = closing(Storages.postgres(pool));
        locked(storage.inbox("test:1"));
        awaitBorrowed(2);
        Waits.until(() -> {
            storage.values("test:1").get("shop", "key");
            return outside.queryForList(
                                    "SELECT pg_terminate_backend(pid, 60000)" + SESSIONS
                                            + " AND query LIKE 'SELECT content%' AND pid NOT IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory')")
                            .size()
                    == 1;
        });
        assertThatThrownBy(() -> assertUsable(storage)).isInstanceOf(StorageException.class);

        borrow(9);

        assertUsable(storage);
    }

    @Test
    void withNoConnectionAtAllACallerIsRefusedBeforeThePoolGivesUp() throws SQLException {
        Storage storage = closing(Storages.postgres(pool));
        borrow(9);
        Connection callers = pool.getConnection();

        assertThatThrownBy(() -> assertUsable(storage))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("Got no connection");

        callers.close();
        Waits.eventually(() -> assertThatCode(() -> assertUsable(storage)).doesNotThrowAnyException());
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "aware", "lazy", "wrapped"})
    void aRollbackOfTheApplicationStaysOneAndLeavesTheStoresWrite(String kind) {
        DataSource managed =
                kind.equals("lazy") || kind.equals("wrapped") ? new LazyConnectionDataSourceProxy(pool) : pool;
        DataSource bean = switch (kind) {
            case "aware" -> new TransactionAwareDataSourceProxy(managed);
            case "wrapped" -> new DelegatingDataSource(new TransactionAwareDataSourceProxy(managed));
            default -> managed;
        };
        Storage storage = closing(Storages.postgres(bean));
        var application = new JdbcTemplate(managed);
        application.execute("CREATE TABLE orders (id INTEGER)");

        new TransactionTemplate(new DataSourceTransactionManager(managed)).executeWithoutResult(transaction -> {
            application.update("INSERT INTO orders VALUES (1)");
            assertUsable(storage);
            application.update("INSERT INTO orders VALUES (2)");
            transaction.setRollbackOnly();
        });

        assertThat(outside.queryForList("SELECT id FROM orders")).isEmpty();
        assertThat(storage.values("test:1").get("shop", "key")).isEqualTo("value");
    }

    @Test
    void connectionsGoBackAsTheyCame() throws SQLException {
        outside.execute("CREATE SCHEMA shop");
        pool.setSchema("shop");
        pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
        try (Storage storage = Storages.postgres(pool, new DatabaseOptions().schema("bot"));
                QueueStore inbox = storage.inbox("test:1")) {
            inbox.tryLock();
            assertUsable(storage);
        }
        awaitBorrowed(0);

        for (int i = 0; i < 10; i++) {
            Connection connection = closing(pool.getConnection());
            assertThat(connection.getSchema()).isEqualTo("shop");
            assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_SERIALIZABLE);
            assertThat(connection.getNetworkTimeout()).isZero();
        }
    }

    @Test
    void afterAFailoverTheReadOnlyConnectionsLeaveThePool() {
        try (Postgres server = Postgres.launch();
                var ownPool = new HikariDataSource()) {
            String database = server.newDatabase();
            ownPool.setJdbcUrl(database);
            try (Storage storage = Storages.postgres(ownPool);
                    QueueStore inbox = storage.inbox("test:1")) {
                inbox.tryLock();
                Waits.until(() -> ownPool.getHikariPoolMXBean().getTotalConnections() == 10);
                // Sessions that exist turn read-only, as on a demoted primary, and new ones can write.
                var admin = new JdbcTemplate(Postgres.dataSource(database));
                admin.execute("ALTER ROLE test SET default_transaction_read_only = off");
                admin.execute("ALTER SYSTEM SET default_transaction_read_only = on");
                admin.execute("SELECT pg_reload_conf()");
                Waits.eventually(() -> assertThatThrownBy(inbox::probe)
                        .isInstanceOf(StorageException.class)
                        .hasMessageContaining("read-only"));

                inbox.probe();

                Waits.eventually(
                        () -> assertThatCode(() -> assertUsable(storage)).doesNotThrowAnyException());
            }
        }
    }
}
