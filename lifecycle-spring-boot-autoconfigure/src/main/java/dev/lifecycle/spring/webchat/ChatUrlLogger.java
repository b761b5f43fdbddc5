package dev.lifecycle.spring.webchat;

import dev.lifecycle.spring.internal.ServerAddress;
import dev.lifecycle.spring.internal.webhook.MountedWebhooks;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.boot.web.server.reactive.context.ReactiveWebServerApplicationContext;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;

/** Logs where the chat page can be opened, once the application's own server has its port. */
record ChatUrlLogger(ApplicationContext context, String path)
        implements ApplicationListener<WebServerInitializedEvent> {

    private static final Logger log = LoggerFactory.getLogger(WebChatAutoConfiguration.class);

    @Override
    public void onApplicationEvent(WebServerInitializedEvent event) {
        int port = event.getWebServer().getPort();
        if (context.equals(event.getApplicationContext()) && port > 0) {
            String servletPath = context instanceof ReactiveWebServerApplicationContext
                    ? ""
                    : MountedWebhooks.pathIn(context.getEnvironment(), "spring.mvc.servlet.path");
            log.info(
                    "The web chat is at {}{}{}",
                    new ServerAddress(context, port).baseUrl(),
                    servletPath,
                    MountedWebhooks.normalized(path));
        }
    }
}
