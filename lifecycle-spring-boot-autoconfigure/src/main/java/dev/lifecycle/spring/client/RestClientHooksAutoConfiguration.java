package dev.lifecycle.spring.client;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.internal.ClientHooks;
import dev.lifecycle.spring.bus.BusAutoConfiguration;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.restclient.RestClientCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.web.client.RestClient;

/** {@code client.request.*} from the clients that Boot's {@code RestClient.Builder} makes. */
@AutoConfiguration(after = BusAutoConfiguration.class)
@ConditionalOnClass({RestClient.class, RestClientCustomizer.class})
@ConditionalOnBean(LifecycleBus.class)
public final class RestClientHooksAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(name = "lifecycleRestClientHooks")
    RestClientHooks lifecycleRestClientHooks(LifecycleBus bus, ObjectProvider<ObservationRegistry> registries) {
        return new RestClientHooks(new ClientHooks(bus), registries.stream());
    }
}
