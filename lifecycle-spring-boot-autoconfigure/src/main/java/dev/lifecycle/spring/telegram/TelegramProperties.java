package dev.lifecycle.spring.telegram;

import dev.lifecycle.telegram.internal.TelegramDefaults;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The bot's Telegram accounts. URLs are bound as text, as a binding error would quote their passwords.
 *
 * @param token The token that BotFather gave. If it is blank and there are no further accounts, there is no bot.
 * @param apiUrl The Bot API server.
 * @param proxy An http:// or socks5:// proxy for all requests, with user:password@ if need be.
 * @param testEnvironment Whether the bot lives in Telegram's test environment, which has its own accounts and tokens.
 * @param failFast Whether start-up fails if the token cannot be checked. A rejected token always fails it.
 * @param deleteWebhook Whether polling may delete a webhook that is still set, instead of failing start-up.
 * @param requestTimeout How long one request may take.
 * @param pollTimeout How long Telegram may hold a poll open, from 1s to 50s.
 * @param rateLimit The pacing of sends.
 * @param webhook Receiving by webhook.
 * @param bots Further accounts by name. What one leaves unset, its webhook aside, is as for the first account.
 */
@ConfigurationProperties(TelegramProperties.PREFIX)
public record TelegramProperties(
        @Nullable String token,
        @DefaultValue(TelegramDefaults.API_URL) String apiUrl,
        @Nullable String proxy,
        @DefaultValue("false") boolean testEnvironment,
        @DefaultValue("" + TelegramDefaults.FAIL_FAST) boolean failFast,
        @DefaultValue("" + TelegramDefaults.DELETE_WEBHOOK) boolean deleteWebhook,

        @DefaultValue(TelegramDefaults.REQUEST_TIMEOUT_SECONDS + "s")
        Duration requestTimeout,

        @DefaultValue(TelegramDefaults.POLL_TIMEOUT_SECONDS + "s")
        Duration pollTimeout,

        @DefaultValue RateLimit rateLimit,
        @DefaultValue Webhook webhook,
        @DefaultValue Map<String, Account> bots) {

    static final String PREFIX = TelegramDefaults.PROPERTY_PREFIX;

    /**
     * The pacing of sends.
     *
     * @param enabled Whether sends keep to Telegram's published limits. A 429 is waited out either way.
     */
    public record RateLimit(
            @DefaultValue("" + TelegramDefaults.RATE_LIMIT) boolean enabled) {}

    /**
     * Receiving by webhook.
     *
     * @param url The public URL that Telegram posts to. Setting it switches polling off.
     * @param path Where the requests arrive, if a proxy changes the URL's path.
     * @param secret What Telegram must send with each request. By default it is derived from the token.
     * @param certificate The PEM file of a self-signed certificate, without its private key, for Telegram to trust.
     * @param maxConnections How many requests Telegram may have open, from 1 to 100.
     */
    public record Webhook(
            @Nullable String url,
            @Nullable String path,
            @Nullable String secret,
            @Nullable String certificate,

            @DefaultValue("" + TelegramDefaults.WEBHOOK_CONNECTIONS)
            int maxConnections) {

        @Override
        public String toString() {
            return "Webhook[***]";
        }
    }

    /** A further account. Its components are those of the first. */
    public record Account(
            @Nullable String token,
            @Nullable String apiUrl,
            @Nullable String proxy,
            @Nullable Boolean testEnvironment,
            @Nullable Boolean failFast,
            @Nullable Boolean deleteWebhook,
            @Nullable Duration requestTimeout,
            @Nullable Duration pollTimeout,
            @Nullable RateLimit rateLimit,
            @DefaultValue Webhook webhook) {

        @Override
        public String toString() {
            return "Account[***]";
        }
    }

    /** The settings of a further account, with the first one's filled in. */
    TelegramProperties of(Account account) {
        return new TelegramProperties(
                account.token(),
                Objects.requireNonNullElse(account.apiUrl(), apiUrl),
                account.proxy() == null ? proxy : account.proxy(),
                Objects.requireNonNullElse(account.testEnvironment(), testEnvironment),
                Objects.requireNonNullElse(account.failFast(), failFast),
                Objects.requireNonNullElse(account.deleteWebhook(), deleteWebhook),
                Objects.requireNonNullElse(account.requestTimeout(), requestTimeout),
                Objects.requireNonNullElse(account.pollTimeout(), pollTimeout),
                Objects.requireNonNullElse(account.rateLimit(), rateLimit),
                account.webhook(),
                Map.of());
    }

    @Override
    public String toString() {
        return "TelegramProperties[***]";
    }
}
