package dev.lifecycle.webchat.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lifecycle.webchat.WebChatRequest;
import java.net.InetAddress;
import java.net.URI;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides who may use the page, and who they are. A visitor is known by a secret in a cookie. Immutable. */
record RequestGuard(Set<String> hosts) {

    private static final String COOKIE = "lifecycle-webchat";
    private static final Pattern SECRET = Pattern.compile("(?:^|;\\s*)" + COOKIE + "=([0-9a-f-]{36})(?:;|$)");
    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");
    private static final Duration COOKIE_LIFETIME = Duration.ofDays(400);
    private static final int ID_BYTES = 16;

    /**
     * The name counts since another site can point a name of its own at this address. The address counts since another machine can
     * send any name.
     */
    boolean allowsHost(WebChatRequest request) {
        String host = Objects.toString(request.uri().getHost(), "").toLowerCase(Locale.ROOT);
        InetAddress client = request.client();
        return hosts.contains(host)
                || (LOOPBACK.contains(host) && client != null && client.isLoopbackAddress() && !isForwarded(request));
    }

    /** A proxy on this machine has a loopback address, whomever it serves. */
    private static boolean isForwarded(WebChatRequest request) {
        return !request.headers().apply("X-Forwarded-For").isEmpty()
                || !request.headers().apply("Forwarded").isEmpty();
    }

    /** HTTPS is taken for the server's own scheme too, as a proxy may have ended it. */
    static boolean isFromOwnPage(WebChatRequest request) {
        String origin = originOf(request);
        URI own = request.uri();
        return origin.equalsIgnoreCase(origin(own.getScheme(), own)) || origin.equalsIgnoreCase(origin("https", own));
    }

    private static String origin(String scheme, URI own) {
        boolean usualPort = own.getPort() < 0 || own.getPort() == ("https".equals(scheme) ? 443 : 80);
        return scheme + "://" + own.getHost() + (usualPort ? "" : ":" + own.getPort());
    }

    private static String originOf(WebChatRequest request) {
        return String.join(",", request.headers().apply("Origin"));
    }

    static @Nullable String secretOf(WebChatRequest request) {
        Matcher cookie = SECRET.matcher(String.join("; ", request.headers().apply("Cookie")));
        return cookie.find() ? cookie.group(1) : null;
    }

    /** With no path, so that the browser sends it only to the page's own requests, under whatever prefix a proxy adds. */
    static String cookieFor(String secret, WebChatRequest request) {
        return COOKIE + "=" + secret + "; Max-Age=" + COOKIE_LIFETIME.toSeconds() + "; HttpOnly; SameSite=Strict"
                + (originOf(request).startsWith("https:") ? "; Secure" : "");
    }

    /** The id that belongs to a secret. It gives the secret away to no log, and is never a number as Telegram's ids are. */
    static String visitorOf(String secret) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8));
            return "visitor-" + HexFormat.of().formatHex(digest, 0, ID_BYTES);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
