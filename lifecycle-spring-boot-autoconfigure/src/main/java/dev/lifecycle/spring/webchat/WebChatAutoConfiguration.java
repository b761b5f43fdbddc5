package dev.lifecycle.spring.webchat;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.spring.bot.BotAutoConfiguration;
import dev.lifecycle.webchat.WebChatAdapter;
import dev.lifecycle.webchat.WebChatOptions;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnNotWebApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** The chat page's adapter and its routes, where the properties switch it on. */
@AutoConfiguration(before = BotAutoConfiguration.class)
@ConditionalOnBooleanProperty("lifecycle.webchat.enabled")
@EnableConfigurationProperties(WebChatProperties.class)
public final class WebChatAutoConfiguration {

    private static final String ADAPTER = "dev.lifecycle.webchat.WebChatAdapter";

    @Bean
    @Lazy(false)
    @ConditionalOnMissingClass(ADAPTER)
    @SuppressWarnings("DoNotCallSuggester") // Spring calls it, so that the start fails.
    Object lifecycleMissingWebChat() {
        throw new SetupException(
                "lifecycle.webchat.enabled is true, and the chat page is not on the class path.",
                "Add the dependency dev.lifecycle:lifecycle-webchat.");
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = ADAPTER)
    @ImportRuntimeHints(Hints.class)
    static class Account {

        /** A servlet container keeps about 100 kB of buffers for each open request. */
        private static final int HELD_ON_SERVLETS = 250;

        /** Last among the adapters, as the injected Messenger sends as the first. */
        @Bean
        @Order(Ordered.LOWEST_PRECEDENCE)
        @ConditionalOnMissingBean
        WebChatAdapter webChatAdapter(WebChatProperties properties, ApplicationContext context) {
            if (context.getEnvironment().getProperty("lifecycle.cluster.enabled", Boolean.class, false)) {
                throw new SetupException(
                        "The web chat cannot run in a cluster: a chat's node is not the one that its page is connected to.",
                        "Serve the page from an application of its own, or switch one of the two off.");
            }
            // The bot needs the adapter, so it is fetched only when a page asks for its texts.
            Supplier<Translator> texts =
                    SingletonSupplier.of(() -> context.getBean(Bot.class).translator());
            // WebFlux can run in a servlet container too.
            boolean onServlets = ClassUtils.isPresent("jakarta.servlet.Servlet", context.getClassLoader())
                    && !context.containsBean("nettyReactiveWebServerFactory");
            int held = onServlets ? HELD_ON_SERVLETS : Integer.MAX_VALUE;
            return new WebChatAdapter(new WebChatOptions()
                    .hosts(properties.hosts())
                    .languages(properties.languages())
                    .startText(properties.startText())
                    .hooksPanel(properties.hooksPanel())
                    .awayTimeout(properties.awayTimeout())
                    .maxVisitors(properties.maxVisitors())
                    .maxHeldRequests(Objects.requireNonNullElse(properties.maxHeldRequests(), held))
                    .visitorRate(properties.visitorRate())
                    .overallRate(properties.overallRate())
                    .translator((language, key, arguments) -> texts.get().translate(language, key, arguments)));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {ADAPTER, "org.springframework.web.reactive.function.server.RouterFunction"})
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class WebFlux {

        @Bean
        @Order(0)
        WebFluxChatRoutes lifecycleWebChatRoutes(
                WebChatAdapter adapter, WebChatProperties properties, Environment environment) {
            return new WebFluxChatRoutes(new MountedChat(adapter, properties.path(), environment));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {ADAPTER, "org.springframework.web.servlet.function.RouterFunction"})
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Mvc {

        @Bean
        @Order(0)
        MvcChatRoutes lifecycleWebChatRoutes(
                WebChatAdapter adapter, WebChatProperties properties, Environment environment) {
            return new MvcChatRoutes(new MountedChat(adapter, properties.path(), environment));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {ADAPTER, "org.springframework.boot.web.server.context.WebServerInitializedEvent"})
    @ConditionalOnWebApplication
    static class EmbeddedServer {

        @Bean
        ChatUrlLogger lifecycleWebChatUrlLogger(WebChatProperties properties, ApplicationContext context) {
            return new ChatUrlLogger(context, properties.path());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = ADAPTER)
    @ConditionalOnNotWebApplication
    static class NoServer {

        /** It does not fail the start, since a test needs no server. */
        @Bean
        ApplicationListener<ContextRefreshedEvent> lifecycleWebChatWithoutServer() {
            return refreshed -> LoggerFactory.getLogger(WebChatAutoConfiguration.class)
                    .warn(
                            "The web chat's page is not served, as this is no web application. Add spring-boot-starter-webmvc or spring-boot-starter-webflux.");
        }
    }

    static final class Hints implements RuntimeHintsRegistrar {

        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
            for (String ending : List.of("html", "css", "js", "properties")) {
                hints.resources().registerPattern("dev/lifecycle/webchat/*." + ending);
            }
        }
    }
}
