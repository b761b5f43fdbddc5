package dev.lifecycle.sample;

import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.sample.reminders.Reminder;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.webchat.WebChatAdapter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.PropertySource;
import org.springframework.context.event.EventListener;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.http.HttpCookie;
import org.springframework.http.HttpHeaders;
import org.springframework.util.StringUtils;
import org.springframework.web.server.WebFilter;

/** Switches the web chat on, unless there is a token: a server that takes Telegram's webhooks should not also take anonymous visitors. */
@Configuration(proxyBeanMethods = false)
@Conditional(ChatPage.NoToken.class)
@PropertySource("classpath:page.properties")
class ChatPage {

    private static final Logger log = LoggerFactory.getLogger(ChatPage.class);

    private final ObjectProvider<WebChatAdapter> page;

    ChatPage(ObjectProvider<WebChatAdapter> page) {
        this.page = page;
    }

    /** On Telegram the bot leaves plain messages alone, but here silence would look like a fault. */
    @Bean
    Plugin hint() {
        return Plugin.named("hint")
                .on(Trigger.message().platforms(WebChatAdapter.PLATFORM), context -> context.translate("hint"));
    }

    /** The first release kept a visitor's secret in a cookie of another name. With that secret, they are the same visitor as then. */
    @Bean
    WebFilter firstReleaseCookie() {
        return (exchange, chain) -> {
            HttpCookie old = exchange.getRequest().getCookies().getFirst("lifecycle-visitor");
            return chain.filter(
                    old == null
                            ? exchange
                            : exchange.mutate()
                                    .request(request -> request.headers(headers ->
                                            headers.add(HttpHeaders.COOKIE, "lifecycle-webchat=" + old.getValue())))
                                    .build());
        };
    }

    /** A parent name hears all its children: set, delivered and cancelled. */
    @LifecycleHandler("reminder")
    void showInPanel(Reminder reminder, String name) {
        page.ifAvailable(adapter -> adapter.showHook(reminder.owner().user(), name, reminder.text()));
    }

    @EventListener
    void announce(WebServerInitializedEvent event) {
        log.info(
                "Chat with the bot at http://127.0.0.1:{}/",
                event.getWebServer().getPort());
    }

    static final class NoToken implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return !StringUtils.hasText(context.getEnvironment().getProperty("lifecycle.telegram.token"));
        }
    }
}
