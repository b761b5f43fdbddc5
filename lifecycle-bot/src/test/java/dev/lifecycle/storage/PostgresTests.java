package dev.lifecycle.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.spi.LockLostException;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class PostgresTests {

    private static final QueueChanges ONE_UPDATE = new QueueChanges(
            List.of(new StoredEntry(0, "1", "a", new byte[1], 0, 1)), Map.of(), Map.of(), Map.of(), List.of());

    private final DataSource dataSource = Postgres.dataSource(Postgres.shared().newDatabase());
    private final Storage storage = Storages.postgres(dataSource);

    private void execute(String sql) throws SQLException {
        try (Connection connection = dataSource.getConnection()) {
            Sql.execute(connection, sql);
        }
    }

    private void cutOtherConnections() throws SQLException {
        execute("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity"
                + " WHERE datname = current_database() AND pid <> pg_backend_pid()");
    }

    @Test
    void aHolderThatReconnectsGoesOnUnlessAnotherCameInBetween() throws SQLException {
        try (QueueStore inbox = storage.inbox("test:1")) {
            inbox.tryLock();
            cutOtherConnections();
            assertThatThrownBy(() -> inbox.write(ONE_UPDATE)).isInstanceOf(StorageException.class);
            assertThat(inbox.write(ONE_UPDATE)).hasSize(1);

            cutOtherConnections();
            assertThatThrownBy(inbox::probe).isInstanceOf(StorageException.class);
            try (QueueStore other = storage.inbox("test:1")) {
                assertThat(other.tryLock()).isTrue();
                assertThatThrownBy(inbox::probe).isInstanceOf(LockLostException.class);
            }
            assertThatThrownBy(inbox::probe).isInstanceOf(LockLostException.class);
            assertThat(inbox.tryLock()).isTrue();
        }
    }

    @Test
    void processesThatStartTogetherCreateTheSchemaOnce() {
        List<CompletableFuture<Boolean>> starts = IntStream.range(0, 4)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> {
                            try (QueueStore inbox =
                                    Storages.postgres(dataSource).inbox("test:" + i)) {
                                return inbox.tryLock();
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();

        assertThat(starts).allMatch(CompletableFuture::join);
    }

    @Test
    void aBurstAfterAQuietTimeIsReadAndDeletedWithoutScanningTheInbox() throws SQLException {
        int quiet = 20;
        int burst = 5000;
        try (QueueStore inbox = storage.inbox("test:1")) {
            inbox.tryLock();
            // As autovacuum finds an inbox that keeps up.
            execute("VACUUM ANALYZE lifecycle_inbox");
            for (int id = 0; id < quiet; id++) {
                inbox.write(arrivals(id, 1));
                finishFirst(inbox);
            }
            inbox.write(arrivals(quiet, burst));
            finishFirst(inbox);
        }

        try (Connection connection = dataSource.getConnection()) {
            String statistics = " FROM pg_stat_user_tables WHERE relname = 'lifecycle_inbox'";
            Waits.until(() -> Sql.number(connection, "SELECT n_tup_del" + statistics) == quiet + 1);
            assertThat(Sql.number(connection, "SELECT seq_tup_read + idx_tup_fetch" + statistics))
                    .as("rows visited")
                    .isLessThan(burst);
        }
    }

    private static QueueChanges arrivals(int firstId, int count) {
        QueueChanges changes = QueueChanges.none();
        for (int id = firstId; id < firstId + count; id++) {
            changes.arrived().add(new StoredEntry(0, Integer.toString(id), "chat" + id, new byte[300], 0, 1));
        }
        return changes;
    }

    private static void finishFirst(QueueStore inbox) {
        StoredEntry first = inbox.read(0, 1).get(0);
        assertThat(inbox.readLane(first.lane(), 0, Long.MAX_VALUE, 1)).hasSize(1);
        QueueChanges changes = QueueChanges.none();
        changes.finished().add(first.position());
        inbox.write(changes);
    }

    @Test
    void aNewerSchemaIsRefused() throws SQLException {
        execute("CREATE TABLE lifecycle_schema AS SELECT 99 AS version");

        try (QueueStore inbox = storage.inbox("test:1")) {
            assertThatThrownBy(inbox::tryLock)
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("version 99");
            assertThatThrownBy(inbox::tryLock).isInstanceOf(SetupException.class);
        }
    }
}
