package dev.lifecycle.spring.actuate;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.queue.internal.ManagedQueue;
import dev.lifecycle.spring.bot.BotAutoConfiguration;
import dev.lifecycle.spring.bus.BusAutoConfiguration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The endpoint {@code lifecycle}, where it is exposed. */
@AutoConfiguration(after = {BusAutoConfiguration.class, BotAutoConfiguration.class})
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ConditionalOnBean(LifecycleBus.class)
@ConditionalOnAvailableEndpoint(LifecycleEndpoint.class)
@EnableConfigurationProperties(LifecycleEndpointProperties.class)
public final class LifecycleEndpointAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    LifecycleEndpoint lifecycleEndpoint(
            LifecycleBus bus,
            ObjectProvider<ManagedQueue.Source> queues,
            ObjectProvider<BotOperations> bots,
            LifecycleEndpointProperties properties) {
        return new LifecycleEndpoint(
                bus,
                new QueueOperations(() -> queues.orderedStream().toList()),
                bots.getIfUnique(),
                properties.showValues());
    }

    @Bean
    @ConditionalOnMissingBean
    @ConditionalOnAvailableEndpoint(exposure = EndpointExposure.WEB)
    LifecycleEndpointWebExtension lifecycleEndpointWebExtension(
            LifecycleEndpoint endpoint, LifecycleEndpointProperties properties) {
        return new LifecycleEndpointWebExtension(endpoint, properties);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Bot.class)
    @ConditionalOnSingleCandidate(Bot.class)
    static class WithBot {

        @Bean
        BotOperations lifecycleBotOperations(Bot bot) {
            return new BotOperations(bot);
        }
    }
}
