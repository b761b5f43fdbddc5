package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.SetupException;
import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.telegram.internal.TelegramDefaults;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** A checked copy of {@link ClientOptions}. Immutable. */
public record ClientSettings(
        BotToken token,
        URI apiUrl,
        @Nullable URI proxy,
        boolean testEnvironment,
        boolean rateLimit,
        Duration requestTimeout,
        String propertyPrefix) {

    private static final URI CLOUD = URI.create(TelegramDefaults.API_URL);
    private static final Duration LONGEST_TIMEOUT = Duration.ofDays(1);

    /**
     * Reads and checks the options.
     *
     * @throws SetupException naming the property and the fix
     */
    public static ClientSettings of(ClientOptions options) {
        var settings = new ClientSettings(
                BotToken.parse(options.token(), options.propertyPrefix() + ".token"),
                options.apiUrl(),
                options.proxy(),
                options.testEnvironment(),
                options.rateLimit(),
                options.requestTimeout(),
                options.propertyPrefix());
        settings.validate();
        return settings;
    }

    /** The token's numeric prefix. */
    public long botId() {
        return token.botId();
    }

    private void validate() {
        if (!isServer(apiUrl, Set.of("http", "https"))
                || apiUrl.getRawUserInfo() != null
                || apiUrl.getPath().contains(botId() + ":")) {
            throw unusable(
                    "api-url",
                    "an http or https URL such as " + CLOUD + ", with no token, credentials or query, and no underscore"
                            + " in the host's name");
        }
        if (proxy != null && (!isServer(proxy, Set.of("http", "socks5")) || proxy.getPort() < 0)) {
            throw unusable(
                    "proxy",
                    "http://host:port or socks5://host:port, with a URL-encoded user:password@ before the host if need"
                            + " be");
        }
        if (requestTimeout.compareTo(Duration.ofMillis(1)) < 0 || requestTimeout.compareTo(LONGEST_TIMEOUT) > 0) {
            throw unusable("request-timeout", "a duration between a millisecond and a day");
        }
    }

    /** 64 hex digits that follow from the token and the purpose, and from which the token cannot be worked out. */
    public String deriveSecret(String purpose) {
        return HexFormat.of().formatHex(hmac(token.reveal().getBytes(StandardCharsets.UTF_8), purpose));
    }

    /** The hash that Telegram puts beside those fields of a Mini App's {@code initData}. */
    public String miniAppHash(String fields) {
        return HexFormat.of()
                .formatHex(hmac(hmac("WebAppData".getBytes(StandardCharsets.UTF_8), token.reveal()), fields));
    }

    private static byte[] hmac(byte[] key, String message) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
            return mac.doFinal(message.getBytes(StandardCharsets.UTF_8));
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException("Every JVM has HmacSHA256", impossible);
        }
    }

    boolean isCloud() {
        return CLOUD.getHost().equalsIgnoreCase(apiUrl.getHost());
    }

    @Override
    public String toString() {
        return "ClientSettings[bot " + botId() + "]";
    }

    /** The error for a property, named without its prefix, whose value is not as expected. */
    public SetupException unusable(String name, String expected) {
        // The value is not quoted: a URL may hold a password or the token.
        String property = propertyPrefix + "." + name;
        return new SetupException("The value of " + property + " cannot be used.", "Set it to " + expected + ".");
    }

    private static boolean isServer(URI url, Set<String> schemes) {
        return schemes.contains(String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT))
                && url.getHost() != null
                && url.getPort() != 0
                && url.getPort() <= 65_535
                && url.getRawQuery() == null
                && url.getRawFragment() == null;
    }
}
