package dev.lifecycle.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.database.WriteRejectedException;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.FinishEffect;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import dev.lifecycle.testing.Postgres;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every backend promises. */
class StorageContractTests {

    @Nested
    class Sqlite extends Contract {
        @TempDir
        Path directory;

        @Override
        Storage open() {
            return Storages.sqlite(directory);
        }
    }

    @Nested
    class PostgreSql extends Contract {
        @Override
        Storage open() {
            return Storages.postgres(
                    Postgres.dataSource(Postgres.shared().newDatabase() + "&reWriteBatchedInserts=true"));
        }
    }

    @Nested
    class Memory extends Contract {
        @Override
        Storage open() {
            return Storages.memory();
        }
    }

    abstract static class Contract {

        private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

        private final Deque<AutoCloseable> opened = new ArrayDeque<>();
        private Storage storage;
        private QueueStore inbox;

        abstract Storage open();

        @BeforeEach
        void lock() {
            storage = open();
            opened.push(storage);
            inbox = locked("test:1");
        }

        @AfterEach
        void close() throws Exception {
            for (AutoCloseable each : opened) {
                each.close();
            }
        }

        private QueueStore handle(String account) {
            QueueStore handle = storage.inbox(account);
            opened.push(handle);
            return handle;
        }

        private QueueStore locked(String account) {
            QueueStore handle = handle(account);
            assertThat(handle.tryLock()).isTrue();
            return handle;
        }

        /** An id's first letter is its lane; an id that starts with a dash has none. */
        private static List<StoredEntry> add(QueueStore store, String... ids) {
            List<StoredEntry> arrived = Stream.of(ids)
                    .map(id -> new StoredEntry(
                            0,
                            id,
                            id.startsWith("-") ? null : id.substring(0, 1),
                            new byte[] {0, -1, (byte) id.length()},
                            0,
                            NOW.toEpochMilli()))
                    .toList();
            return store.write(new QueueChanges(arrived, Map.of(), Map.of(), Map.of(), List.of()));
        }

        private void finish(List<StoredEntry> rows, boolean failed) {
            Map<Long, FailedEntry> failures = new HashMap<>();
            for (StoredEntry row : failed ? rows : List.<StoredEntry>of()) {
                failures.put(
                        row.position(),
                        new FailedEntry(
                                row.id(), NOW.plusMillis(failures.size()), "Type", "why", row.lane(), "handler"));
            }
            inbox.write(new QueueChanges(
                    List.of(),
                    Map.of(),
                    failures,
                    Map.of(),
                    rows.stream().map(StoredEntry::position).toList()));
        }

        @Test
        void anEntryThatArrivesAsAPossibleRepeatIsStoredAsOne() {
            QueueChanges changes = QueueChanges.none();
            changes.arrived().add(new StoredEntry(0, "a1", "a", new byte[1], 1, NOW.toEpochMilli()));

            assertThat(inbox.write(changes)).extracting(StoredEntry::attempts).containsExactly(1);
            assertThat(inbox.read(0, 10)).extracting(StoredEntry::attempts).containsExactly(1);
        }

        private static String[] ids(int count) {
            return IntStream.range(0, count).mapToObj(i -> "a" + i).toArray(String[]::new);
        }

        @Test
        void keepsUpdatesWholeAndInOrder() {
            List<StoredEntry> stored = add(inbox, "b1", "a1", "-x", "b2", "b3");

            assertThat(inbox.read(0, 10)).usingRecursiveComparison().isEqualTo(stored);
            assertThat(inbox.read(stored.get(1).position(), 2))
                    .extracting(StoredEntry::id)
                    .containsExactly("-x", "b2");
            assertThat(inbox.readLane(
                            "b", stored.get(0).position(), stored.get(3).position(), 9))
                    .extracting(StoredEntry::id)
                    .containsExactly("b2");
            assertThat(inbox.readLane("b", 0, Long.MAX_VALUE, 2))
                    .extracting(StoredEntry::id)
                    .containsExactly("b1", "b2");
            assertThat(inbox.size()).isEqualTo(5);
        }

        @Test
        void dropsIdsThatItHasSeenUntilTheyArePruned() {
            finish(add(inbox, ids(250)), false);
            assertThat(inbox.size()).isZero();
            inbox.prune(NOW.plus(Duration.ofHours(24)));
            assertThat(add(inbox, ids(251))).extracting(StoredEntry::id).containsExactly("a250");

            inbox.prune(NOW.plus(Duration.ofHours(26)));

            assertThat(add(inbox, "a0")).hasSize(1);
        }

        @Test
        void keepsAccountsApart() {
            add(inbox, "a1");
            QueueStore other = locked("test:2");

            assertThat(other.read(0, 10)).isEmpty();
            assertThat(add(other, "a1")).hasSize(1);
        }

