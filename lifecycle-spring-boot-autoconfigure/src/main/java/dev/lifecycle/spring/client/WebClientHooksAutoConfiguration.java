package dev.lifecycle.spring.client;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.internal.ClientHooks;
import dev.lifecycle.spring.bus.BusAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.webclient.WebClientCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.web.reactive.function.client.WebClient;

/** {@code client.request.*} from the clients that Boot's {@code WebClient.Builder} makes. */
@AutoConfiguration(after = BusAutoConfiguration.class)
@ConditionalOnClass({WebClient.class, WebClientCustomizer.class})
@ConditionalOnBean(LifecycleBus.class)
public final class WebClientHooksAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(name = "lifecycleWebClientHooks")
    WebClientHooks lifecycleWebClientHooks(LifecycleBus bus) {
        return new WebClientHooks(new ClientHooks(bus));
    }
}
