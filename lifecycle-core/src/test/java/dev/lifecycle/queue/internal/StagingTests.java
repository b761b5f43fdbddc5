package dev.lifecycle.queue.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.database.DatabaseOptions;
import dev.lifecycle.database.internal.CircuitBreaker;
import dev.lifecycle.database.internal.PostgresDatabase;
import dev.lifecycle.database.internal.SqliteDatabase;
import dev.lifecycle.internal.Threads;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.internal.store.JdbcQueueStorage;
import dev.lifecycle.queue.internal.store.MemoryQueueStorage;
import dev.lifecycle.queue.spi.CallerTransaction;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StagingChange.Priority;
import dev.lifecycle.queue.spi.StagingChange.Put;
import dev.lifecycle.queue.spi.StoredEntry;
import dev.lifecycle.queue.spi.UndeliverableException;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Staged entries on their way through a real queue, on each backend. */
class StagingTests {

    @TempDir
    Path directory;

    private final AdjustableClock clock = new AdjustableClock();
    private final LifecycleBus bus = LifecycleBus.builder().clock(clock).build();
    private final QueueThreads threads = new QueueThreads(4, Threads::named, clock);
    private final List<String> ran = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> release = new CompletableFuture<>();
    private CallerTransaction transaction;
    private final DatabaseOptions options = new DatabaseOptions();
    private DataSource postgres;
    private QueueStorage storage;
    private StagingWriter writer;
    private DurableQueue<String> queue;

    private void start(String backend, int capacity) {
        if (backend.equals("postgres")) {
            postgres = Postgres.dataSource(Postgres.shared().newDatabase());
        }
        storage = switch (backend) {
            case "postgres" -> new JdbcQueueStorage(new PostgresDatabase(postgres, options.schema("Own")));
            case "sqlite" -> new JdbcQueueStorage(new SqliteDatabase(directory, options));
            default -> new MemoryQueueStorage();
        };
        var breaker = new CircuitBreaker(storage::backend, storage::location, Duration.ofSeconds(1), bus);
        writer = new StagingWriter(storage, breaker, threads, () -> transaction);
        var limits = new QueueLimits(capacity, Long.MAX_VALUE, null, "the timeout");
        queue = DurableQueue.fedByStaging(new QueueParts<String>(
                "the queue", "queue", storage.queue("q"), true, breaker, threads, limits, this::job));
        writer.announceTo("q", queue);
        queue.start().join();
        queue.flow();
    }

    private Job job(StoredEntry row, String item) {
        return new Job(row, false) {
            @Override
            protected void run() {
                ran.add(row.id() + (mayBeRepeat() ? " again" : ""));
                if (row.id().equals("unspeakable")) {
                    throw new EndlessMessageException();
                }
                if (row.id().startsWith("fail") && !mayBeRepeat()) {
                    throw new IllegalStateException("no");
                }
                (row.id().startsWith("stuck") ? release : CompletableFuture.completedFuture(null))
                        .thenRun(() -> finish(Ending.DONE));
            }
        };
    }