        @Test
        void letsOneHolderInAtATimeAndNeverReusesAPosition() {
            List<StoredEntry> first = add(inbox, "a1");
            finish(first, false);
            QueueStore next = handle("test:1");
            assertThat(next.tryLock()).isFalse();

            inbox.close();

            assertThat(next.tryLock()).isTrue();
            assertThat(add(next, "a2").get(0).position())
                    .isGreaterThan(first.get(0).position());
        }

        @Test
        void afterACrashEveryUpdateMayHaveStarted() {
            long running = add(inbox, "a1", "a2").get(0).position();
            inbox.write(new QueueChanges(List.of(), Map.of(running, 3), Map.of(), Map.of(), List.of()));
            inbox.close();

            assertThat(locked("test:1").read(0, 10))
                    .extracting(StoredEntry::attempts)
                    .containsExactly(3, 1);
        }

        @Test
        void afterACleanStopOnlyInterruptedUpdatesMayHaveStarted() {
            List<StoredEntry> rows = add(inbox, "a1", "b1", "c1");
            inbox.write(new QueueChanges(List.of(), Map.of(rows.get(2).position(), 3), Map.of(), Map.of(), List.of()));
            inbox.release(List.of(rows.get(0).position()));
            inbox.close();

            QueueStore next = locked("test:1");

            assertThat(next.size()).isEqualTo(3);
            assertThat(next.read(0, 10)).extracting(StoredEntry::attempts).containsExactly(1, 0, 1);
        }

        @Test
        void replaysAFailedUpdateAtTheEndOfItsLane() {
            List<StoredEntry> failed = add(inbox, "a1", "a2").subList(0, 1);
            finish(failed, true);
            finish(failed, true);
            assertThat(inbox.failed(10)).containsExactly(new FailedEntry("a1", NOW, "Type", "why", "a", "handler"));

            assertThat(List.of(inbox.replay("a1", NOW.plusSeconds(5)), inbox.replay("a1", NOW.plusSeconds(5))))
                    .containsExactly(true, false);

            List<StoredEntry> lane = inbox.readLane("a", 0, Long.MAX_VALUE, 10);
            assertThat(lane).extracting(StoredEntry::id).containsExactly("a2", "a1");
            assertThat(lane.get(1).payload()).isEqualTo(failed.get(0).payload());
            assertThat(lane.get(1).receivedAtMillis())
                    .isEqualTo(NOW.plusSeconds(5).toEpochMilli());
            assertThat(inbox.size()).isEqualTo(2);
            assertThat(inbox.failed(10)).isEmpty();
        }

        @Test
        void keepsFailedUpdatesOfAnyNumberAndAgeUnlessOnTheHeap() {
            int count = QueueStore.FAILED_LIMIT + 2;
            finish(add(inbox, ids(count)), true);

            inbox.prune(NOW.plus(Duration.ofDays(6)));
            assertThat(inbox.failed(Integer.MAX_VALUE)).hasSize(storage.isDurable() ? count : QueueStore.FAILED_LIMIT);

            inbox.prune(NOW.plus(Duration.ofDays(400)));
            assertThat(inbox.failed(Integer.MAX_VALUE)).hasSize(storage.isDurable() ? count : 0);
        }

        @Test
        void keepsWhereAnUpdateFailedForAsLongAsItCanBeReplayed() {
            long position = add(inbox, "a1").get(0).position();
            var point = new SessionChange(
                    "failed a1", new Session("scene", "step", "1 true", NOW.plus(Duration.ofDays(8))));
            var failure = new FailedEntry("a1", NOW, "Type", "why", "a", null);
            inbox.write(new QueueChanges(
                    List.of(),
                    Map.of(),
                    Map.of(position, failure),
                    Map.of(position, List.of(point)),
                    List.of(position)));
            ValueStore values = storage.values("test:1");
            int kept = storage.isDurable() ? 1 : 0;

            inbox.prune(NOW.plus(Duration.ofDays(30)));
            inbox.replay("a1", NOW);
            inbox.prune(NOW.plus(Duration.ofDays(60)));
            assertThat(values.sessions(List.of(point.key()))).hasSize(kept);

            finish(inbox.read(0, 1), false);
            inbox.prune(NOW.plus(Duration.ofDays(90)));
            assertThat(values.sessions(List.of(point.key()))).isEmpty();
        }

