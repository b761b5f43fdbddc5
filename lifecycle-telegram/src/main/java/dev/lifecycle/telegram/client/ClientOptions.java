package dev.lifecycle.telegram.client;

import dev.lifecycle.telegram.internal.TelegramDefaults;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Telegram as one bot. Each setter changes these options and returns them. A client or an adapter checks
 * and copies them when it is created, so later changes do not reach it. Not thread-safe.
 */
public final class ClientOptions {

    private final String token;
    private URI apiUrl = URI.create(TelegramDefaults.API_URL);
    private @Nullable URI proxy;
    private boolean testEnvironment;
    private boolean rateLimit = TelegramDefaults.RATE_LIMIT;
    private Duration requestTimeout = Duration.ofSeconds(TelegramDefaults.REQUEST_TIMEOUT_SECONDS);
    private String propertyPrefix = TelegramDefaults.PROPERTY_PREFIX;

    private ClientOptions(String token) {
        this.token = token;
    }

    /** The defaults for that token. White space around it is dropped, and null counts as empty. */
    public static ClientOptions of(@Nullable String token) {
        return new ClientOptions(token == null ? "" : token.strip());
    }

    /** The token. It is a secret: keep it out of logs. */
    public String token() {
        return token;
    }

    /** Sets another Bot API server than {@code https://api.telegram.org}. The URL may have a path. */
    public ClientOptions apiUrl(URI value) {
        apiUrl = Objects.requireNonNull(value, "apiUrl");
        return this;
    }

    /** The Bot API server. */
    public URI apiUrl() {
        return apiUrl;
    }

    /** Sets {@code http://host:port} or {@code socks5://host:port}, optionally with {@code user:password@}; null for none. */
    public ClientOptions proxy(@Nullable URI value) {
        proxy = value;
        return this;
    }

    /** The proxy, or null for the one that the JVM's properties choose, if any. */
    public @Nullable URI proxy() {
        return proxy;
    }

    /** Sets whether the bot lives in Telegram's test environment, which has its own accounts and tokens. */
    public ClientOptions testEnvironment(boolean value) {
        testEnvironment = value;
        return this;
    }

    /** Whether the bot lives in Telegram's test environment. */
    public boolean testEnvironment() {
        return testEnvironment;
    }

    /** Sets whether sends keep to Telegram's published limits, as by default. A 429 is waited out either way. */
    public ClientOptions rateLimit(boolean value) {
        rateLimit = value;
        return this;
    }

    /** Whether sends are paced. */
    public boolean rateLimit() {
        return rateLimit;
    }

    /**
     * Sets how long one attempt, or a stalled transfer, may take; 30 seconds by default. It also caps how long a call of
     * {@link TelegramApi} may wait to start its last attempt. The answer to an upload, and to a local server's
     * {@code getFile}, may take 17 times as long.
     */
    public ClientOptions requestTimeout(Duration value) {
        requestTimeout = Objects.requireNonNull(value, "requestTimeout");
        return this;
    }

    /** How long one attempt may take. */
    public Duration requestTimeout() {
        return requestTimeout;
    }

    /** Sets what errors put before {@code .token} and the like; {@code lifecycle.telegram} by default. */
    public ClientOptions propertyPrefix(String value) {
        propertyPrefix = value;
        return this;
    }

    /** The prefix of this account's properties. */
    public String propertyPrefix() {
        return propertyPrefix;
    }

    @Override
    public String toString() {
        return "ClientOptions[token=***, apiUrl=%s, proxy=%s, rateLimit=%s, requestTimeout=%s]"
                .formatted(origin(apiUrl), proxy == null ? "default" : origin(proxy), rateLimit, requestTimeout);
    }

    private static String origin(URI url) {
        return url.getHost() == null
                ? "(malformed)"
                : url.getScheme() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }
}