    /** As one does that builds its message from objects whose {@code toString} methods call each other. */
    private static final class EndlessMessageException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        @Override
        public String getMessage() {
            throw new StackOverflowError();
        }
    }

    private static Put put(String id, String lane, Priority priority) {
        return new Put("q", id, lane, new byte[] {1}, priority);
    }

    private Put timed(String id, String name, long days) {
        return new Put("q", id, "lane", new byte[0], Priority.NORMAL, clock.millis() + days * 86_400_000, name);
    }

    @AfterEach
    void close() {
        if (queue != null) {
            queue.close().join();
            writer.close();
            storage.close();
        }
        threads.close();
        bus.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres"})
    void anEntryAgesWhileNobodyRunsItsQueueAndKeepsThatAge(String backend) {
        start(backend, 10);
        Duration waited = Duration.ofMillis(200);
        storage.stage(List.of(
                new Put("other", "first", "a", new byte[0], Priority.NORMAL),
                new Put("other", "second", "a", new byte[0], Priority.NORMAL)));

        Waits.until(() -> storage.backlog("other", clock.instant()).oldestAge().compareTo(waited) > 0);
        try (QueueStore store = storage.queue("other")) {
            store.tryLock();
            Instant now = clock.instant();
            assertThat(List.of(
                            store.admit(Priority.NORMAL, now, 1).get(0),
                            store.admitInLaneOrder(now, 1).get(0)))
                    .allSatisfy(row -> assertThat(row.receivedAtMillis())
                            .isLessThan(now.minus(waited).toEpochMilli()));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory", "sqlite", "postgres"})
    void aLanesTimedBulkEntriesAreReadAsTheyWereStaged(String backend) {
        start(backend, 10);
        byte[] payload = {1};
        storage.stage(List.of(
                new StagingChange.Put("other", "first", "a", payload, StagingChange.Priority.BULK, 900, "first"),
                new StagingChange.Put("other", "untimed", "a", payload, StagingChange.Priority.BULK),
                new StagingChange.Put("other", "normal", "a", payload, StagingChange.Priority.NORMAL, 500, null),
                new StagingChange.Put("other", "elsewhere", "b", payload, StagingChange.Priority.BULK, 500, null),
                new StagingChange.Put("other", "second", "a", payload, StagingChange.Priority.BULK, 100, "second")));

        assertThat(storage.timedBulk("other", "a", 10)).map(StoredEntry::id).containsExactly("first", "second");
        assertThat(storage.timedBulk("other", "a", 1)).map(StoredEntry::payload).containsExactly(payload);
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory", "sqlite", "postgres"})
    void eachLaneRunsInTheOrderWrittenThroughASmallMemory(String backend) {
        start(backend, 16);
        var random = new Random(1);
        List<String> ids = IntStream.range(0, 1000)
                .mapToObj(serial -> random.nextInt(1 + random.nextInt(10)) + "/" + serial)
                .toList();

        ids.forEach(id -> writer.stage(List.of(put(id, id.substring(0, 1), Priority.NORMAL))));

        Waits.until(() -> ran.size() == ids.size());
        Collector<String, ?, Map<Character, List<String>>> byLane = Collectors.groupingBy(id -> id.charAt(0));
        assertThat(ran.stream().collect(byLane)).isEqualTo(ids.stream().collect(byLane));
    }

    @Test
    void aFailureWhoseMessageCannotBeReadFailsItsOwnEntryAlone() {
        start("sqlite", 16);

        writer.stageOrThrow(List.of(put("unspeakable", "a", Priority.NORMAL)));

        Waits.until(() -> !storage.failed("q", 1).isEmpty());
        assertThat(storage.failed("q", 1).get(0).errorType()).isEqualTo(EndlessMessageException.class.getName());
        writer.stageOrThrow(List.of(put("next", "a", Priority.NORMAL)));
        Waits.until(() -> ran.contains("next"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory", "sqlite", "postgres"})
    void aBulkBacklogLeavesRoomForOtherEntries(String backend) {
        start(backend, 16);
        writer.stageOrThrow(IntStream.range(0, 200)
                .mapToObj(serial -> put("stuck" + serial, "" + serial, Priority.BULK))
                .toList());
        Waits.until(() -> ran.size() == 12);

        writer.stageOrThrow(List.of(put("first class", "other", Priority.NORMAL)));

        Waits.until(() -> ran.contains("first class"));
        release.complete(null);
        Waits.until(() -> ran.size() == 201);
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory", "sqlite", "postgres"})
    void aTimedEntryRunsWhenDueUnlessItWasReplacedOrRemoved(String backend) {
        start(backend, 16);
        writer.stageOrThrow(List.of(timed("old", "a", 1), timed("removed", "b", 1), timed("late", null, 5)));
        writer.stageOrThrow(List.of(timed("new", "a", 2), new StagingChange.Remove("q", "b")));
        writer.stageOrThrow(List.of(put("now", "lane", Priority.NORMAL)));
        Waits.until(() -> ran.contains("now"));

        clock.advance(Duration.ofDays(3));
        Waits.until(() -> ran.contains("new"));
        assertThat(ran).containsExactly("now", "new");
        clock.advance(Duration.ofDays(3));

        Waits.eventually(() -> assertThat(ran).containsExactly("now", "new", "late"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory", "sqlite", "postgres"})
    void anotherProcessCanStageReplayAndDiscard(String backend) {
        start(backend, 16);
        storage.stage(List.of(put("fail 1", "lane", Priority.NORMAL), put("fail 2", "lane", Priority.BULK)));
        Waits.until(() -> storage.failed("q", 10).size() == 2);
        assertThat(storage.failedPayload("q", "fail 1")).containsExactly(1);

        assertThat(storage.discard("q", "fail 2")).isTrue();
        assertThat(storage.replay("q", "fail 1")).isTrue();

        Waits.eventually(() -> assertThat(ran).containsExactly("fail 1", "fail 2", "fail 1 again"));
        assertThat(storage.replay("q", "fail 2")).isFalse();
        assertThat(storage.failed("q", 10)).isEmpty();
    }

    private record Open(Connection connection, CompletableFuture<Boolean> fate) implements CallerTransaction {
        @Override
        public Connection connectionTo(DataSource dataSource) {
            return connection;
        }
    }

    private Open stageInNewTransaction(String id) throws SQLException {
        var open = new Open(postgres.getConnection(), new CompletableFuture<>());
        open.connection().setAutoCommit(false);
        transaction = open;
        writer.stageOrThrow(List.of(put(id, "lane", Priority.NORMAL)));
        transaction = null;
        return open;
    }

    @Test
    void anEntryCommitsWithTheCallersTransactionHoweverLateAndNotAfterARollback() throws SQLException {
        start("postgres", 16);
        try (Connection late = stageInNewTransaction("late").connection();
                Connection undone = stageInNewTransaction("undone").connection();
                Connection prompt = stageInNewTransaction("prompt").connection()) {
            undone.rollback();
            prompt.commit();
            Waits.until(() -> ran.contains("prompt"));
            late.commit();
        }

        Waits.eventually(() -> assertThat(ran).containsExactly("prompt", "late"));
    }

    @Test
    void withATransactionOnAnotherDatabaseAnEntryIsStoredAfterTheCommit() {
        start("sqlite", 16);
        for (boolean committed : new boolean[] {false, true}) {
            transaction = new Open(null, new CompletableFuture<>());
            CompletableFuture<Void> stored = writer.stage(List.of(put("" + committed, "lane", Priority.NORMAL)));
            assertThat(stored).isNotDone();
            transaction.fate().complete(committed);
        }

        Waits.eventually(() -> assertThat(ran).containsExactly("true"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory", "sqlite", "postgres"})
    void aNormalEntryTakesItsLanesBulkEntriesAlongAndLanesAreCountedWhereverTheirEntriesAre(String backend) {
        start(backend, 16);
        storage.stage(Stream.of("a bulk", "b bulk", "a normal", "c normal")
                .map(id -> new Put(
                        "other",
                        id,
                        id.substring(0, 1),
                        new byte[0],
                        id.endsWith("bulk") ? Priority.BULK : Priority.NORMAL))
                .toList());

        try (QueueStore store = storage.queue("other")) {
            assertThat(store.tryLock()).isTrue();
            assertThat(store.admitInLaneOrder(clock.instant(), 2))
                    .extracting(StoredEntry::id)
                    .containsExactly("a bulk", "a normal");
            assertThat(storage.busyLanes("other", 4)).containsExactlyInAnyOrder("a", "b", "c");
            assertThat(storage.busyLanes("other", 3)).isNull();
            assertThat(Stream.of("a", "b", "c", "d").map(lane -> storage.laneSize("other", lane, 10)))
                    .containsExactly(2, 1, 1, 0);
            assertThat(store.admitInLaneOrder(clock.instant(), 10))
                    .extracting(StoredEntry::id)
                    .containsExactly("c normal");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory", "sqlite", "postgres"})
    void anEntryThatWasNeverQueuedCanBeKeptAsFailedAndReplayed(String backend) {
        start(backend, 16);
        var failed = new FailedEntry("refused", Instant.ofEpochMilli(clock.millis()), "Type", "why", "lane", null);

        writer.stageOrThrow(List.of(new StagingChange.Fail("q", failed, new byte[0])));

        assertThat(storage.failed("q", 10)).containsExactly(failed);
        assertThat(storage.replay("q", "refused")).isTrue();
        Waits.until(() -> ran.contains("refused again"));
    }

    /** One that the storage cannot join. */
    private record Elsewhere(CompletableFuture<Boolean> fate) implements CallerTransaction {

        @Override
        public Connection connectionTo(DataSource dataSource) {
            return null;
        }
    }

    @Test
    void whatFollowsAnotherDatabasesCommitKeepsItsOrderAlsoAgainstAWriteAtThatMoment() {
        start("sqlite", 16);
        var elsewhere = new Elsewhere(new CompletableFuture<>());
        writer.stageOrThrow(List.of(put("1", "lane", Priority.NORMAL)), elsewhere);
        writer.stageOrThrow(List.of(put("2", "lane", Priority.NORMAL)), elsewhere);
        elsewhere.fate().thenRun(() -> writer.stage(List.of(put("3", "lane", Priority.NORMAL))));

        elsewhere.fate().complete(true);

        Waits.until(() -> ran.size() == 3);
        assertThat(ran).containsExactly("1", "2", "3");
    }

    @Test
    void aTransactionElsewhereIsRefusedBeforeItsCommitOrNotAtAll() throws SQLException {
        start("postgres", 16);
        var accepted = new Elsewhere(new CompletableFuture<>());
        writer.stageOrThrow(List.of(put("accepted", "lane", Priority.NORMAL)), accepted);
        try (Connection blocking = postgres.getConnection()) {
            blocking.setAutoCommit(false);
            blocking.createStatement().execute("LOCK TABLE \"Own\".lifecycle_staged IN SHARE MODE");
            writer.stage(Collections.nCopies(65, new Put("other", "large", null, new byte[1 << 20], Priority.NORMAL)));

            assertThatThrownBy(() -> writer.stageOrThrow(
                            List.of(put("refused", "lane", Priority.NORMAL)), new Elsewhere(new CompletableFuture<>())))
                    .isInstanceOf(RejectedExecutionException.class);
            accepted.fate().complete(true);
        }

        Waits.until(() -> ran.contains("accepted"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory", "sqlite", "postgres"})
    void aFailedEntryIsCleanedUpAfterWhenItIsDiscardedCrowdedOutOrExpired(String backend) {
        options.failedLimit(QueueStore.FAILED_LIMIT).failedRetention(QueueStore.FAILED_RETENTION);
        start(backend, 16);
        List<StagingChange> changes = new ArrayList<>();
        for (int i = 0; i < QueueStore.FAILED_LIMIT + 2; i++) {
            var failed = new FailedEntry("f" + i, clock.instant().plusMillis(i), "Type", "why", "lane", null);
            changes.add(new StagingChange.Fail("q", failed, new byte[0]));
        }
        for (String id : List.of("f0", "f5", "f9")) {
            changes.add(new StagingChange.Put(
                    "q",
                    "after " + id,
                    null,
                    new byte[1],
                    Priority.NORMAL,
                    Long.MAX_VALUE,
                    StagingChange.cleanUpName(id)));
        }
        storage.stage(changes);

        assertThat(storage.backlog("q", clock.instant()).later()).isZero();
        assertThat(storage.discard("q", "f5")).isTrue();
        clock.advance(Duration.ofMinutes(1));
        Waits.eventually(() -> assertThat(ran).containsExactlyInAnyOrder("after f0", "after f5"));

        clock.advance(Duration.ofDays(8));
        Waits.until(() -> ran.contains("after f9"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres"})
    void byDefaultOnlyAnUndeliverableEntryExpires(String backend) {
        start(backend, 16);
        for (Class<?> error : List.of(IllegalStateException.class, UndeliverableException.class)) {
            var failed = new FailedEntry(error.getSimpleName(), clock.instant(), error.getName(), "why", "lane", null);
            storage.stage(List.of(new StagingChange.Fail("q", failed, new byte[0])));
        }

        queue.request(store -> store.prune(clock.instant().plus(Duration.ofDays(6))))
                .join();
        assertThat(storage.failed("q", 10)).hasSize(2);

        clock.advance(Duration.ofDays(8));
        Waits.eventually(() -> assertThat(storage.failed("q", 10))
                .extracting(FailedEntry::id)
                .containsExactly("IllegalStateException"));
    }
}