        @Test
        void changesASessionOnlyTogetherWithItsUpdateAndPrunesItWhenExpired() {
            List<StoredEntry> rows = add(inbox, "a1", "a2");
            var first = new Session("scene", "first", "{}", NOW);
            var second = new Session("scene", "second", "{}", NOW);
            BiConsumer<Integer, List<SessionChange>> finishWith = (index, changes) -> {
                long position = rows.get(index).position();
                inbox.write(new QueueChanges(
                        List.of(), Map.of(), Map.of(), Map.of(position, List.copyOf(changes)), List.of(position)));
            };

            finishWith.accept(0, List.of(new SessionChange("kept", first), new SessionChange("ended", first)));
            finishWith.accept(1, List.of(new SessionChange("kept", second), new SessionChange("ended", null)));
            finishWith.accept(0, List.of(new SessionChange("kept", null), new SessionChange("ended", first)));

            assertThat(storage.values("test:1").sessions(List.of("kept", "ended")))
                    .containsExactly(Map.entry("kept", second));
            assertThat(storage.values("test:2").sessions(List.of("kept"))).isEmpty();
            inbox.prune(NOW.plusSeconds(1));
            assertThat(storage.values("test:1").sessions(List.of("kept"))).isEmpty();
        }

        @Test
        void keepsAnyTextAsKeyOrValue() {
            ValueStore values = storage.values("test:1");
            values.set("shop", "a%\0é", "old");
            values.set("shop", "a%\0é", "'; --\0 😀");
            values.set("shop", "ab", "");
            values.set("shop", "gone", "x");
            values.set("shop", "gone", null);
            values.set("other", "a%", "x");
            storage.values("test:2").set("shop", "a%", "x");

            assertThat(values.list("shop", "a%")).containsExactly(Map.entry("a%\0é", "'; --\0 😀"));
            assertThat(values.list("shop", "")).hasSize(2);
            assertThat(values.get("shop", "ab")).isEmpty();
            assertThat(values.get("shop", "gone")).isNull();
        }

        @Test
        void keepsAnyTextInEveryColumn() {
            AnyText.assertKeptBy(storage);
        }

        @Test
        void aRejectedWriteChangesNothingAndTheStoreGoesOn() {
            List<StoredEntry> rows = add(inbox, "a1", "b1");
            var good = new SessionChange("good", new Session("scene", "step", "{}", NOW));
            var bad = new SessionChange("bad", new Session("scene", "step", "{}", Instant.MAX));
            QueueChanges batch = Changes.finish(rows.get(0), good);
            batch.effects().put(rows.get(1).position(), List.of(bad));
            batch.attempts().put(rows.get(1).position(), 2);
            batch.arrived().addAll(Changes.arrival("c1").arrived());

            assertThatThrownBy(() -> inbox.write(batch))
                    .isInstanceOf(WriteRejectedException.class)
                    .hasMessageContaining(Instant.MAX.toString());
            assertThatThrownBy(() -> inbox.write(Changes.finish(rows.get(0), good, new FinishEffect() {})))
                    .isInstanceOf(WriteRejectedException.class)
                    .hasMessageContaining("no writer");
            assertThatThrownBy(() -> inbox.failed(-1))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("-1");

            assertThat(inbox.size()).isEqualTo(2);
            assertThat(inbox.read(0, 10)).usingRecursiveComparison().isEqualTo(rows);
            assertThat(storage.values("test:1").sessions(List.of("good"))).isEmpty();
            assertThat(handle("test:1").tryLock()).isFalse();
            assertThat(add(inbox, "c1")).hasSize(1);
        }

        @Test
        void clearsTheSessionsOfOneAccount() {
            var change = new SessionChange("key", new Session("scene", "step", "{}", NOW));
            for (QueueStore store : List.of(inbox, locked("test:2"))) {
                store.write(Changes.finish(add(store, "a1").get(0), change));
            }

            storage.values("test:1").clearSessions();

            assertThat(storage.values("test:1").sessions(List.of("key"))).isEmpty();
            assertThat(storage.values("test:2").sessions(List.of("key"))).hasSize(1);
        }

        @Test
        void commitsTheInboxWhileManyThreadsWriteValues() {
            ValueStore values = storage.values("test:1");
            var stop = new AtomicBoolean();
            List<CompletableFuture<Integer>> writers = IntStream.range(0, 8)
                    .mapToObj(writer -> CompletableFuture.supplyAsync(
                            () -> {
                                int count = 0;
                                do {
                                    values.set("shop", "key" + writer, Integer.toString(++count));
                                } while (!stop.get());
                                return count;
                            },
                            task -> new Thread(task).start()))
                    .toList();
            try {
                Stream.of(ids(50)).forEach(id -> finish(add(inbox, id), false));
            } finally {
                stop.set(true);
            }

            for (int writer = 0; writer < writers.size(); writer++) {
                String last = writers.get(writer).join().toString();
                assertThat(values.get("shop", "key" + writer)).isEqualTo(last);
            }
            assertThat(inbox.size()).isZero();
        }
    }
}
