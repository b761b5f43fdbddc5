package dev.lifecycle.spring.telegram;

import dev.lifecycle.SetupException;
import dev.lifecycle.spring.internal.ManagementPort;
import dev.lifecycle.telegram.TelegramAdapter;
import dev.lifecycle.telegram.WebhookReceiver;
import dev.lifecycle.telegram.internal.WebhookHandler;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.RequestPath;

/** The webhook receivers by path. */
final class MountedWebhooks {

    private final Map<String, WebhookReceiver> byPath = new HashMap<>();
    private final Environment environment;

    /**
     * Mounts the adapters' webhooks.
     *
     * @param basePath the path below which the application gets its requests; empty for the root
     */
    MountedWebhooks(Iterable<TelegramAdapter> adapters, String basePath, Environment environment) {
        this.environment = environment;
        for (TelegramAdapter adapter : adapters) {
            adapter.mountWebhook().ifPresent(receiver -> mount(adapter.name(), receiver, basePath));
        }
    }

    private void mount(String account, WebhookReceiver receiver, String basePath) {
        if (receiver instanceof WebhookHandler handler
                && handler.isPathFromUrl()
                && !(receiver.path() + "/").startsWith(basePath + "/")) {
            // The URL's path is not quoted: people put the token into it.
            throw new SetupException(
                    "Telegram would get 404 from the webhook of account %s: this application serves only paths below %s, and webhook.url is outside them."
                            .formatted(account, basePath),
                    "Begin the path of webhook.url with %s. If a proxy adds that part, set webhook.path to where the requests arrive."
                            .formatted(basePath));
        }
        if (byPath.putIfAbsent(receiver.path(), receiver) != null) {
            throw new SetupException(
                    "The webhook of account " + account + " has the same path as another's.",
                    "Give each account its own webhook.url or webhook.path.");
        }
    }

    /** The path that a property names, with a leading slash and no trailing one; empty for the root. */
    static String pathIn(Environment environment, String property) {
        String path = Binder.get(environment)
                .bind(property, String.class)
                .orElse("")
                .strip()
                .replaceAll("^/+|/+$", "");
        return path.isEmpty() ? "" : "/" + path;
    }

    /** A 503 closes the connection. Telegram would else keep using it, and never reach the process that is active. */
    static Consumer<HttpHeaders> headersFor(int status) {
        return headers -> {
            if (status == HttpStatus.SERVICE_UNAVAILABLE.value()) {
                headers.setConnection("close");
            }
        };
    }

    boolean isEmpty() {
        return byPath.isEmpty();
    }

    /**
     * A path is found with or without the application's context path.
     *
     * @param localPort the port at which the request came in
     */
    Optional<WebhookReceiver> at(RequestPath path, int localPort) {
        return Optional.ofNullable(byPath.getOrDefault(
                        path.value(), byPath.get(path.pathWithinApplication().value())))
                .filter(receiver -> !ManagementPort.is(localPort, environment));
    }
}
