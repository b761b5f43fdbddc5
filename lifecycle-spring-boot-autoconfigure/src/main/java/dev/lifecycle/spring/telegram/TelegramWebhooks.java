package dev.lifecycle.spring.telegram;

import dev.lifecycle.SetupException;
import dev.lifecycle.spring.internal.webhook.MountedWebhooks;
import dev.lifecycle.spring.internal.webhook.WebhookEndpoint;
import dev.lifecycle.telegram.TelegramAdapter;
import dev.lifecycle.telegram.WebhookReceiver;
import dev.lifecycle.telegram.internal.WebhookHandler;
import java.util.HashMap;
import java.util.Map;
import org.springframework.core.env.Environment;

/** Makes endpoints of the accounts' webhooks. */
final class TelegramWebhooks {

    private TelegramWebhooks() {}

    /**
     * Mounts the adapters' webhooks.
     *
     * @param basePath the path below which the application gets its requests; empty for the root
     */
    static MountedWebhooks mount(Iterable<TelegramAdapter> adapters, String basePath, Environment environment) {
        Map<String, WebhookEndpoint> byPath = new HashMap<>();
        for (TelegramAdapter adapter : adapters) {
            adapter.mountWebhook().ifPresent(receiver -> add(adapter.name(), receiver, basePath, byPath));
        }
        return new MountedWebhooks(byPath, environment);
    }

    private static void add(
            String account, WebhookReceiver receiver, String basePath, Map<String, WebhookEndpoint> byPath) {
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
        if (byPath.putIfAbsent(receiver.path(), endpointFor(receiver)) != null) {
            throw new SetupException(
                    "The webhook of account " + account + " has the same path as another's.",
                    "Give each account its own webhook.url or webhook.path.");
        }
    }

    private static WebhookEndpoint endpointFor(WebhookReceiver receiver) {
        return request -> receiver.handle(
                        request.method(),
                        request.headers().apply(WebhookReceiver.SECRET_HEADER),
                        request.contentLength(),
                        () -> request.body().apply(WebhookReceiver.MAX_BODY_BYTES))
                .thenApply(status -> new WebhookEndpoint.Answered(status, ""));
    }
}
