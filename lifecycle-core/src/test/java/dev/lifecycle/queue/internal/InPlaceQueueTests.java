package dev.lifecycle.queue.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.database.DatabaseOptions;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.database.internal.PostgresDatabase;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.internal.store.JdbcQueueStorage;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StagingChange.Priority;
import dev.lifecycle.queue.spi.StagingChange.Put;
import dev.lifecycle.queue.spi.StoredEntry;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A queue on PostgreSQL whose entries run from their staged rows. */
class InPlaceQueueTests {

    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    private final DataSource postgres = Postgres.dataSource(Postgres.shared().newDatabase());
    private final List<AutoCloseable> opened = new ArrayList<>();
    private final QueueStorage writer = process();

    private QueueStorage process() {
        var storage = new JdbcQueueStorage(new PostgresDatabase(postgres, new DatabaseOptions()));
        opened.add(storage::close);
        return storage;
    }

    private QueueStore holder() {
        QueueStore store = process().queueRunInPlace("q");
        opened.add(0, store);
        Waits.until(store::tryLock);
        return store;
    }

    private void stage(String... ids) {
        writer.stage(Stream.of(ids)
                .map(id -> new Put("q", id, "lane", new byte[] {1}, Priority.NORMAL))
                .toList());
    }

    private static List<StoredEntry> admit(QueueStore store, int limit) {
        return store.admit(Priority.NORMAL, NOW, limit);
    }

    private static Stream<String> described(List<StoredEntry> entries) {
        return entries.stream().map(entry -> entry.id() + (entry.attempts() > 0 ? " again" : ""));
    }

    private void cutConnections() throws SQLException {
        try (Connection connection = postgres.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("SELECT pg_terminate_backend(pid, 10000) FROM pg_locks WHERE locktype = 'advisory'"
                    + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())");
        }
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @Test
    void afterACrashWhatMayHaveStartedSaysSoEvenIfTheNextHolderStopsBeforeItGetsThere() {
        stage("a", "b", "c");
        QueueStore crashing = holder();
        assertThat(described(admit(crashing, 10))).containsExactly("a", "b", "c");
        crashing.close();

        QueueStore brief = holder();
        assertThat(described(admit(brief, 1))).containsExactly("a again");
        brief.release(List.of());
        brief.close();

        QueueStore last = holder();
        stage("d");
        assertThat(described(admit(last, 10))).containsExactly("b again", "c again", "d");
    }

    @Test
    void afterACleanStopOnlyWhatWasInterruptedIsARepeat() {
        stage("a", "b", "c");
        QueueStore stopping = holder();
        stopping.release(List.of(admit(stopping, 2).get(0).position()));
        stopping.close();

        QueueStore next = holder();
        assertThat(described(next.read(0, 10))).containsExactly("a again", "b");
        assertThat(described(admit(next, 10))).containsExactly("c");
    }

    @Test
    void aHolderThatComesBackPutsNothingBeforeWhatAnotherHasTakenMeanwhile() throws SQLException {
        stage("a", "b", "c");
        QueueStore first = holder();
        admit(first, 10);
        cutConnections();
        assertThatThrownBy(first::probe).isInstanceOf(StorageException.class);

        QueueStore second = holder();
        admit(second, 1);
        second.close();

        Waits.until(first::tryLock);
        admit(first, 10);
        assertThat(first.read(0, 10)).map(StoredEntry::id).containsExactly("a", "b", "c");
    }

    @Test
    void aBrokenConnectionNeitherLosesNorRepeatsAnEntry() throws SQLException {
        stage("a", "b");
        QueueStore store = holder();
        List<StoredEntry> admitted = admit(store, 10);
        cutConnections();
        assertThatThrownBy(store::probe).isInstanceOf(StorageException.class);

        assertThat(admit(store, 10)).isEmpty();
        QueueChanges changes = QueueChanges.none();
        changes.finished().add(admitted.get(0).position());
        store.write(changes);

        assertThat(store.read(0, 10))
                .map(StoredEntry::position)
                .containsExactly(admitted.get(1).position());
        assertThat(store.size()).isOne();
    }

    @Test
    void aRecountSeesWhatAnotherProcessHasDiscarded() {
        stage("a", "b");
        QueueStore store = holder();
        admit(store, 10);
        assertThat(writer.discardUnfinished("q", payload -> true)).isEqualTo(2);

        store.recount();

        assertThat(store.size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void anyHistoryGivesEachEntryInOrderUntilItIsFinished(int seed) {
        var random = new Random(seed);
        Deque<String> staged = new ArrayDeque<>();
        List<StoredEntry> unfinished = new ArrayList<>();
        Set<String> failed = new HashSet<>();
        QueueStore store = holder();
        for (int step = 0; step < 150; step++) {
            String prefix = step + "/";
            switch (random.nextInt(7)) {
                case 0, 1 -> {
                    List<String> ids = IntStream.rangeClosed(0, random.nextInt(4))
                            .mapToObj(serial -> prefix + serial)
                            .toList();
                    stage(ids.toArray(String[]::new));
                    staged.addAll(ids);
                }
                case 2, 3 -> {
                    int limit = 1 + random.nextInt(5);
                    List<String> next = Stream.generate(staged::poll)
                            .limit(Math.min(limit, staged.size()))
                            .toList();
                    List<StoredEntry> admitted = admit(store, limit);
                    assertThat(admitted).map(StoredEntry::id).isEqualTo(next);
                    unfinished.addAll(admitted);
                }
                case 4, 5 -> {
                    QueueChanges changes = QueueChanges.none();
                    while (!unfinished.isEmpty() && random.nextInt(4) > 0) {
                        StoredEntry entry = unfinished.remove(random.nextInt(unfinished.size()));
                        changes.finished().add(entry.position());
                        if (random.nextInt(8) == 0) {
                            changes.failed()
                                    .put(entry.position(), new FailedEntry(entry.id(), NOW, "type", "", null, null));
                            failed.add(entry.id());
                        }
                    }
                    store.write(changes);
                }
                default ->
                    assertThat(store.read(0, 1000))
                            .map(entry -> entry.position() + entry.id())
                            .isEqualTo(unfinished.stream()
                                    .map(entry -> entry.position() + entry.id())
                                    .toList());
            }
            assertThat(store.size()).isEqualTo(unfinished.size());
            assertThat(store.stagedDue().normalMillis()).isEqualTo(staged.isEmpty() ? Long.MAX_VALUE : 0);
            assertThat(writer.backlog("q", NOW).due()).isEqualTo(staged.size() + unfinished.size());
        }
        assertThat(store.failed(1000)).map(FailedEntry::id).hasSameElementsAs(failed);
    }
}
