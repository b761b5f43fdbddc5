package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.LifecycleBus;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

/** The meters of the bus, where the application has a registry. */
@AutoConfiguration(
        after = BusAutoConfiguration.class,
        afterName = {
            "org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration",
            "org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration"
        })
@ConditionalOnClass(MeterRegistry.class)
@ConditionalOnBean({MeterRegistry.class, BusProperties.class})
public final class BusMetricsAutoConfiguration {

    @Bean
    @Lazy(false)
    @ConditionalOnMissingBean
    BusMeters lifecycleBusMeters(LifecycleBus bus, MeterRegistry registry, BusProperties properties) {
        var meters = new BusMeters(registry, properties.timeHandlers());
        meters.follow(bus);
        return meters;
    }
}
