package dev.lifecycle.spring.actuate;

import dev.lifecycle.bus.BusStatistics;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The meters of one account's requests to its platform. */
final class RequestMeters {

    /** More than a bot calls. Past it, a method is tagged "other". */
    static final int TAGGED_METHODS = 300;

    private static final int TOO_MANY_REQUESTS = 429;

    private final Map<String, Map<Integer, Timer>> timers = new ConcurrentHashMap<>();
    private final MeterRegistry registry;
    private final String prefix;
    private final Tags tags;
    private final Counter rateLimited;

    RequestMeters(MeterRegistry registry, String platform, String adapter) {
        this.prefix = "lifecycle." + platform;
        this.registry = registry;
        this.tags = Tags.of("adapter", adapter);
        this.rateLimited = Counter.builder(prefix + ".rate.limited")
                .description("Requests that the platform answered with 429")
                .tags(tags)
                .register(registry);
    }

    /** Records one attempt. It does not block. */
    void attempted(String method, int status, long nanos) {
        Map<Integer, Timer> byStatus = timers.get(method);
        Timer timer = byStatus == null ? null : byStatus.get(status);
        (timer == null ? timerFor(method, status) : timer).record(nanos, TimeUnit.NANOSECONDS);
        if (status == TOO_MANY_REQUESTS) {
            rateLimited.increment();
        }
    }

    private Timer timerFor(String method, int status) {
        String name = timers.size() < TAGGED_METHODS || timers.containsKey(method) ? method : BusStatistics.OTHER;
        // Telegram ignores the letter case, and telegrambots-meta spells some methods otherwise than the adapter.
        return timers.computeIfAbsent(name, unknown -> new ConcurrentHashMap<>())
                .computeIfAbsent(
                        status,
                        unknown -> Timer.builder(prefix + ".requests")
                                .description("Time of one attempt at a request to the platform")
                                .tags(tags.and(
                                        "method", name.toLowerCase(Locale.ROOT), "status", Integer.toString(status)))
                                .register(registry));
    }
}
