package dev.lifecycle.bus.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bus.BusStatistics;
import dev.lifecycle.bus.HandlerInfo;
import dev.lifecycle.bus.Hook;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts what a bus does, and passes changes on to its monitor. Thread-safe. */
final class BusCounters implements BusStatistics {

    static final int COUNTED_NAMES = 500;

    final PaddedCounter queued = new PaddedCounter();
    final AtomicInteger tasks = new AtomicInteger();
    volatile boolean timed;

    /** Whether calls are timed or traced. */
    volatile boolean watched;

    private final LongAdder failures = new LongAdder();

    private final Map<String, LongAdder> events = new ConcurrentHashMap<>();
    private final SubscriptionRegistry registry;

    @GuardedBy("events")
    private @Nullable BusMonitor monitor;

    BusCounters(SubscriptionRegistry registry) {
        this.registry = registry;
    }

    @Override
    public int queuedEvents() {
        return queued.count();
    }

    @Override
    public int runningTasks() {
        return tasks.get();
    }

    @Override
    public long failures() {
        return failures.sum();
    }

    @Override
    public Map<String, Long> eventCounts() {
        Map<String, Long> counts = new TreeMap<>();
        events.forEach((event, count) -> counts.put(event, count.sum()));
        return counts;
    }

    @Override
    public List<HandlerInfo> handlers() {
        return registry.all().stream()
                .map(each -> new HandlerInfo(each.name, each.owner, each.priority, each.once))
                .sorted(Comparator.comparing(HandlerInfo::event)
                        .thenComparing(HandlerInfo::priority, Comparator.reverseOrder())
                        .thenComparing(HandlerInfo::owner))
                .toList();
    }

    void monitor(BusMonitor monitor) {
        registry.monitor(monitor);
        timed = monitor.timesHandlers();
        if (timed) {
            watched = true;
        }
        synchronized (events) {
            this.monitor = monitor;
            events.forEach((event, count) -> monitor.counterAdded(event, count::sum));
        }
    }

    void failed(String event, String owner) {
        failures.increment();
        synchronized (events) {
            if (monitor != null) {
                monitor.handlerFailed(event, owner);
            }
        }
    }

    void count(EventRoute route, @Nullable Hook<?> hook) {
        LongAdder counter = route.counter;
        if (counter == null) {
            counter = counterFor(route.event, hook != null && hook.isObserved());
            route.counter = counter;
        }
        counter.increment();
    }

    private LongAdder counterFor(String event, boolean observed) {
        if (event.equals(EventNames.EVERYTHING)) {
            throw EventNames.refused(event, "can be listened to, but not triggered");
        }
        LongAdder known = events.get(event);
        if (known != null) {
            return known;
        }
        synchronized (events) {
            // Observed hooks have room of their own, so that names made at run time do not crowd them out.
            int limit = observed ? 2 * COUNTED_NAMES : COUNTED_NAMES;
            String name = events.size() < limit ? event : OTHER;
            var fresh = new LongAdder();
            LongAdder present = events.putIfAbsent(name, fresh);
            if (present == null && monitor != null) {
                monitor.counterAdded(name, fresh::sum);
            }
            return present == null ? fresh : present;
        }
    }
}
