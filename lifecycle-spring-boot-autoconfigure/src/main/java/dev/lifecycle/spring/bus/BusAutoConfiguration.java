package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.BusErrorHandler;
import dev.lifecycle.bus.Emitter;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusEngine;
import dev.lifecycle.hooks.internal.CoreHooks;
import dev.lifecycle.spring.ReactiveEventPublisher;
import dev.lifecycle.spring.internal.AnnotatedMethods;
import dev.lifecycle.spring.internal.ShutdownDeadline;
import dev.lifecycle.spring.internal.ThreadFactories;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import reactor.core.publisher.Mono;

/** The bus, its annotated handlers and its shutdown. A child context adds its handlers to its parent's bus. */
@AutoConfiguration
@EnableConfigurationProperties(BusProperties.class)
public final class BusAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    LifecycleBus lifecycleBus(
            BusProperties properties,
            Environment environment,
            ObjectProvider<BusErrorHandler> errorHandlers,
            ObjectProvider<LifecycleClock> clock) {
        return newBus(properties, environment, errorHandlers, clock);
    }

    static LifecycleBus newBus(
            BusProperties properties,
            Environment environment,
            ObjectProvider<BusErrorHandler> errorHandlers,
            ObjectProvider<LifecycleClock> clock) {
        return LifecycleBus.builder()
                .queueCapacity(properties.queueCapacity())
                .maxThreads(properties.maxThreads())
                .clock(clock.getIfAvailable(LifecycleClock::system))
                .drainTimeout(drainTimeout(properties, environment))
                .threadFactory(ThreadFactories.named(environment, "bus"))
                // Looked up late, so that an error handler can itself use the bus.
                .errorHandler(BusErrorHandler.of(
                        failure -> errorHandlers.orderedStream().forEach(handler -> handler.onFailure(failure))))
                .build();
    }

    @Bean
    @ConditionalOnMissingBean
    CoreHooks lifecycleCoreHooks(LifecycleBus bus) {
        return new CoreHooks(bus);
    }

    @Bean
    @ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
    AnnotatedMethods lifecycleAnnotatedMethods(ConfigurableListableBeanFactory beans) {
        return new AnnotatedMethods(beans);
    }

    @Bean
    static TransactionManagerPostProcessor lifecycleTransactionManagerPostProcessor() {
        return new TransactionManagerPostProcessor();
    }

    /** A bean apart from the bus, so that a test can replace it with a mock while the bus goes on working. */
    @Bean
    @Primary
    @ConditionalOnMissingBean(ignored = LifecycleBus.class, search = SearchStrategy.CURRENT)
    Emitter lifecycleEmitter(LifecycleBus bus, ConfigurableListableBeanFactory beans) {
        LifecycleBus mock = MockedBus.mockIn(beans);
        return mock != null ? mock : BusEngine.of(bus).emitter(null);
    }

    @Bean
    static EarlyEvents lifecycleEarlyEvents(ConfigurableApplicationContext context) {
        return new EarlyEvents(context);
    }

    @Bean
    LifecycleHandlerRegistrar lifecycleAnnotatedHandlers(
            LifecycleBus bus,
            AnnotatedMethods methods,
            EarlyEvents earlyEvents,
            CoreHooks coreHooks,
            ConfigurableApplicationContext context) {
        return new LifecycleHandlerRegistrar(bus, methods, earlyEvents, coreHooks, context);
    }

    @Bean
    @ConditionalOnMissingBean
    BusLifecycle lifecycleBusLifecycle(
            LifecycleBus bus, CoreHooks coreHooks, BusProperties properties, ConfigurableApplicationContext context) {
        return new BusLifecycle(bus, coreHooks, drainTimeout(properties, context.getEnvironment()), context);
    }

    private static Duration drainTimeout(BusProperties properties, Environment environment) {
        return ShutdownDeadline.resolve(environment, "lifecycle.bus.drain-timeout", properties.drainTimeout());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Mono.class)
    static class Reactive {

        @Bean
        @ConditionalOnMissingBean
        ReactiveEventPublisher lifecycleReactiveEventPublisher(Emitter emitter, LifecycleBus bus) {
            return new ReactiveEmitter(emitter, BusEngine.of(bus));
        }
    }
}
