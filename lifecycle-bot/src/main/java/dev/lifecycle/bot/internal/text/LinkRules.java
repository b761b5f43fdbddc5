package dev.lifecycle.bot.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which URLs a chat can link to. These are Telegram's rules, which drops or refuses any other link. */
public final class LinkRules {

    /** A longer URL would alone be more formatting than a message holds. */
    private static final int LONGEST = 8000;

    private static final Set<String> WEB = Set.of("http", "https");
    private static final Set<String> APPS = Set.of("tg", "ton", "tonsite");

    private LinkRules() {}

    /**
     * The URL in ASCII.
     *
     * @throws IllegalArgumentException if it cannot be linked to
     */
    public static String require(URI url) {
        String problem = problemWith(url);
        if (problem != null) {
            throw new IllegalArgumentException("A chat cannot link to this URL: " + problem);
        }
        return url.toASCIIString();
    }

    /** Null if there is none. It quotes neither the path nor the query, which may hold a secret. */
    static @Nullable String problemWith(URI url) {
        if (!UTF_8.newEncoder().canEncode(url.toString())) {
            return "it holds half a character";
        }
        if (url.toASCIIString().length() > LONGEST) {
            return "it is longer than " + LONGEST + " characters";
        }
        String scheme = Objects.requireNonNullElse(url.getScheme(), "http").toLowerCase(Locale.ROOT);
        if (APPS.contains(scheme)) {
            return null;
        }
        if (!WEB.contains(scheme)) {
            return "its scheme is '" + scheme + "', and not http, https or tg";
        }
        // Without a scheme, as in example.org/rules, the host is the path's first segment.
        String authority = url.getScheme() == null ? url.getRawPath().split("/", 2)[0] : url.getRawAuthority();
        String host = authority == null ? "" : authority.substring(authority.lastIndexOf('@') + 1);
        return host.indexOf('.') > 0 || host.startsWith("[")
                ? null
                : "its host '" + host + "' is no public name with a dot";
    }
}
