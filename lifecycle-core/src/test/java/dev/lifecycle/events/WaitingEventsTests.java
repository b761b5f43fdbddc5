package dev.lifecycle.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bus.HandlerOptions;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.DurableDispatch;
import dev.lifecycle.events.internal.EventRuntime;
import dev.lifecycle.events.internal.EventSink;
import dev.lifecycle.internal.Threads;
import dev.lifecycle.queue.internal.ManagedQueue;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Events that wait for a retry or for a handler, in greater numbers than memory holds, or for ever. */
class WaitingEventsTests extends EventsFixture {

    private static final int KEYS = 4500;
    private static final Duration HOUR = Duration.ofHours(1);

    /** What has been handled of each order. */
    private final Map<Integer, String> steps = new ConcurrentHashMap<>();

    private final AtomicBoolean broken = new AtomicBoolean(true);
    private final AtomicInteger failures = new AtomicInteger();

    private Node withPayments() {
        return node().handle(
                        "shop", Paid.class, byOrder("paid"), paid -> steps.merge(paid.order(), "paid", String::concat));
    }

    private Node withOrders(Node node) {
        return node.handle(
                "shop", Placed.class, EventsFixture.<Placed>byOrder("placed").retryDelay(HOUR, HOUR), placed -> {
                    if (broken.get()) {
                        failures.incrementAndGet();
                        // Without a stack trace, as it is logged thousands of times.
                        throw new RuntimeException("out of stock", null, false, false) {};
                    }
                    steps.merge(placed.order(), "placed ", String::concat);
                });
    }

    private void placeAndPay(Node node, int orders) throws SQLException {
        DataSource application = postgres != null
                ? postgres
                : Postgres.dataSource(Postgres.shared().newDatabase());
        try (Connection connection = application.getConnection()) {
            node.events.inTransaction(connection, () -> {
                IntStream.range(0, orders).forEach(order -> node.bus.publish(new Placed(order)));
                IntStream.range(0, orders).forEach(order -> node.bus.publish(new Paid(order)));
            });
        }
        Waits.until(() -> backlog("events:shop").due() == 2L * orders);
    }

    private void assertOnlyAFreeKeyGoesOn(Node node, int key) {
        node.bus.publish(new Paid(key));
        Waits.until(() -> steps.containsKey(key));
        assertThat(steps).containsOnlyKeys(key);
        steps.clear();
    }

    private void assertAllOrdersAreHandledInOrder() {
        Waits.until(() -> {
            clock.advance(HOUR);
            return backlog("events:shop").due() == 0;
        });
        assertThat(steps).hasSize(KEYS);
        assertThat(steps.values()).containsOnly("placed paid");
    }

    @Test
    void keysInBackOffHoldUpNoOtherKeyEvenAfterARestart() throws SQLException {
        use("postgres");
        Node first = withOrders(withPayments());

        placeAndPay(first, KEYS);
        first.started();
        Waits.until(() -> failures.get() == KEYS);
        assertOnlyAFreeKeyGoesOn(first, -1);
        first.close();

        assertOnlyAFreeKeyGoesOn(withOrders(withPayments()).started(), -2);
        assertThat(failures).hasValue(KEYS);

        broken.set(false);
        assertAllOrdersAreHandledInOrder();
    }

    @Test
    void keysThatWaitForAHandlerHoldUpNoOtherKey() throws SQLException {
        placeAndPay(withOrders(withPayments()), KEYS);

        Node node = withPayments().started();
        assertOnlyAFreeKeyGoesOn(node, -1);

        broken.set(false);
        withOrders(node);
        assertAllOrdersAreHandledInOrder();
    }

    /** The queue as a process sees it that runs none, and has only the handler for payments. */
    private int discardFromAnotherProcess(String name, String missing) {
        try (var bus = new LifecycleBus()) {
            var runtime = new EventRuntime(
                    bus, storage(), options, new EventRuntime.Host(Threads::named, () -> null, open -> List.of()));
            DurableDispatch.of(bus).install(new EventSink(() -> runtime, runtime::handlersChanged));
            bus.owner("shop").register(Paid.class, byOrder("paid"), this::hear);
            try {
                ManagedQueue queue = runtime.managedQueues().stream()
                        .filter(any -> any.name().equals(name))
                        .findAny()
                        .orElseThrow();
                return queue.discardWaitingFor(missing);
            } finally {
                runtime.close();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres"})
    void discardingTheEventsOfARemovedHandlerFreesTheirKeys(String backend) throws SQLException {
        use(backend);
        placeAndPay(withOrders(withPayments()), 300);
        assertOnlyAFreeKeyGoesOn(withPayments().started(), -1);

        assertThat(discardFromAnotherProcess("events:shop", "paid")).isZero();
        assertThat(discardFromAnotherProcess("events:shop", "placed")).isEqualTo(300);

        settle();
        assertThat(steps).hasSize(300);
        assertThat(steps.values()).containsOnly("paid");
    }

    @Test
    void aDiscardNeitherWaitsForARunningHandlerNorGivesItAnotherAttempt() throws SQLException {
        placeAndPay(withOrders(withPayments()), 3);
        var release = new CompletableFuture<Void>();
        Node node = withPayments()
                .handle(
                        "shop",
                        String.class,
                        new HandlerOptions<String>().durable("slow").attempts(1),
                        text -> {
                            hear(text);
                            release.join();
                            throw new IllegalStateException("too slow");
                        })
                .started();
        node.bus.publish("slow");
        expect("slow");

        try {
            assertThat(discardFromAnotherProcess("events:shop", "placed")).isEqualTo(3);
            Waits.until(() -> steps.size() == 3);
        } finally {
            release.complete(null);
        }
        settle();
        assertThat(heard).containsExactly("slow");
        assertThat(backlog("events:shop").failed()).isOne();
    }

    @Test
    void aKeyGoesOnWhenAnEntryThatWasDiscardedWouldLeaveMemory() throws SQLException {
        use("postgres");
        Node writer = withOrders(withPayments())
                .handle(
                        "shop",
                        String.class,
                        new HandlerOptions<String>().durable("note").key(text -> -1),
                        this::hear);
        placeAndPay(writer, 1000);
        writer.bus.publish(new Paid(-1));
        writer.bus.publish("behind the payment");
        writer.bus.publish(new Paid(-1));
        var release = new CompletableFuture<Void>();
        node().handle("shop", Paid.class, byOrder("paid"), paid -> {
                    hear(paid);
                    release.join();
                })
                .started();
        expect(new Paid(-1));

        try {
            assertThat(discardFromAnotherProcess("events:shop", "note")).isOne();
        } finally {
            release.complete(null);
        }

        expect(new Paid(-1), new Paid(-1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres"})
    void schedulesThatNoHandlerTakesCanBeDiscardedAndMadeAgain(String backend) {
        use(backend);
        Node old = withOrders(withPayments());
        IntStream.range(0, 250).forEach(order -> old.scheduler.schedule("order " + order, HOUR, new Placed(order)));
        old.scheduler.schedule("report", "0 0 0 1 1 *", ZoneOffset.UTC, new Placed(-1));
        old.scheduler.schedule("kept", HOUR, new Paid(1));

        assertThat(discardFromAnotherProcess("schedules", Paid.class.getName())).isZero();
        assertThat(discardFromAnotherProcess("schedules", Placed.class.getName()))
                .isEqualTo(251);

        assertThat(backlog("schedules").later()).isOne();
        old.scheduler.schedule("report", "0 0 0 1 1 *", ZoneOffset.UTC, new Placed(-1));
        assertThat(backlog("schedules").later()).isEqualTo(2);
    }
}
