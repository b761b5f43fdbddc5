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
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The meters read the bus's own counts, so an event costs the same with and without them. */
final class BusMeters implements BusMonitor {

    /** Past this many pairs of event and owner the event is tagged "other"; past twice as many, the owner too. */
    static final int TAGGED_PAIRS = 2_000;

    private static final int MOST_PENDING_REMOVALS = 64;
    private static final Executor A_SECOND_LATER =
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run);

    private static final Pair UNTAGGED = new Pair(BusStatistics.OTHER, BusStatistics.OTHER);

    private final Map<Pair, LongAdder> failures = new HashMap<>();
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
        // So that the meter exists before the first failure.
        failuresOf(UNTAGGED).add(statistics.failures());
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
        Handlers same = handlers.computeIfAbsent(bounded(event, owner, handlers.keySet()), Handlers::new);
        same.add(1);
        return same;
    }

    @Override
    public synchronized void handlerFailed(String event, String owner) {
        failuresOf(bounded(event, owner, failures.keySet())).increment();
    }

    private synchronized LongAdder failuresOf(Pair pair) {
        return failures.computeIfAbsent(pair, same -> {
            var count = new LongAdder();
            FunctionCounter.builder("lifecycle.handler.failures", count, LongAdder::sum)
                    .description("Handlers that failed")
                    .tags("event", pair.event, "owner", pair.owner)
                    .register(registry);
            return count;
        });
    }

    private static Pair bounded(String event, String owner, Set<Pair> present) {
        var pair = new Pair(event, owner);
        if (present.size() >= TAGGED_PAIRS && !present.contains(pair)) {
            pair = new Pair(BusStatistics.OTHER, owner);
        }
        return present.size() >= 2 * TAGGED_PAIRS && !present.contains(pair) ? UNTAGGED : pair;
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
                            .description("Time in a handler, until its work ends")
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
