package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.BusStatistics;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusEngine;
import dev.lifecycle.bus.internal.BusMonitor;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The meters read the bus's own counts, so an event costs the same with and without them. */
final class BusMeters implements BusMonitor {

    /** Past this many pairs of event and owner the event is tagged "other"; past twice as many, the owner too. */
    static final int TAGGED_PAIRS = 2_000;

    private static final int MOST_PENDING_REMOVALS = 64;
    private static final Executor A_SECOND_LATER =
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run);

    private final MeterRegistry registry;
    private final boolean timesHandlers;
    private final Map<Pair, Handlers> handlers = new HashMap<>();

    // Making and removing a meter costs more than a registration, and a handler that goes often comes back at once.
    private final List<Handlers> pendingRemovals = new ArrayList<>();

    // Micrometer refers to what a function counter reads only weakly.
    private final List<LongSupplier> eventCounts = new ArrayList<>();

    BusMeters(MeterRegistry registry, boolean timesHandlers) {
        this.registry = registry;
        this.timesHandlers = timesHandlers;
    }

    void follow(LifecycleBus bus) {
        BusStatistics statistics = bus.statistics();
        FunctionCounter.builder("lifecycle.handler.failures", statistics, BusStatistics::failures)
                .description("Handlers that failed")
                .register(registry);
        Gauge.builder("lifecycle.bus.queue", statistics, BusStatistics::queuedEvents)
                .description("Fired events that wait to run")
                .register(registry);
        Gauge.builder("lifecycle.tasks", statistics, BusStatistics::runningTasks)
                .description("Spawned tasks that are running")
                .register(registry);
        BusEngine.of(bus).monitor(this);
    }

    @Override
    public synchronized HandlerMonitor handlerAdded(String event, String owner) {
        var pair = new Pair(event, owner);
        if (handlers.size() >= TAGGED_PAIRS && !handlers.containsKey(pair)) {
            pair = new Pair(BusStatistics.OTHER, owner);
        }
        if (handlers.size() >= 2 * TAGGED_PAIRS && !handlers.containsKey(pair)) {
            pair = new Pair(BusStatistics.OTHER, BusStatistics.OTHER);
        }
        Handlers same = handlers.computeIfAbsent(pair, Handlers::new);
        same.add(1);
        return same;
    }

    @Override
    public synchronized void counterAdded(String event, LongSupplier count) {
        eventCounts.add(count);
        FunctionCounter.builder("lifecycle.events", count, LongSupplier::getAsLong)
                .description("Triggered events")
                .tag("event", event)
                .register(registry);
    }

    @Override
    public boolean timesHandlers() {
        return timesHandlers;
    }

    private synchronized void removeUnused() {
        pendingRemovals.forEach(Handlers::removeIfUnused);
        pendingRemovals.clear();
    }

    private record Pair(String event, String owner) {}

    /** The handlers of one owner on one name. Their meters go within a second of the last of them. */
    private final class Handlers implements HandlerMonitor {

        private final AtomicInteger count = new AtomicInteger();
        private final Pair pair;
        private final Gauge gauge;
        private final @Nullable Timer timer;
        private boolean removalPending;

        Handlers(Pair pair) {
            this.pair = pair;
            Tags tags = Tags.of("event", pair.event, "owner", pair.owner);
            gauge = Gauge.builder("lifecycle.hooks", count, AtomicInteger::get)
                    .description("Registered handlers")
                    .tags(tags)
                    .register(registry);
            timer = timesHandlers
                    ? Timer.builder("lifecycle.handler.duration")
                            .description("Time in a handler, until it returns")
                            .tags(tags)
                            .register(registry)
                    : null;
        }

        @Override
        public void ran(long nanos) {
            if (timer != null) {
                timer.record(nanos, TimeUnit.NANOSECONDS);
            }
        }

        @Override
        public void removed() {
            synchronized (BusMeters.this) {
                if (add(-1) > 0 || removalPending) {
                    return;
                }
                if (pendingRemovals.size() == MOST_PENDING_REMOVALS) {
                    removeIfUnused();
                    return;
                }
                if (pendingRemovals.isEmpty()) {
                    A_SECOND_LATER.execute(BusMeters.this::removeUnused);
                }
                removalPending = pendingRemovals.add(this);
            }
        }

        /** Under the lock, so no atomic step is needed. */
        private int add(int change) {
            int sum = count.get() + change;
            count.lazySet(sum);
            return sum;
        }

        private void removeIfUnused() {
            removalPending = false;
            if (count.get() == 0) {
                handlers.remove(pair);
                registry.remove(gauge);
                if (timer != null) {
                    registry.remove(timer);
                }
            }
        }
    }
}
