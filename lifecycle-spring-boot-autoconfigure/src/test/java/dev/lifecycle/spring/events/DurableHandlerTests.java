package dev.lifecycle.spring.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.lifecycle.SetupException;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bus.Emitter;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.events.EventScheduler;
import dev.lifecycle.internal.Baggage;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.internal.ManagedQueue;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.test.FakeTelegram;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.support.TransactionTemplate;

class DurableHandlerTests {

    interface Shipment {}

    record Parcel(int id) implements Shipment {}

    record Ordered(int id) {}

    private static final List<Object> HEARD = new CopyOnWriteArrayList<>();

    private final String url = Postgres.shared().newDatabase();
    private final JdbcTemplate outside = new JdbcTemplate(Postgres.dataSource(url));
    private final AdjustableClock clock = new AdjustableClock();

    @EnableAutoConfiguration
    static class Application {}

    static class Warehouse {

        @LifecycleHandler(durable = true)
        void on(Shipment shipment) {
            HEARD.add(shipment);
        }

        @LifecycleHandler(durable = true, attempts = 2, retryDelay = "1h")
        void on(Ordered order) {
            if (order.id() < 0) {
                throw new IllegalStateException("no such order");
            }
            HEARD.add(order);
        }

        @LifecycleHandler(value = "stock.counted", durable = true)
        void counted() {
            HEARD.add("counted");
        }
    }

    static class Billing {

        @LifecycleHandler(durable = true, id = "invoice")
        void bill(Ordered order) {
            HEARD.add("invoice " + order.id());
        }
    }

    static class RenamedWarehouse {

        @LifecycleHandler(durable = true, id = "warehouse.on(Shipment)")
        void ship(Shipment shipment) {
            HEARD.add(shipment);
        }
    }

    static class Notices {
        private final Messenger messenger;

        Notices(Messenger messenger) {
            this.messenger = messenger;
        }

        @LifecycleHandler(durable = true, key = "'one for all'")
        void tell(Ordered order) {
            HEARD.add(order);
            messenger.enqueue(Chat.of("1"), "order " + order.id());
        }
    }

    static class Hasty {
        @Async
        @LifecycleHandler
        void on(Parcel parcel) {
            HEARD.add(parcel);
        }
    }

    static class Commands {

        private final Emitter bus;

        Commands(Emitter bus) {
            this.bus = bus;
        }

        @OnCommand
        String order(int id) {
            bus.publish(new Ordered(id));
            return "ordered";
        }
    }

    @BeforeEach
    void forget() {
        HEARD.clear();
    }

    private ConfigurableApplicationContext start(Map<String, Class<?>> beans, String... settings) {
        return new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .properties("spring.datasource.url=" + url)
                .initializers((GenericApplicationContext context) -> {
                    context.registerBean(AdjustableClock.class, () -> clock);
                    beans.forEach((name, type) -> context.registerBean(name, type));
                })
                .run(settings);
    }

    private static void expect(Object... events) {
        Waits.eventually(() -> assertThat(HEARD).containsExactlyInAnyOrder(events));
    }

    private static Health health(ApplicationContext context) {
        return context.getBean(EventsHealthIndicator.class).health();
    }

    private static double gauge(ApplicationContext context, String name, String queue) {
        return context.getBean(MeterRegistry.class)
                .get("lifecycle.durable." + name)
                .tag("queue", queue)
                .gauge()
                .value();
    }

