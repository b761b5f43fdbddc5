package dev.lifecycle.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import dev.lifecycle.bus.HandlerOptions;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.ConsumerRoute;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurableEventsTests extends EventsFixture {

    private static final Duration HOUR = Duration.ofHours(1);

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres"})
    void anOwnersEventsKeepTheOrderOfEachKeyAcrossHandlersAndRetries(String backend) {
        use(backend);
        Set<Object> failedOnce = ConcurrentHashMap.newKeySet();
        Node node = node().handle(
                        "shop",
                        Placed.class,
                        EventsFixture.<Placed>byOrder("placed").retryDelay(Duration.ZERO, Duration.ZERO),
                        placed -> {
                            if (placed.order() % 10 == 0 && failedOnce.add(placed)) {
                                throw new IllegalStateException("once");
                            }
                            hear(placed);
                        })
                .handle("shop", Paid.class, byOrder("paid"), this::hear)
                .started();

        for (int order = 0; order < 50; order++) {
            node.bus.publish(new Placed(order));
            node.bus.publish(new Paid(order));
        }

        Waits.until(() -> heard.size() == 100);
        for (int order = 0; order < 50; order++) {
            assertThat(heard).containsSubsequence(new Placed(order), new Paid(order));
        }
        assertThat(deliveries)
                .filteredOn(EventDelivery::mayBeRepeat)
                .hasSize(5)
                .allMatch(again -> again.attempt() == 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres"})
    void anEventCommitsAndRollsBackWithItsTransaction(String backend) throws SQLException {
        use(backend);
        Node node = node().handle("shop", OrderEvent.class, byOrder("all"), this::hear)
                .started();
        DataSource application = postgres != null
                ? postgres
                : Postgres.dataSource(Postgres.shared().newDatabase());

        try (Connection connection = application.getConnection()) {
            assertThatThrownBy(() -> node.events.inTransaction(connection, () -> {
                        node.bus.publish(new Placed(1));
                        throw new SQLException("refused");
                    }))
                    .hasMessage("refused");
            node.events.inTransaction(connection, () -> {
                node.bus.publish(new Paid(1));
                node.bus.publish(new Placed(1));
                assertThat(backlog("events:shop").due()).isZero();
            });
        }

        expect(new Paid(1), new Placed(1));
    }

    record Versioned(int version) {
        static final AtomicInteger KNOWN = new AtomicInteger();

        Versioned {
            if (version > KNOWN.get()) {
                throw new IllegalArgumentException("written by a newer release");
            }
        }
    }

    @Test
    void anEventThatAnOlderReleaseCannotReadIsRetriedAndKeepsItsPlace() {
        var inOrder = new HandlerOptions<Versioned>().durable("v").key(any -> 1).retryDelay(HOUR, HOUR);
        Node node = node().handle("shop", Versioned.class, inOrder, this::hear);
        Versioned.KNOWN.set(2);
        node.bus.publish(new Versioned(2));
        node.bus.publish(new Versioned(1));

        Versioned.KNOWN.set(1);
        node.started();
        Waits.until(() -> node.bus.statistics().failures() == 1);
        Versioned.KNOWN.set(2);
        Waits.until(() -> {
            clock.advance(HOUR);
            return !heard.isEmpty();
        });

        expect(new Versioned(2), new Versioned(1));
    }

    @Test
    void aHandlerRunsAsManyAtOnceAsItsConcurrencyAllows() {
        Queue<CompletableFuture<Void>> running = new ConcurrentLinkedQueue<>();
        var most = new AtomicInteger();
        Node node = node();
        node.bus.register(Paid.class, new HandlerOptions<Paid>().durable("slow").concurrency(3), (paid, name) -> {
            var work = new CompletableFuture<Void>();
            running.add(work);
            most.accumulateAndGet(running.size(), Math::max);
            return work;
        });
        node.handle(LifecycleBus.DEFAULT_OWNER, Placed.class, byOrder("quick"), this::hear)
                .started();

        IntStream.range(0, 10).forEach(order -> node.bus.publish(new Paid(order)));
        node.bus.publish(new Placed(1));

        expect(new Placed(1));
        for (int left = 10; left > 0; left--) {
            int expected = Math.min(3, left);
            Waits.until(() -> running.size() == expected);
            running.remove().complete(null);
        }
        assertThat(most).hasValue(3);
    }

    @ParameterizedTest
    @CsvSource({"sqlite, true", "sqlite, false", "postgres, true", "postgres, false"})
    void attemptsAndDelaysSurviveRestartsAndEndAmongTheFailed(String backend, boolean keyed) {
        use(backend);
        var broken = new AtomicBoolean(true);
        Supplier<Node> start = () -> node().handle(
                        "shop",
                        Paid.class,
                        new HandlerOptions<Paid>()
                                .durable("receipt")
                                .key(paid -> keyed ? paid.order() : null)
                                .attempts(3)
                                .retryDelay(HOUR, HOUR),
                        paid -> {
                            hear(paid);
                            if (paid.order() == 1 && broken.get()) {
                                throw new IllegalStateException("no paper");
                            }
                        })
                .started();
        Node node = start.get();
        node.bus.publish(new Paid(1));
        for (int attempt = 1; attempt < 3; attempt++) {
            int made = attempt;
            Waits.until(() -> Collections.frequency(heard, new Paid(1)) == made);
            node.close();
            node = start.get();
            node.bus.publish(new Paid(made + 1));
            Waits.until(() -> heard.contains(new Paid(made + 1)));
            clock.advance(HOUR);
        }

        Waits.until(() -> backlog("events:shop").failed() == 1);
        assertThat(heard).containsExactly(new Paid(1), new Paid(2), new Paid(1), new Paid(3), new Paid(1));
        assertThat(deliveries).map(EventDelivery::attempt).containsExactly(1, 1, 2, 1, 3);
        FailedEntry failed = storage().failed("events:shop", 1).get(0);
        assertThat(failed.errorMessage()).isEqualTo("no paper");
        assertThat(failed.handler()).isEqualTo("receipt");

        // A queue is pruned before its first event runs.
        node.close();
        clock.advance(Duration.ofDays(365));
        start.get().bus.publish(new Paid(4));
        Waits.until(() -> heard.remove(new Paid(4)));
        deliveries.remove(5);

        broken.set(false);
        storage().replay("events:shop", failed.id());
        Waits.until(() -> heard.size() == 6);
        assertThat(deliveries.get(5))
                .isEqualTo(new EventDelivery(deliveries.get(0).eventId(), 3, true));
    }

    @Test
    void aFailureInAnOutageUsesNoAttempt() {
        try (Postgres server = Postgres.launch()) {
            postgres = Postgres.dataSource(server.newDatabase());
            Node node = node().handle(
                            "shop",
                            Paid.class,
                            EventsFixture.<Paid>byOrder("receipt").attempts(1),
                            paid -> {
                                if (!EventDelivery.current().mayBeRepeat()) {
                                    server.stop();
                                    server.start();
                                    throw new SQLException("the connection was lost");
                                }
                                hear(paid);
                            })
                    .started();

            node.bus.publish(new Paid(1));

            expect(new Paid(1));
            assertThat(deliveries.get(0).attempt()).isOne();
            node.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres"})
    void aRenamedOwnerGoesOnWithItsEventsInOrder(String backend) {
        use(backend);
        try (Node old = node().handle("orders", OrderEvent.class, byOrder("receipt"), this::hear)) {
            old.bus.publish(new Placed(1));
        }
        Node renamed = node().handle("billing", OrderEvent.class, byOrder("receipt"), this::hear);
        renamed.bus.publish(new Paid(1));

        renamed.started();

        expect(new Placed(1), new Paid(1));
        assertThat(storage().routes()).containsExactly(new ConsumerRoute("receipt", "events:orders"));
    }

    @Test
    void anEventForAHandlerThatTheLockHolderLacksHoldsOnlyItsKeyUntilAnotherReplicaRunsIt() {
        use("postgres");
        node().handle("shop", Placed.class, byOrder("placed"), this::hear).started();
        Node upgraded = node().handle("shop", Placed.class, byOrder("placed"), this::hear)
                .handle("shop", Paid.class, byOrder("paid"), this::hear);

        upgraded.bus.publish(new Paid(1));
        upgraded.bus.publish(new Placed(1));
        upgraded.bus.publish(new Placed(2));
        expect(new Placed(2));

        upgraded.started();
        expect(new Placed(2), new Paid(1), new Placed(1));
        assertThat(deliveries).noneMatch(EventDelivery::mayBeRepeat);
    }

    @Test
    void aCrowdOfEventsForAMissingHandlerLeavesRoomForOthersAndIsKept() throws SQLException {
        use("postgres");
        Node writer = node().handle("shop", Paid.class, new HandlerOptions<Paid>().durable("paid"), this::hear);
        try (Connection connection = postgres.getConnection()) {
            writer.events.inTransaction(
                    connection, () -> IntStream.range(0, 5000).forEach(order -> writer.bus.publish(new Paid(order))));
        }
        Node node = node().handle("shop", Placed.class, byOrder("placed"), this::hear)
                .started();

        node.bus.publish(new Placed(1));
        expect(new Placed(1));

        Set<Paid> paid = ConcurrentHashMap.newKeySet();
        node.handle("shop", Paid.class, new HandlerOptions<Paid>().durable("paid"), paid::add);
        Waits.until(() -> {
            clock.advance(Duration.ofSeconds(1));
            return paid.size() == 5000;
        });
    }

    record Note(String text) {}

    record Box<T>(T content) {}

    record Job(Runnable work) {}

    interface Open {}

    record Unlisted(int number) implements Open {}

    @Test
    void aPayloadThatWouldNotComeBackFailsItsCaller() {
        Node node = node();
        Stream.of(Note.class, Box.class, Job.class, Open.class).forEach(type -> register(node, type));
        node.started();

        assertThatThrownBy(() -> node.bus.publish(new Note("x".repeat(70_000))))
                .hasMessageContaining("more than 65536 bytes");
        assertThatThrownBy(() -> node.bus.publish(new Box<>(new Paid(1))))
                .hasMessageContaining("Paid in it would come back");
        assertThatThrownBy(() -> node.bus.publish(new Job(() -> {}))).hasMessageContaining("cannot be stored as JSON");
        assertThatThrownBy(() -> node.bus.publish(new Unlisted(1))).hasMessageContaining("lifecycle.events.types");

        var awkward = new Note("two\nlines \0 \uD83D\uDE00");
        node.bus.publish(awkward);
        expect(awkward);
        assertThatThrownBy(() -> node.bus.publish(new Note("x".repeat(70_000))))
                .as("after one of its class has been stored")
                .hasMessageContaining("more than 65536 bytes");
        node.bus.publish(new Box<>("text"));
        assertThatThrownBy(() -> node.bus.publish(new Box<>(new Paid(1))))
                .hasMessageContaining("Paid in it would come back");
    }

    private <T> void register(Node node, Class<T> type) {
        node.handle("shop", type, new HandlerOptions<T>().durable(type.getSimpleName()), this::hear);
    }

    @Test
    void aStoredClassNameIsNeverLoaded() {
        options.types(Unlisted.class);
        try (Node listing = node()) {
            register(listing, Open.class);
            listing.bus.publish(new Unlisted(1));
        }
        try (var bus = new LifecycleBus();
                var events = DurableEvents.sqlite(bus, directory, new EventOptions())) {
            bus.owner("shop").register(Open.class, new HandlerOptions<Open>().durable("Open"), this::hear);
            bus.owner("shop").register(Paid.class, byOrder("paid"), this::hear);
            events.start();
            bus.publish(new Paid(1));
            expect(new Paid(1));
        }

        Node listing = node();
        register(listing, Open.class);
        listing.started();
        expect(new Paid(1), new Unlisted(1));
    }

    @Test
    void aNamedHandlerIsDurableThroughEveryTriggeringCallAndTakesAnyKey() {
        use("postgres");
        Hook<String> hook = Hook.of("order.note", String.class);
        Node node = node();
        String longKey = new Random(1).ints(5000).mapToObj(Integer::toString).collect(Collectors.joining());
        node.bus.register(hook, new HandlerOptions<String>().durable("note").key(text -> longKey), this::hear);

        node.bus.emitSync(hook, "sync");
        node.bus.emitOrThrow(hook, "or throw");
        node.bus.emit(hook, "emit").join();
        node.bus.fire(hook, "fire");
        node.bus.fireWhenRoom(hook, "when room").join();
        assertThat(heard).isEmpty();

        node.started();
        expect("sync", "or throw", "emit", "fire", "when room");
    }

    @Test
    void fireWhenRoomDoesNotWaitForTheStorage() throws SQLException {
        use("postgres");
        Hook<String> hook = Hook.of("order.note", String.class);
        Node node = node();
        node.bus.register(hook, new HandlerOptions<String>().durable("note"), this::hear);
        node.started();

        CompletableFuture<Void> stored;
        try (Connection blocker = postgres.getConnection();
                Statement statement = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            statement.execute("LOCK lifecycle_staged");
            stored = node.bus.fireWhenRoom(hook, "later");
            assertThat(stored).isNotDone();
        }

        stored.join();
        expect("later");
    }

    @Test
    void anIdIsGivenToOneHandlerOnly() {
        Node node = node().handle("shop", Paid.class, byOrder("same"), this::hear);

        assertThatThrownBy(() -> node.handle("mail", Placed.class, byOrder("same"), this::hear))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("'shop' and 'mail'");
    }
}
