package dev.lifecycle.spring.actuate;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusEngine;
import dev.lifecycle.spring.bus.BusAutoConfiguration;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

/** A span for each call of a handler on the bus, where the application has a tracer. */
@AutoConfiguration(
        after = BusAutoConfiguration.class,
        afterName = "org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration")
@ConditionalOnClass(Tracer.class)
@ConditionalOnBean({ObservationRegistry.class, LifecycleBus.class})
public final class BusObservationAutoConfiguration {

    @Bean
    @Lazy(false)
    @ConditionalOnMissingBean(name = "lifecycleBusObservations")
    InitializingBean lifecycleBusObservations(
            LifecycleBus bus, ObservationRegistry registry, ObjectProvider<Tracer> tracers) {
        return () -> {
            // Boot makes the tracer that does nothing when no tracing library is bridged.
            if (tracers.stream().anyMatch(tracer -> !tracer.equals(Tracer.NOOP))) {
                BusEngine.of(bus).trace(new BusObservations(registry));
            }
        };
    }
}
