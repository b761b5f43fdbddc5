package dev.lifecycle.telegram;

import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.telegram.internal.TelegramDefaults;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link TelegramAdapter} is created from. Each method changes these options and returns them. The adapter checks
 * and copies them when it is created, so later changes do not reach it. Not thread-safe.
 */
public final class TelegramOptions {

    final ClientOptions client;
    String name = TelegramAdapter.PLATFORM;
    Duration pollTimeout = Duration.ofSeconds(TelegramDefaults.POLL_TIMEOUT_SECONDS);
    boolean failFast = TelegramDefaults.FAIL_FAST;
    boolean deleteWebhook = TelegramDefaults.DELETE_WEBHOOK;

    @Nullable
    WebhookOptions webhook;

    /** Options that poll the account which the client options name. */
    public TelegramOptions(ClientOptions client) {
        this.client = client;
    }

    /** Names the adapter, as a bot with several accounts needs; {@code telegram} by default. */
    public TelegramOptions name(String value) {
        name = value;
        return this;
    }

    /** Sets whether a token that cannot be checked fails the bot's creation, as by default. A rejected one always does. */
    public TelegramOptions failFast(boolean value) {
        failFast = value;
        return this;
    }

    /** Sets whether polling may delete a webhook that is still set. By default such a webhook fails the start. */
    public TelegramOptions deleteWebhook(boolean value) {
        deleteWebhook = value;
        return this;
    }

    /** Sets how long Telegram may hold a poll open, from 1 to 50 seconds; 30 by default. */
    public TelegramOptions pollTimeout(Duration value) {
        pollTimeout = value;
        return this;
    }

    /** Receives by webhook instead of polling. */
    public TelegramOptions webhook(WebhookOptions value) {
        webhook = value;
        return this;
    }
}
