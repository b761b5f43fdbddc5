package dev.lifecycle.spring.telegram;

import dev.lifecycle.spring.internal.webhook.MountedWebhooks;
import dev.lifecycle.spring.internal.webhook.MvcWebhooks;
import dev.lifecycle.spring.internal.webhook.WebFluxWebhooks;
import dev.lifecycle.telegram.TelegramAdapter;
import jakarta.servlet.ServletContext;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;

/** Serves the accounts' webhooks on the application's own web server. */
@AutoConfiguration(after = TelegramAutoConfiguration.class)
@ConditionalOnClass(TelegramAdapter.class)
@ConditionalOnBean(TelegramAdapter.class)
@ConditionalOnWebApplication
public final class WebhookAutoConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.reactive.function.server.RouterFunction")
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class WebFlux {

        @Bean
        @Lazy(false)
        @Order(Ordered.HIGHEST_PRECEDENCE)
        WebFluxWebhooks lifecycleWebhooks(ObjectProvider<TelegramAdapter> adapters, Environment environment) {
            return new WebFluxWebhooks(TelegramWebhooks.mount(
                    adapters, MountedWebhooks.pathIn(environment, "spring.webflux.base-path"), environment));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.servlet.function.RouterFunction")
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Mvc {

        @Bean
        @Lazy(false)
        @Order(Ordered.HIGHEST_PRECEDENCE)
        MvcWebhooks lifecycleWebhooks(
                ObjectProvider<TelegramAdapter> adapters,
                Environment environment,
                ObjectProvider<ServletContext> servletContext) {
            ServletContext context = servletContext.getIfAvailable();
            String basePath = (context == null ? "" : context.getContextPath())
                    + MountedWebhooks.pathIn(environment, "spring.mvc.servlet.path");
            return new MvcWebhooks(TelegramWebhooks.mount(adapters, basePath, environment));
        }
    }
}
