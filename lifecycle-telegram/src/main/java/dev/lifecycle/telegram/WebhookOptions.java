package dev.lifecycle.telegram;

import dev.lifecycle.telegram.internal.TelegramDefaults;
import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where Telegram posts an account's updates. Each method changes these options and returns them. An adapter checks and
 * copies them when it is created. Not thread-safe.
 */
public final class WebhookOptions {

    final URI url;

    @Nullable
    String path;

    @Nullable
    String secret;

    @Nullable
    Path certificate;

    int maxConnections = TelegramDefaults.WEBHOOK_CONNECTIONS;

    private WebhookOptions(URI url) {
        this.url = url;
    }

    /** The defaults for a webhook at that public URL. */
    public static WebhookOptions at(URI url) {
        return new WebhookOptions(Objects.requireNonNull(url, "url"));
    }

    /** Sets where the requests arrive, if a proxy changes the URL's path; null, the default, for the URL's own. */
    public WebhookOptions path(@Nullable String value) {
        path = value;
        return this;
    }

    /** Sets what Telegram must send with each request. Null, the default, derives it from the token, so replicas agree. */
    public WebhookOptions secret(@Nullable String value) {
        secret = value;
        return this;
    }

    /** Sets the PEM file of a self-signed certificate, without its private key, for Telegram to trust; null for none. */
    public WebhookOptions certificate(@Nullable Path value) {
        certificate = value;
        return this;
    }

    /** Sets how many requests Telegram may have open, from 1 to 100; 40 by default. */
    public WebhookOptions maxConnections(int value) {
        maxConnections = value;
        return this;
    }

    /** Shows neither the secret nor the URL, which may hold one. */
    @Override
    public String toString() {
        return "WebhookOptions[host=" + url.getHost() + "]";
    }
}
