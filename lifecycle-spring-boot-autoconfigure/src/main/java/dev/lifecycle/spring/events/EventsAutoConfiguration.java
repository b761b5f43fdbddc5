package dev.lifecycle.spring.events;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.DurableDispatch;
import dev.lifecycle.events.EventScheduler;
import dev.lifecycle.events.internal.EventRuntime;
import dev.lifecycle.internal.Threads;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.spring.bus.BusAutoConfiguration;
import dev.lifecycle.spring.internal.ThreadFactories;
import dev.lifecycle.spring.internal.Transactions;
import dev.lifecycle.spring.storage.StorageAutoConfiguration;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.support.CronExpression;

/** Durable handlers and the scheduler. An application that uses neither gets no table, connection or thread. */
@AutoConfiguration(after = {BusAutoConfiguration.class, StorageAutoConfiguration.class})
@ConditionalOnBean({LifecycleBus.class, QueueStorage.class})
@ConditionalOnMissingBean(EventsLifecycle.class)
@EnableConfigurationProperties(EventsProperties.class)
public final class EventsAutoConfiguration {

    @Bean
    @Lazy
    EventRuntime lifecycleEventRuntime(
            LifecycleBus bus, QueueStorage storage, EventsProperties properties, ApplicationContext context) {
        Environment environment = context.getEnvironment();
        return new EventRuntime(
                bus,
                storage,
                properties.toOptions(environment).cronParser(text -> CronExpression.parse(text)::next),
                new EventRuntime.Host(
                        // The others are few, and block in the database's driver.
                        name -> name.endsWith("worker")
                                ? ThreadFactories.named(environment, name)
                                : Threads.named(name),
                        Transactions::current,
                        new SubtypeScanner(context)));
    }

    @Bean
    @Lazy(false)
    EventsLifecycle lifecycleEventsLifecycle(
            LifecycleBus bus, ObjectProvider<EventRuntime> runtime, EventsProperties properties) {
        var lifecycle = new EventsLifecycle(runtime::getObject, properties.allowMemory());
        DurableDispatch.of(bus).install(lifecycle.sink());
        DurableDispatch.of(bus).onIdleCheck(() -> {
            EventRuntime started = lifecycle.runtime();
            return started == null || started.isIdle();
        });
        return lifecycle;
    }

    /** Lazy, so that it exists only if the application asks for it. That is what starts the queue of schedules. */
    @Bean
    @Lazy
    @ConditionalOnMissingBean
    EventScheduler lifecycleEventScheduler(EventsLifecycle lifecycle, EventRuntime runtime) {
        lifecycle.use();
        return runtime.scheduler();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static class Meters {

        @Bean
        EventMeters lifecycleEventMeters(EventsLifecycle lifecycle) {
            return new EventMeters(lifecycle);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static class HealthCheck {

        @Bean
        @ConditionalOnEnabledHealthIndicator("lifecycle-events")
        @ConditionalOnMissingBean(name = "lifecycleEventsHealthIndicator")
        EventsHealthIndicator lifecycleEventsHealthIndicator(EventsLifecycle lifecycle) {
            return new EventsHealthIndicator(lifecycle);
        }
    }
}
