package dev.lifecycle.examples;

import com.sun.net.httpserver.HttpServer;
import dev.lifecycle.telegram.TelegramAdapter;
import dev.lifecycle.telegram.WebhookReceiver;

/** Serves a webhook with the JDK's own HTTP server. */
public final class JdkWebhook {

    private JdkWebhook() {}

    public static void mount(TelegramAdapter adapter, HttpServer server) {
        WebhookReceiver receiver = adapter.mountWebhook().orElseThrow();
        server.createContext(receiver.path(), exchange -> {
            try (exchange) {
                String secret = exchange.getRequestHeaders().getFirst(WebhookReceiver.SECRET_HEADER);
                int status = receiver.handle(exchange.getRequestMethod(), secret, -1, exchange.getRequestBody());
                if (status == 503) {
                    exchange.getResponseHeaders().set("Connection", "close");
                }
                exchange.sendResponseHeaders(status, -1);
            }
        });
    }
}
