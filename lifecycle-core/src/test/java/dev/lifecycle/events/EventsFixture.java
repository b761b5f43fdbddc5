package dev.lifecycle.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bus.HandlerOptions;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.Listener;
import dev.lifecycle.database.DatabaseOptions;
import dev.lifecycle.database.internal.PostgresDatabase;
import dev.lifecycle.database.internal.SqliteDatabase;
import dev.lifecycle.queue.internal.store.JdbcQueueStorage;
import dev.lifecycle.queue.spi.QueueBacklog;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.scheduling.support.CronExpression;

/** Processes of an application, each a bus with its durable events, on one storage and with one clock. */
abstract class EventsFixture {

    sealed interface OrderEvent {
        int order();
    }

    record Placed(int order) implements OrderEvent {}

    record Paid(int order) implements OrderEvent {}

    @TempDir
    Path directory;

    final AdjustableClock clock = new AdjustableClock();
    final List<Object> heard = new CopyOnWriteArrayList<>();
    final List<EventDelivery> deliveries = new CopyOnWriteArrayList<>();
    final EventOptions options = new EventOptions().cronParser(text -> CronExpression.parse(text)::next);
    private final List<Node> nodes = new ArrayList<>();
    private QueueStorage observed;

    /** Null for SQLite. */
    DataSource postgres;

    final class Node implements AutoCloseable {
        final LifecycleBus bus = LifecycleBus.builder().clock(clock).build();
        final DurableEvents events = postgres == null
                ? DurableEvents.sqlite(bus, directory, options)
                : DurableEvents.postgres(bus, postgres, options);
        final EventScheduler scheduler = events.scheduler();

        <T> Node handle(String owner, Class<T> type, HandlerOptions<T> handlerOptions, Listener<T> listener) {
            bus.owner(owner).register(type, handlerOptions, listener);
            return this;
        }

        Node started() {
            events.start();
            return this;
        }

        @Override
        public void close() {
            events.close();
            bus.close();
        }
    }

    void use(String backend) {
        postgres = backend.equals("postgres")
                ? Postgres.dataSource(Postgres.shared().newDatabase())
                : null;
    }

    Node node() {
        var node = new Node();
        nodes.add(node);
        return node;
    }

    static <T extends OrderEvent> HandlerOptions<T> byOrder(String id) {
        return new HandlerOptions<T>().durable(id).key(OrderEvent::order);
    }

    void hear(Object event) {
        deliveries.add(EventDelivery.current());
        heard.add(event);
    }

    void expect(Object... events) {
        Waits.eventually(() -> assertThat(heard).containsExactly(events));
    }

    /** The storage as another process sees it. */
    QueueStorage storage() {
        if (observed == null) {
            observed = new JdbcQueueStorage(
                    postgres == null
                            ? new SqliteDatabase(directory, new DatabaseOptions())
                            : new PostgresDatabase(postgres, new DatabaseOptions()));
        }
        return observed;
    }

    QueueBacklog backlog(String queue) {
        return storage().backlog(queue, clock.instant());
    }

    /** Waits until nothing is due any more. */
    void settle() {
        Waits.until(() -> Stream.concat(
                        Stream.of(backlog("schedules")), storage().backlogs("events:", clock.instant()).stream())
                .allMatch(queue -> queue.due() == 0));
    }

    @AfterEach
    void closeAll() {
        nodes.forEach(Node::close);
        if (observed != null) {
            observed.close();
        }
    }
}
