package dev.lifecycle.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bus.HandlerOptions;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.testing.Waits;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventSchedulerTests extends EventsFixture {

    private static final Duration DAY = Duration.ofDays(1);
    private static final ZoneId UTC = ZoneId.of("UTC");

    /** Every day, half a day from now. */
    private final String daily =
            "0 0 %d * * *".formatted((clock.instant().atZone(UTC).getHour() + 12) % 24);

    private Node listening() {
        return node().handle(
                        "shop", OrderEvent.class, new HandlerOptions<OrderEvent>().key(event -> "one"), this::hear);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres"})
    void schedulesOutliveTheProcessAndComeInTheOrderOfTheirTimes(String backend) {
        use(backend);
        try (Node node = listening().started()) {
            node.scheduler.schedule("late", DAY.multipliedBy(3), new Paid(3));
            node.scheduler.schedule("replaced", DAY.multipliedBy(9), new Placed(2));
            node.scheduler.schedule("replaced", DAY.multipliedBy(2), new Paid(2));
            node.scheduler.schedule("cancelled", DAY, new Placed(1));
            node.scheduler.cancel("cancelled");
            node.scheduler.schedule("past", Instant.MIN, new Paid(0));
            expect(new Paid(0));
        }
        clock.advance(DAY.multipliedBy(10));

        listening().started();

        expect(new Paid(0), new Paid(2), new Paid(3));
        assertThat(backlog("schedules").later()).isZero();
    }

    @Test
    void aDueEventReachesEachHandlerOnceAcrossReplicasAndIsRetriedForTheOneThatFails() {
        use("postgres");
        List<Node> replicas = Stream.generate(() -> listening()
                        .handle("mail", Paid.class, new HandlerOptions<>(), paid -> {
                            if (EventDelivery.current().attempt() == 1) {
                                throw new IllegalStateException("once");
                            }
                            hear("mail");
                        })
                        .started())
                .limit(3)
                .toList();

        replicas.get(2).scheduler.schedule("pay", Duration.ofMillis(1), new Paid(1));

        Waits.until(() -> heard.size() == 2);
        settle();
        assertThat(heard).containsExactlyInAnyOrder(new Paid(1), "mail");
        assertThat(deliveries.get(0).eventId()).isEqualTo(deliveries.get(1).eventId());
    }

    @Test
    void schedulingAndCancellingJoinTheTransaction() throws SQLException {
        use("postgres");
        Node node = listening().started();
        node.scheduler.schedule("kept", DAY.multipliedBy(2), new Paid(1));

        try (Connection connection = postgres.getConnection()) {
            assertThatThrownBy(() -> node.events.inTransaction(connection, () -> {
                        node.scheduler.cancel("kept");
                        node.scheduler.schedule("dropped", DAY, new Placed(1));
                        node.scheduler.schedule("dropped too", daily, UTC, new Placed(2));
                        throw new SQLException("refused");
                    }))
                    .hasMessage("refused");
        }
        clock.advance(DAY.multipliedBy(2));

        expect(new Paid(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres"})
    void missedRunsCollapseIntoOneThoughEachStartSchedulesAgain(String backend) {
        use(backend);
        try (Node node = listening().started()) {
            node.scheduler.schedule("report", daily, UTC, new Paid(1));
        }
        clock.advance(DAY.multipliedBy(5));

        Node node = listening();
        node.scheduler.schedule("report", daily, UTC, new Paid(1));
        node.started();

        expect(new Paid(1));
        settle();
        assertThat(heard).hasSize(1);
        clock.advance(DAY);
        expect(new Paid(1), new Paid(1));
        assertThat(deliveries).map(EventDelivery::eventId).doesNotHaveDuplicates();

        node.scheduler.schedule("report", daily, UTC, new Paid(2));
        clock.advance(DAY);
        expect(new Paid(1), new Paid(1), new Paid(2));
    }

    @ParameterizedTest
    @CsvSource({"sqlite, true", "postgres, true", "postgres, false"})
    void aCronScheduleEndsEvenIfItIsCancelledOrReplacedWhileItFallsDue(String backend, boolean cancel) {
        use(backend);
        Node node = node();
        var intercepted = new CompletableFuture<Void>();
        // A condition is tested while the run is on its way to the handlers.
        var meddling = new HandlerOptions<OrderEvent>().condition(event -> {
            if (event instanceof Paid && cancel) {
                node.scheduler.cancel("report");
            } else if (event instanceof Paid) {
                node.scheduler.schedule("report", DAY, new Placed(1));
            }
            intercepted.complete(null);
            return true;
        });
        node.handle("shop", OrderEvent.class, meddling, this::hear).started();
        node.scheduler.schedule("report", daily, UTC, new Paid(1));

        clock.advance(DAY);
        intercepted.join();
        settle();
        clock.advance(DAY.multipliedBy(3));
        settle();

        assertThat(heard).isEqualTo(cancel ? List.of() : List.of(new Placed(1)));
        assertThat(backlog("schedules").later()).isZero();
    }

    @Test
    void aLongTransactionOnADueCronScheduleHoldsUpOnlyThatSchedule() throws SQLException {
        use("postgres");
        Hook<String> note = Hook.of("order.note", String.class);
        Node node = listening();
        node.bus.register(note, new HandlerOptions<String>().durable("note"), this::hear);
        node.started().scheduler.schedule("report", daily, UTC, new Paid(1));
        var moved = new CompletableFuture<Void>();

        try (Connection connection = postgres.getConnection()) {
            node.events.inTransaction(connection, () -> {
                node.scheduler.schedule("report", daily, UTC, new Paid(1));
                node.scheduler.schedule("renewal", DAY.multipliedBy(9), new Placed(9));
                clock.advance(DAY);
                Waits.until(() -> backlog("schedules").due() == 1);
                moved.completeAsync(() -> {
                    node.scheduler.schedule("renewal", Duration.ZERO, new Placed(2));
                    return null;
                });
                for (int round = 1; round <= 20; round++) {
                    int expected = round;
                    CompletableFuture.runAsync(() -> node.bus.fire(note, "meanwhile"));
                    Waits.until(() -> heard.size() == expected);
                }
                assertThat(heard).containsOnly("meanwhile");
                assertThat(moved).isNotDone();
                heard.clear();
            });
        }

        moved.join();
        Waits.eventually(() -> assertThat(heard).containsExactlyInAnyOrder(new Paid(1), new Placed(2)));
        assertThat(backlog("schedules").failed()).isZero();
    }

    @Test
    void aDueEventWaitsForItsFirstHandler() {
        options.types(Paid.class);
        Node node = node().handle("shop", Placed.class, new HandlerOptions<>(), this::hear)
                .started();
        node.scheduler.schedule("early", Duration.ZERO, new Paid(1));
        node.scheduler.schedule("next", Duration.ZERO, new Placed(1));
        expect(new Placed(1));

        node.bus.on(Paid.class, this::hear);

        expect(new Placed(1), new Paid(1));
    }

    @Test
    void whatCannotWorkIsRefused() {
        EventScheduler scheduler = listening().started().scheduler;
        var event = new Paid(1);

        assertThatThrownBy(() -> scheduler.schedule("x".repeat(201), DAY, event))
                .hasMessageContaining("1 to 200");
        assertThatThrownBy(() -> scheduler.schedule("a", Instant.MAX, event)).hasMessageContaining("9999");
        assertThatThrownBy(() -> scheduler.schedule("a", Duration.ofSeconds(Long.MAX_VALUE), event))
                .hasMessageContaining("9999");
        assertThatThrownBy(() -> scheduler.schedule("a", "daily", UTC, event))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> scheduler.schedule("a", "0 0 0 30 2 *", UTC, event))
                .hasMessageContaining("no time");
        assertThatThrownBy(() -> scheduler.schedule("a", DAY, new StringBuilder()))
                .hasMessageContaining("no handler declares");
        assertThat(backlog("schedules").later()).isZero();
    }
}
