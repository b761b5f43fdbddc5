package dev.lifecycle.spring.events;

import dev.lifecycle.events.EventOptions;
import dev.lifecycle.events.internal.EventDefaults;
import dev.lifecycle.spring.internal.ShutdownDeadline;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.env.Environment;
import org.springframework.util.unit.DataSize;

/**
 * The settings of durable events and schedules.
 *
 * @param maxPayloadSize How large the JSON of a durable or scheduled event may be. A larger one fails its caller.
 * @param types Classes that stored events may have, beside those that handlers declare and their subtypes.
 * @param drainTimeout How long shutdown waits for running durable handlers. At most, and by default, 80% of spring.lifecycle.timeout-per-shutdown-phase.
 * @param allowMemory Whether durable handlers may use the memory storage, which loses their events at a stop. For tests.
 */
@ConfigurationProperties("lifecycle.events")
public record EventsProperties(
        @DefaultValue(EventDefaults.MAX_PAYLOAD_KILOBYTES + "KB")
        DataSize maxPayloadSize,

        @Nullable List<Class<?>> types,
        @Nullable Duration drainTimeout,
        @DefaultValue("false") boolean allowMemory) {

    EventOptions toOptions(Environment environment) {
        return new EventOptions()
                .maxPayloadBytes((int) Math.min(Integer.MAX_VALUE, maxPayloadSize.toBytes()))
                .types(types == null ? new Class<?>[0] : types.toArray(Class<?>[]::new))
                .drainTimeout(ShutdownDeadline.resolve(environment, "lifecycle.events.drain-timeout", drainTimeout));
    }
}
