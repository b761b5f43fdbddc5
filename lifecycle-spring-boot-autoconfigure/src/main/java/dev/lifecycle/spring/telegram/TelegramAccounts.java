package dev.lifecycle.spring.telegram;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import dev.lifecycle.telegram.TelegramAdapter;
import dev.lifecycle.telegram.TelegramOptions;
import dev.lifecycle.telegram.WebhookOptions;
import dev.lifecycle.telegram.client.ClientOptions;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanRegistrar;
import org.springframework.beans.factory.BeanRegistry;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** Registers an adapter bean for each account with a token: {@code telegramAdapter}, and {@code NAMETelegramAdapter}. */
final class TelegramAccounts implements BeanRegistrar {

    @Override
    public void register(BeanRegistry registry, Environment environment) {
        TelegramProperties first =
                Binder.get(environment).bindOrCreate(TelegramProperties.PREFIX, TelegramProperties.class);
        if (StringUtils.hasText(first.token())) {
            // First among the adapters, as the injected Messenger and TelegramApi send as the first.
            registry.registerBean(
                    "telegramAdapter",
                    TelegramAdapter.class,
                    bean -> bean.order(Ordered.HIGHEST_PRECEDENCE)
                            .supplier(context -> adapter(
                                    context.bean(TelegramProperties.class),
                                    TelegramAdapter.PLATFORM,
                                    TelegramProperties.PREFIX)));
        }
        int order = 0;
        for (var entry : new TreeMap<>(first.bots()).entrySet()) {
            String name = entry.getKey();
            int position = order++;
            if (StringUtils.hasText(entry.getValue().token())) {
                registry.registerBean(
                        name + "TelegramAdapter",
                        TelegramAdapter.class,
                        bean -> bean.order(position)
                                .supplier(context -> further(context.bean(TelegramProperties.class), name)));
            }
        }
    }

    private static TelegramAdapter further(TelegramProperties first, String name) {
        return adapter(
                first.of(requireNonNull(first.bots().get(name))), name, TelegramProperties.PREFIX + ".bots." + name);
    }

    private static TelegramAdapter adapter(TelegramProperties account, String name, String prefix) {
        ClientOptions client = ClientOptions.of(account.token())
                .propertyPrefix(prefix)
                .apiUrl(url(account.apiUrl(), prefix + ".api-url"))
                .proxy(StringUtils.hasText(account.proxy()) ? url(account.proxy(), prefix + ".proxy") : null)
                .testEnvironment(account.testEnvironment())
                .requestTimeout(account.requestTimeout())
                .rateLimit(account.rateLimit().enabled());
        var options = new TelegramOptions(client)
                .name(name)
                .failFast(account.failFast())
                .deleteWebhook(account.deleteWebhook())
                .pollTimeout(account.pollTimeout());
        TelegramProperties.Webhook webhook = account.webhook();
        if (StringUtils.hasText(webhook.url())) {
            options.webhook(WebhookOptions.at(url(webhook.url(), prefix + ".webhook.url"))
                    .path(unlessBlank(webhook.path()))
                    .secret(unlessBlank(webhook.secret()))
                    .certificate(StringUtils.hasText(webhook.certificate()) ? Path.of(webhook.certificate()) : null)
                    .maxConnections(webhook.maxConnections()));
        }
        return new TelegramAdapter(options);
    }

    private static @Nullable String unlessBlank(@Nullable String text) {
        return StringUtils.hasText(text) ? text : null;
    }

    private static URI url(String text, String property) {
        try {
            return new URI(text.strip());
        } catch (URISyntaxException malformed) {
            // Not as the cause, which quotes the value.
            throw new SetupException(
                    property + " is not a URL: " + malformed.getReason() + ".",
                    "Write it as scheme://host, with special characters URL-encoded.");
        }
    }
}
