package dev.lifecycle.spring.bus;

import dev.lifecycle.SetupException;
import dev.lifecycle.bus.internal.BusDefaults;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the bus.
 *
 * @param queueCapacity How many fired events may wait before fire holds its caller. Nothing is dropped.
 * @param maxThreads The most threads for fire, and as many again for emit.
 * @param drainTimeout How long shutdown waits for unfinished events. At most, and by default, 80% of
 *     spring.lifecycle.timeout-per-shutdown-phase.
 * @param timeHandlers Whether to record lifecycle.handler.duration, which costs more than the dispatch itself.
 */
@ConfigurationProperties("lifecycle.bus")
public record BusProperties(
        @DefaultValue("" + BusDefaults.QUEUE_CAPACITY) int queueCapacity,
        @DefaultValue("" + BusDefaults.MAX_THREADS) int maxThreads,
        @Nullable Duration drainTimeout,
        @DefaultValue("false") boolean timeHandlers) {

    /** Refuses values that cannot work. */
    public BusProperties {
        requirePositive("queue-capacity", queueCapacity);
        requirePositive("max-threads", maxThreads);
    }

    private static void requirePositive(String key, int value) {
        if (value < 1) {
            throw new SetupException(
                    "lifecycle.bus." + key + " is " + value + ".",
                    "Set it to at least 1, or remove it for the default.");
        }
    }
}
