package dev.lifecycle.spring.events;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.events.internal.EventQueueStatus;
import dev.lifecycle.events.internal.EventRuntime;
import dev.lifecycle.internal.Deadline;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The gauges of each queue of events and schedules. They read the storage when scraped, at most once in two seconds. */
final class EventMeters implements MeterBinder {

    private static final Duration FRESH = Duration.ofSeconds(2);

    private final EventsLifecycle lifecycle;

    @GuardedBy("this")
    private @Nullable List<EventQueueStatus> last;

    @GuardedBy("this")
    private Deadline staleAt = Deadline.in(Duration.ZERO);

    EventMeters(EventsLifecycle lifecycle) {
        this.lifecycle = lifecycle;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Set<String> registered = ConcurrentHashMap.newKeySet();
        lifecycle
                .whenUsed()
                .thenAccept(runtime -> runtime.onQueue(queue -> {
                    if (registered.add(queue)) {
                        register(registry, runtime, queue);
                    }
                }));
    }

    private void register(MeterRegistry registry, EventRuntime runtime, String queue) {
        BiFunction<String, ToDoubleFunction<EventQueueStatus>, Gauge.Builder<?>> gauge =
                (name, figure) -> Gauge.builder("lifecycle.durable." + name, () -> read(runtime, queue, figure))
                        .tag("queue", queue);
        gauge.apply("backlog", status -> status.backlog().due())
                .description("Stored events that are due and not finished")
                .register(registry);
        gauge.apply("scheduled", status -> status.backlog().later())
                .description("Schedules and retries that are not due yet")
                .register(registry);
        gauge.apply("age", status -> status.backlog().oldestAge().toMillis() / 1000.0)
                .description("How long the oldest due event has waited")
                .baseUnit("seconds")
                .register(registry);
        gauge.apply("failed", status -> status.backlog().failed())
                .description("Events that are kept as failed")
                .register(registry);
        gauge.apply("waiting", EventQueueStatus::waiting)
                .description("Events whose handler or class this process lacks")
                .register(registry);
    }

    /** Not a number while the storage is unreachable. */
    private synchronized double read(EventRuntime runtime, String queue, ToDoubleFunction<EventQueueStatus> figure) {
        if (staleAt.hasPassed()) {
            try {
                last = runtime.status();
            } catch (StorageException outage) {
                last = null;
            }
            staleAt = Deadline.in(FRESH);
        }
        List<EventQueueStatus> queues = last;
        return queues == null
                ? Double.NaN
                : queues.stream()
                        .filter(status -> status.backlog().queue().equals(queue))
                        .mapToDouble(figure)
                        .sum();
    }
}
