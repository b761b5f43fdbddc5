package dev.lifecycle.spring.slack;

import dev.lifecycle.slack.SlackAdapter;
import dev.lifecycle.slack.SlackReceiver;
import dev.lifecycle.spring.internal.webhook.EarlyBodyFilter;
import dev.lifecycle.spring.internal.webhook.MountedWebhooks;
import dev.lifecycle.spring.internal.webhook.MvcWebhooks;
import dev.lifecycle.spring.internal.webhook.WebFluxWebhooks;
import dev.lifecycle.spring.internal.webhook.WebhookEndpoint;
import java.util.Map;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;

/** Serves Slack's signed requests on the application's own web server. */
@AutoConfiguration(after = SlackAutoConfiguration.class)
@ConditionalOnClass(SlackAdapter.class)
@ConditionalOnSingleCandidate(SlackAdapter.class)
@ConditionalOnWebApplication
public final class SlackHttpAutoConfiguration {

    private static MountedWebhooks mount(SlackAdapter adapter, SlackProperties properties, Environment environment) {
        String path = MountedWebhooks.normalized(properties.path());
        return new MountedWebhooks(
                adapter.mountReceiver()
                        .map(receiver -> Map.of(path.isEmpty() ? "/" : path, endpointFor(receiver)))
                        .orElse(Map.of()),
                environment);
    }

    private static WebhookEndpoint endpointFor(SlackReceiver receiver) {
        return request -> receiver.handle(
                        request.method(),
                        request.headers(),
                        () -> request.body().apply(SlackReceiver.MAX_BODY_BYTES))
                .thenApply(result -> new WebhookEndpoint.Answered(result.status(), result.text()));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.reactive.function.server.RouterFunction")
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class WebFlux {

        @Bean
        @Lazy(false)
        @Order(Ordered.HIGHEST_PRECEDENCE)
        WebFluxWebhooks lifecycleSlackRequests(
                SlackAdapter adapter, SlackProperties properties, Environment environment) {
            return new WebFluxWebhooks(mount(adapter, properties, environment));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.servlet.function.RouterFunction")
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Mvc {

        @Bean
        @Lazy(false)
        @Order(Ordered.HIGHEST_PRECEDENCE)
        MvcWebhooks lifecycleSlackRequests(SlackAdapter adapter, SlackProperties properties, Environment environment) {
            return new MvcWebhooks(mount(adapter, properties, environment));
        }

        @Bean
        EarlyBodyFilter lifecycleSlackBodyFilter(
                SlackAdapter adapter, SlackProperties properties, Environment environment) {
            return new EarlyBodyFilter(
                    mount(adapter, properties, environment),
                    MountedWebhooks.pathIn(environment, "spring.mvc.servlet.path"),
                    SlackReceiver.MAX_BODY_BYTES);
        }
    }
}