    @Test
    void anEventIsWrittenByOneStatementOfTheCallersTransaction() {
        try (var context = start(Map.of("warehouse", Warehouse.class, "billing", Billing.class))) {
            TransactionTemplate transactions = context.getBean(TransactionTemplate.class);
            transactions.executeWithoutResult(transaction -> {
                context.publishEvent(new Ordered(1));
                transaction.setRollbackOnly();
            });
            transactions.executeWithoutResult(transaction -> {
                context.publishEvent(new Ordered(2));
                assertThat(context.getBean(JdbcTemplate.class)
                                .queryForList("SELECT cmin::text FROM lifecycle_staged", String.class))
                        .containsExactly("0", "0");
                assertThat(outside.queryForList("SELECT 1 FROM lifecycle_staged"))
                        .isEmpty();
            });

            expect(new Ordered(2), "invoice 2");
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void handlersThatShareAQueueRegisterItsGaugesOnce(CapturedOutput output) {
        try (var context = start(Map.of("warehouse", Warehouse.class))) {
            assertThat(gauge(context, "backlog", "events:warehouse")).isZero();
            assertThat(output).doesNotContain("already registered");
        }
    }

    @Test
    void aMethodWithNoParameterNeedsNoPayloadThatCanBeStored() {
        try (var context = start(Map.of("warehouse", Warehouse.class))) {
            context.getBean(Emitter.class).fire("stock.counted", Thread.currentThread());

            expect("counted");
        }
    }

    @Test
    void whatARenamedBeanLeftBehindShowsInHealthUntilAHandlerHasItsId() {
        try (var context = start(Map.of("warehouse", Warehouse.class))) {
            context.getBean(EventsLifecycle.class).stop();
            context.publishEvent(new Parcel(1));
        }
        try (var context = start(Map.of("depot", Warehouse.class))) {
            assertThat(health(context).getStatus()).isEqualTo(Status.UP);
            assertThat(health(context).getDetails().get("events:warehouse").toString())
                    .contains("waiting=1", "the handler warehouse.on(Shipment)");
            assertThat(gauge(context, "waiting", "events:warehouse")).isOne();
            assertThat(gauge(context, "backlog", "events:warehouse")).isOne();
        }
        ConfigurableApplicationContext repaired = start(Map.of("depot", RenamedWarehouse.class));
        try (repaired) {
            expect(new Parcel(1));
        }
    }

    @Test
    void theEndpointDiscardsWhatARemovedHandlerLeftBehind() throws JMException {
        try (var context = start(Map.of("warehouse", Warehouse.class))) {
            context.getBean(EventsLifecycle.class).stop();
            context.publishEvent(new Parcel(1));
            context.publishEvent(new Parcel(2));
            context.publishEvent(new Ordered(3));
        }

        try (var context = start(
                Map.of("billing", Billing.class),
                "--spring.jmx.enabled=true",
                "--management.endpoints.jmx.exposure.include=lifecycle",
                "--management.endpoint.lifecycle.access=unrestricted")) {
            Object result = context.getBean(MBeanServer.class)
                    .invoke(
                            new ObjectName("org.springframework.boot:type=Endpoint,name=Lifecycle"),
                            "change",
                            new Object[] {
                                "discard-waiting",
                                null,
                                null,
                                null,
                                "events:warehouse",
                                null,
                                null,
                                null,
                                "warehouse.on(Shipment)"
                            },
                            null);

            assertThat(result.toString()).contains("success=true", "count=2");
            Waits.until(() -> gauge(context, "backlog", "events:warehouse") == 1);
        }
    }

    @Test
    void aFailureIsCountedRetriedAndThenOfferedToTheEndpoint() {
        try (var context = start(Map.of("warehouse", Warehouse.class))) {
            Baggage.run(Map.of("said", "in private"), () -> context.publishEvent(new Ordered(-1)));
            Waits.until(() -> gauge(context, "scheduled", "events:warehouse") == 1);
            clock.advance(Duration.ofHours(1));
            Waits.until(() -> gauge(context, "failed", "events:warehouse") == 1);

            assertThat(context.getBean(LifecycleBus.class).statistics().failures())
                    .isEqualTo(2);
            ManagedQueue queue =
                    context.getBean(EventsLifecycle.class).managedQueues().get(0);
            FailedEntry failed = queue.failed(10).get(0);
            assertThat(failed.handler()).isEqualTo("warehouse.on(Ordered)");
            assertThat(queue.content(failed.id())).endsWith("{\"id\":-1}").doesNotContain("in private");
            assertThat(queue.discard(failed.id())).isTrue();
        }
    }

    @Test
    void anEventRunsAgainIfTheStorageRefusedTheMessageOfItsHandler() {
        try (FakeTelegram telegram = FakeTelegram.start();
                var context = start(
                        Map.of("notices", Notices.class),
                        "--lifecycle.telegram.token=" + telegram.token(),
                        "--lifecycle.telegram.api-url=" + telegram.apiUrl())) {
            // A sequence is not rolled back, so only the first message is refused.
            outside.execute(
                    "CREATE SEQUENCE tries; ALTER TABLE lifecycle_staged ADD CHECK (queue NOT LIKE 'outbox:%' OR nextval('tries') > 1)");

            context.getBean(TransactionTemplate.class)
                    .executeWithoutResult(transaction -> context.publishEvent(new Ordered(1)));

            assertThat(telegram.awaitTexts(1, 1)).containsExactly("order 1");
            expect(new Ordered(1), new Ordered(1));
        }
    }

    @Test
    void anEventIsNotFinishedBeforeTheMessageOfItsHandlerIsStored() {
        try (FakeTelegram telegram = FakeTelegram.start();
                var context = start(
                        Map.of("notices", Notices.class, "billing", Billing.class),
                        "--lifecycle.telegram.token=" + telegram.token(),
                        "--lifecycle.telegram.api-url=" + telegram.apiUrl())) {
            // Only the outbox's inserts wait for the lock.
            outside.execute("""
        CREATE FUNCTION hold() RETURNS trigger AS $$ BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END $$ LANGUAGE plpgsql;
        CREATE TRIGGER hold BEFORE INSERT ON lifecycle_staged FOR EACH ROW WHEN (NEW.queue LIKE 'outbox:%') EXECUTE FUNCTION hold()""");
            TransactionTemplate transactions = context.getBean(TransactionTemplate.class);

            outside.execute((ConnectionCallback<Boolean>) blocker -> {
                try (Statement statement = blocker.createStatement()) {
                    statement.execute("SELECT pg_advisory_lock(1)");
                }
                transactions.executeWithoutResult(transaction -> {
                    context.publishEvent(new Ordered(1));
                    context.publishEvent(new Ordered(2));
                });
                expect(new Ordered(1), "invoice 1", "invoice 2");
                Waits.eventually(
                        () -> assertThat(outside.queryForList("SELECT lane FROM lifecycle_inbox", String.class))
                                .containsExactly("one for all", "one for all"));
                return true;
            });

            assertThat(telegram.awaitTexts(1, 2)).containsExactly("order 1", "order 2");
        }
    }

    @Test
    void anEventThatAnAsyncHandlerCouldLoseCannotBeScheduled() {
        try (var context = start(Map.of("hasty", Hasty.class, "billing", Billing.class))) {
            EventScheduler scheduler = context.getBean(EventScheduler.class);

            assertThatThrownBy(() -> scheduler.schedule("parcel", Duration.ZERO, new Parcel(1)))
                    .hasMessageContaining("hasty.on(Parcel) is @Async");
            scheduler.schedule("order", Duration.ZERO, new Ordered(2));

            expect("invoice 2");
        }
    }

    @Test
    void aBotAndItsDurableHandlersShareTwoConnections() {
        try (FakeTelegram telegram = FakeTelegram.start();
                var context = start(
                        Map.of("billing", Billing.class, "commands", Commands.class),
                        "--lifecycle.telegram.token=" + telegram.token(),
                        "--lifecycle.telegram.api-url=" + telegram.apiUrl())) {
            telegram.say(1, "/order 7");

            expect("invoice 7");
            assertThat(context.getBean(HikariDataSource.class)
                            .getHikariPoolMXBean()
                            .getActiveConnections())
                    .isLessThanOrEqualTo(2);
        }
    }

    @Test
    void anApplicationThatUsesNeitherGetsNoTableConnectionOrThread() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (var context = start(Map.of())) {
            context.publishEvent(new Ordered(1));

            assertThat(health(context).getStatus()).isEqualTo(Status.UP);
            assertThat(context.getBean(EventsLifecycle.class).managedQueues()).isEmpty();
            assertThat(context.getBean(HikariDataSource.class).isRunning()).isFalse();
            assertThat(outside.queryForList("SELECT 1 FROM pg_tables WHERE tablename LIKE 'lifecycle%'"))
                    .isEmpty();
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .noneMatch(thread -> thread.getName().matches("lifecycle-(events|storage).*"));
        }
    }

    @Test
    void theMemoryStorageIsRefusedUnlessATestAllowsIt() {
        Map<String, Class<?>> beans = Map.of("billing", Billing.class);
        assertThatThrownBy(() -> start(beans, "--lifecycle.storage.backend=memory"))
                .rootCause()
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("invoice", "PostgreSQL");

        try (var context = start(beans, "--lifecycle.storage.backend=memory", "--lifecycle.events.allow-memory=true")) {
            context.publishEvent(new Ordered(1));
            expect("invoice 1");
        }
    }
}
