package dev.lifecycle.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.store.PartitionedStore;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.database.DatabaseOptions;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.database.WriteRejectedException;
import dev.lifecycle.queue.spi.LockLostException;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresTests {

    private static final QueueChanges ONE_UPDATE = new QueueChanges(
            List.of(new StoredEntry(0, "1", "a", new byte[1], 0, 1)), Map.of(), Map.of(), Map.of(), List.of());

    private final String url = Postgres.shared().newDatabase();
    private final DataSource dataSource = Postgres.dataSource(url);

    @AutoClose
    private final Storage storage = Storages.postgres(dataSource);

    private void execute(String sql) {
        Jdbc.execute(url, sql);
    }

    private void cutOtherConnections() {
        execute("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity"
                + " WHERE datname = current_database() AND pid <> pg_backend_pid()");
    }

    @Test
    void aHolderThatReconnectsGoesOnUnlessAnotherCameInBetween() {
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
                            try (Storage process =
                                            Storages.postgres(dataSource, new DatabaseOptions().schema("My bot"));
                                    QueueStore inbox = process.inbox("test:" + i)) {
                                return inbox.tryLock();
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();

        assertThat(starts).allMatch(CompletableFuture::join);
        assertThat(Jdbc.number(url, "SELECT count(*) FROM \"My bot\".lifecycle_account"))
                .isEqualTo(4);
        assertThat(Jdbc.number(url, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"))
                .isZero();
    }

    @Test
    void aBurstAfterAQuietTimeIsReadAndDeletedWithoutScanningTheInbox() {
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

        // A session reports its statistics when it ends.
        storage.close();
        String statistics = " FROM pg_stat_user_tables WHERE relname = 'lifecycle_inbox'";
        Waits.until(() -> Jdbc.number(url, "SELECT n_tup_del" + statistics) == quiet + 1);
        assertThat(Jdbc.number(url, "SELECT seq_tup_read + idx_tup_fetch" + statistics))
                .as("rows visited")
                .isLessThan(burst);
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
    void aNewerSchemaIsRefused() {
        execute("CREATE TABLE lifecycle_schema AS SELECT 99 AS version");

        try (QueueStore inbox = storage.inbox("test:1")) {
            assertThatThrownBy(inbox::tryLock)
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("version 99");
            assertThatThrownBy(inbox::tryLock).isInstanceOf(SetupException.class);
        }
    }

    @Test
    void aLoginThatCanNeverWorkIsRefusedWithItsCause() {
        for (String wrong : List.of(url.replace("user=test", "user=missing"), url.replace("?", "missing?"))) {
            try (Storage refused = Storages.postgres(Postgres.dataSource(wrong));
                    QueueStore inbox = refused.inbox("test:1")) {
                assertThatThrownBy(inbox::tryLock)
                        .isInstanceOf(SetupException.class)
                        .hasMessageContaining("missing\" does not exist");
            }
        }
    }

    @Test
    void aValueThatTheServerRefusesCostsNeitherTheConnectionNorTheLock() {
        try (QueueStore inbox = storage.inbox("test:1");
                Storage otherProcess = Storages.postgres(dataSource);
                QueueStore rival = otherProcess.inbox("test:1")) {
            inbox.tryLock();
            execute("ALTER TABLE lifecycle_inbox ADD CHECK (update_id <> 'bad')");
            QueueChanges batch = Changes.arrival("good");
            batch.arrived().addAll(Changes.arrival("bad").arrived());

            assertThatThrownBy(() -> inbox.write(batch))
                    .isInstanceOf(WriteRejectedException.class)
                    .hasMessageContaining("check constraint");

            assertThat(rival.tryLock()).isFalse();
            assertThat(inbox.write(Changes.arrival("good"))).hasSize(1);
            assertThat(inbox.read(0, 10)).extracting(StoredEntry::id).containsExactly("good");
            assertThat(inbox.size()).isOne();
        }
    }

    @Test
    void aCutConnectionIsAnOutageForEveryAccountOnIt() {
        try (QueueStore first = storage.inbox("test:1");
                QueueStore second = storage.inbox("test:2");
                Storage otherProcess = Storages.postgres(dataSource);
                QueueStore rival = otherProcess.inbox("test:2")) {
            first.tryLock();
            second.tryLock();
            cutOtherConnections();
            assertThatThrownBy(first::probe).isInstanceOf(StorageException.class);
            first.probe();
            assertThat(rival.tryLock()).isTrue();

            assertThatThrownBy(() -> second.write(ONE_UPDATE)).isInstanceOf(StorageException.class);
            assertThatThrownBy(() -> second.write(ONE_UPDATE)).isInstanceOf(LockLostException.class);
            assertThat(rival.read(0, 1)).isEmpty();
        }
    }

    @Test
    void partitionsTakeTurnsWithASessionAndKeepOutAProcessThatRunsAlone() {
        PartitionedStore node = storage.partitioned("test:1");
        try (QueueStore alone = storage.inbox("test:1")) {
            try (QueueStore home = node.home();
                    QueueStore first = node.partition(0);
                    QueueStore second = node.partition(1)) {
                assertThat(List.of(home, first, second)).allMatch(QueueStore::tryLock);
                assertThat(node.isShared()).isTrue();
                assertThat(alone.tryLock()).isFalse();

                StoredEntry entry = first.write(Changes.arrival("1")).get(0);
                assertThat(first.tryLockSession(entry.position(), "user 😀\0")).isTrue();
                assertThat(second.tryLockSession(7, "user 😀\0")).isFalse();
                first.write(Changes.finish(entry));
                assertThat(second.tryLockSession(7, "user 😀\0")).isTrue();
            }
            assertThat(node.isShared()).isFalse();
            assertThat(Jdbc.number(
                            url,
                            "SELECT count(*) FROM pg_locks JOIN pg_database ON database = oid"
                                    + " WHERE locktype = 'advisory' AND datname = current_database()"))
                    .isZero();
            assertThat(alone.tryLock()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"WIN1252", "SQL_ASCII", "LATIN1", "KOI8R", "EUC_JP"})
    void keepsAnyTextWhateverTheDatabasesEncoding(String encoding) {
        try (Storage encoded =
                Storages.postgres(Postgres.dataSource(Postgres.shared().newDatabase(encoding)))) {
            AnyText.assertKeptBy(encoded);
        }
    }
}
