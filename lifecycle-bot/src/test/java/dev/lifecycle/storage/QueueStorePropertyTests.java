package dev.lifecycle.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.database.DatabaseOptions;
import dev.lifecycle.database.WriteRejectedException;
import dev.lifecycle.queue.spi.FinishEffect;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import dev.lifecycle.testing.Postgres;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sqlite.SQLiteDataSource;

/** The journal and the runs of remembered ids, against a plain list and a plain set. */
class QueueStorePropertyTests {

    private static final String ACCOUNT = "test:1";
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final List<String> NEAR_NUMBERS = List.of("0%d", "%da", "-%d", "%d0", "+%d", "%d0000000000000000");

    @TempDir
    Path directory;

    private final List<StoredEntry> unfinished = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();
    private long highest = 9_700;
    private long millis = NOW.toEpochMilli();

    @ParameterizedTest
    @CsvSource({"sqlite, 1", "sqlite, 2", "sqlite, 3", "postgres, 4"})
    void holdsExactlyWhatIsNewAndUnfinishedThroughRejectionsAndCrashes(String backend, long seed) {
        var random = new Random(seed);
        try (Storage storage = backend.equals("sqlite")
                ? Storages.sqlite(directory)
                : Storages.postgres(Postgres.dataSource(Postgres.shared().newDatabase()))) {
            for (int life = 0; life < 5; life++) {
                // Closing with no release is what a crash leaves.
                try (QueueStore inbox = storage.inbox(ACCOUNT)) {
                    assertThat(inbox.tryLock()).isTrue();
                    assertHoldsTheUnfinished(inbox);
                    for (int step = 0; step < 40; step++) {
                        step(inbox, random);
                        assertThat(inbox.size()).isEqualTo(unfinished.size());
                        assertThat(storage.queues().backlog(ACCOUNT, NOW).due()).isEqualTo(unfinished.size());
                    }
                }
            }
        }
    }

    private void step(QueueStore inbox, Random random) {
        int kind = random.nextInt(40);
        if (kind == 0) {
            assertHoldsTheUnfinished(inbox);
        } else if (kind == 1) {
            inbox.prune(NOW);
        } else if (kind < 4 && !unfinished.isEmpty()) {
            QueueChanges refused = Changes.finish(unfinished.get(0), new FinishEffect() {});
            refused.arrived().add(entry(Long.toString(highest + 1), 1));
            assertThatThrownBy(() -> inbox.write(refused)).isInstanceOf(WriteRejectedException.class);
        } else {
            commit(inbox, random);
        }
    }

    private void commit(QueueStore inbox, Random random) {
        millis += random.nextInt(10_000);
        QueueChanges changes = QueueChanges.none();
        int percent = random.nextInt(120);
        unfinished.removeIf(
                entry -> random.nextInt(100) < percent && changes.finished().add(entry.position()));
        for (int left = random.nextInt(random.nextInt(8) == 0 ? 250 : 10); left > 0; left--) {
            changes.arrived().add(entry(nextId(random), random.nextInt(500) == 0 ? 1 << 20 : 3));
        }
        List<String> fresh = changes.arrived().stream()
                .map(StoredEntry::id)
                .filter(seen::add)
                .toList();

        List<StoredEntry> stored = inbox.write(changes);

        assertThat(stored).extracting(StoredEntry::id).isEqualTo(fresh);
        unfinished.addAll(stored);
    }

    /** Mostly the next number; else one after a gap, an earlier one, or a text that sorts among them. */
    private String nextId(Random random) {
        return switch (random.nextInt(12)) {
            case 0 -> Long.toString(highest += 1 + random.nextInt(3));
            case 1, 2 -> Long.toString(highest - random.nextInt(random.nextBoolean() ? 20 : 1500));
            case 3 ->
                NEAR_NUMBERS.get(random.nextInt(NEAR_NUMBERS.size())).formatted(highest / (1 + random.nextInt(10)));
            default -> Long.toString(++highest);
        };
    }

    private StoredEntry entry(String id, int bytes) {
        return new StoredEntry(
                0, id, id.endsWith("7") ? null : "chat \uD83D" + id.length(), new byte[bytes], 1, millis);
    }

    private void assertHoldsTheUnfinished(QueueStore inbox) {
        assertThat(inbox.read(0, 10_000).stream().map(QueueStorePropertyTests::describe))
                .isEqualTo(unfinished.stream()
                        .map(QueueStorePropertyTests::describe)
                        .toList());
    }

    private static String describe(StoredEntry entry) {
        return "%d %s %s %d %d"
                .formatted(
                        entry.position(), entry.id(), entry.lane(), entry.payload().length, entry.receivedAtMillis());
    }

    @Test
    void consecutiveIdsShareARowThatExpiresAndFinishedEntriesLeaveNone() {
        String url = "jdbc:sqlite:" + directory.resolve("lifecycle.db");
        try (Storage storage = Storages.sqlite(directory);
                QueueStore inbox = storage.inbox(ACCOUNT)) {
            inbox.tryLock();
            LongStream.range(5000, 5100).forEach(id -> {
                QueueChanges changes = QueueChanges.none();
                // In swapped pairs, as a webhook's connections bring them.
                changes.arrived().add(entry(Long.toString(id ^ 1), 1));
                inbox.write(Changes.finish(inbox.write(changes).get(0)));
            });

            assertThat(Jdbc.number(url, "SELECT count(*) FROM lifecycle_seen")).isOne();
            assertThat(Jdbc.number(url, "SELECT count(*) FROM lifecycle_journal"))
                    .isZero();
            inbox.prune(NOW.plus(QueueStore.ID_RETENTION).plusSeconds(1));
            assertThat(inbox.write(Changes.arrival("5050"))).hasSize(1);
        }
    }

    @Test
    void aQueueThatWasMadeBeforeTheChoiceOfSqliteTakesOverTheJournal() {
        var notPostgres = new SQLiteDataSource();
        notPostgres.setUrl("jdbc:sqlite::memory:");
        try (Storage undecided = Storages.automatic(directory, notPostgres, new DatabaseOptions(), () -> {});
                QueueStore standingBy = undecided.inbox(ACCOUNT)) {
            try (Storage storage = Storages.sqlite(directory);
                    QueueStore crashing = storage.inbox(ACCOUNT)) {
                crashing.tryLock();
                crashing.write(Changes.arrival("accepted"));
            }

            assertThat(standingBy.tryLock()).isTrue();
            assertThat(standingBy.read(0, 10)).extracting(StoredEntry::id).containsExactly("accepted");
        }
    }

    @Test
    void anEntryThatNeverEndsDoesNotMakeTheJournalGrow() {
        try (Storage storage = Storages.sqlite(directory);
                QueueStore inbox = storage.inbox(ACCOUNT)) {
            inbox.tryLock();
            inbox.write(Changes.arrival("stuck"));
            for (int id = 0; id < 10; id++) {
                QueueChanges changes = QueueChanges.none();
                changes.arrived().add(entry("large " + id, 1 << 20));
                inbox.write(Changes.finish(inbox.write(changes).get(0)));
            }

            String url = "jdbc:sqlite:" + directory.resolve("lifecycle.db");
            assertThat(Jdbc.number(url, "SELECT count(*) FROM lifecycle_journal"))
                    .isZero();
            assertThat(inbox.read(0, 10)).extracting(StoredEntry::id).containsExactly("stuck");
        }
    }
}
