package dev.lifecycle.events;

import dev.lifecycle.SetupException;
import dev.lifecycle.bus.internal.BusDefaults;
import dev.lifecycle.events.internal.EventDefaults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The settings of durable events and schedules. Read once, when {@link DurableEvents} is created. Not thread-safe. */
public final class EventOptions {

    private final List<Class<?>> types = new ArrayList<>();
    private int maxPayloadBytes = EventDefaults.MAX_PAYLOAD_KILOBYTES * 1024;
    private Duration drainTimeout = BusDefaults.DRAIN_TIMEOUT;
    private @Nullable CronParser cronParser;

    /** Creates the default options. */
    public EventOptions() {}

    /** Adds classes that events may have, beside those that handlers declare and their sealed subtypes. */
    public EventOptions types(Class<?>... added) {
        types.addAll(List.of(added));
        return this;
    }

    /** The classes that were added. */
    public List<Class<?>> types() {
        return List.copyOf(types);
    }

    /** Sets how large an event's JSON may be. The default is 64 KiB. */
    public EventOptions maxPayloadBytes(int bytes) {
        if (bytes < 1) {
            throw new SetupException(
                    "lifecycle.events.max-payload-size is " + bytes + " bytes.", "Set it to a size such as 64KB.");
        }
        maxPayloadBytes = bytes;
        return this;
    }

    /** How large an event's JSON may be. */
    public int maxPayloadBytes() {
        return maxPayloadBytes;
    }

    /** Sets how long a stop waits for running handlers before it interrupts them. The default is 24 s. */
    public EventOptions drainTimeout(Duration timeout) {
        if (timeout.isNegative()) {
            throw new SetupException(
                    "lifecycle.events.drain-timeout is negative.", "Set it to a duration such as 10s.");
        }
        drainTimeout = timeout;
        return this;
    }

    /** How long a stop waits for running handlers. */
    public Duration drainTimeout() {
        return drainTimeout;
    }

    /** Sets what reads cron expressions. Without it the scheduler refuses them. */
    public EventOptions cronParser(CronParser parser) {
        cronParser = parser;
        return this;
    }

    /** What reads cron expressions, if anything. */
    public Optional<CronParser> cronParser() {
        return Optional.ofNullable(cronParser);
    }
}
