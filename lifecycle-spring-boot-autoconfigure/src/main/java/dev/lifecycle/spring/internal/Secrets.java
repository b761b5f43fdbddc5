package dev.lifecycle.spring.internal;

import java.net.URI;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps secrets out of payloads. */
public final class Secrets {

    /** What stands in for a secret. */
    public static final String MASK = "***";

    private static final String SECRET_WORD = "passw|pwd|passphrase|secret|token|credential|authorization|cookie";
    private static final Pattern SECRET_KEY = Pattern.compile(
            SECRET_WORD + "|(?:api|access|private)[-_.]?key|jaas|(?:keys?|pass|dsn|salt|auth)(?:\\[\\d+]|])?$",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern SECRET_ASSIGNMENT = Pattern.compile(
            "((?:" + SECRET_WORD + "|key)\\w{0,20}\"?\\s{0,9}(?:=|\":)\\s{0,9})(?:\"[^\"]*\"|'[^']*'|[^;&\\s]+)",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern BOT_TOKEN = Pattern.compile(
            "(/bot\\d{1,20}(?::|%3[Aa]))[^/?\\s]+|(\\d{5,20}(?::|%3[Aa])|\\bx(?:ox[a-z]|app)-)[\\w-]{30,}");
    private static final Pattern PATH_PARAMETER_VALUE = Pattern.compile("(;[^/;=]*=)[^/;]*");
    private static final Pattern USER_INFO = Pattern.compile("(://|:thin:)\\S{1,2000}@");
    private static final Pattern QUERY = Pattern.compile("(://[^\\s?]{0,2000}\\?)(\\S+)");

    /** Credentials that show what they are: a JWT, a private key, and the keys of Stripe, GitHub, AWS, Google and AI services. */
    private static final Pattern CREDENTIAL = Pattern.compile(
            "(?<![\\w-])(?:eyJ[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w-]*|(?:[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|AIza)[\\w-]{16,}"
                    + "|sk-(?=[\\w-]*[A-Z])[\\w-]{32,}|A[KS]IA[A-Z0-9]{16})|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\\s\\S]*");

    /** A path's segment that says that a later one grants access, as in a webhook's URL or a link to reset a password. */
    private static final Pattern SECRET_FOLLOWS = Pattern.compile(
            "(?:^|[/._-])(?:(?:web)?hooks?|tokens?|secrets?|(?:api)?keys?|password|reset|verify|verification|confirm|confirmation|invites?"
                    + "|invitations?|activate|activation|magic|unsubscribe)(?=[/._-])",
            Pattern.CASE_INSENSITIVE);

    /** Neither lower-case words nor a number. */
    private static final Pattern OPAQUE = Pattern.compile("(?![a-z_.-]*$|\\d*$)[\\w.~%=+-]{16,}");

    private static final int SHORTEST_OPAQUE = 16;
    private static final Pattern URL = Pattern.compile("://[^\\s?#\"']++");

    private Secrets() {}

    /** The URL without user info and fragment, with its query values masked and its path as {@link #inPath}. */
    public static String inUrl(URI url) {
        String authority = Objects.toString(url.getRawAuthority(), "");
        String query = url.getRawQuery();
        return (url.getScheme() == null ? "" : url.getScheme() + "://")
                + withoutOpaqueSegments(authority.substring(authority.lastIndexOf('@') + 1)
                        + withoutNamedSecrets(Objects.toString(url.getRawPath(), "")))
                + (query == null ? "" : "?" + inQuery(query));
    }

    /**
     * The path with these masked: a bot's token, the values of parameters such as {@code ;jsessionid=}, known kinds of credential, and
     * long codes after a word such as {@code webhook} or {@code reset}.
     */
    public static String inPath(String path) {
        return withoutOpaqueSegments(withoutNamedSecrets(path));
    }

    /** Takes a path, with or without a host before it. */
    private static String withoutOpaqueSegments(String path) {
        if (!hasLongSegment(path)) {
            return path;
        }
        String masked = CREDENTIAL.matcher(path).replaceAll(MASK);
        Matcher word = SECRET_FOLLOWS.matcher(masked);
        int start = word.find() ? masked.indexOf('/', word.end()) : -1;
        return start < 0
                ? masked
                : masked.substring(0, start)
                        + Arrays.stream(masked.substring(start).split("/", -1))
                                .map(segment -> OPAQUE.matcher(segment).matches() ? MASK : segment)
                                .collect(Collectors.joining("/"));
    }

    /** Spares most requests the patterns. */
    private static boolean hasLongSegment(String path) {
        int length = 0;
        for (int i = 0; i < path.length() && length < SHORTEST_OPAQUE; i++) {
            length = path.charAt(i) == '/' ? 0 : length + 1;
        }
        return length == SHORTEST_OPAQUE;
    }

    private static String withoutNamedSecrets(String path) {
        boolean plain = path.indexOf(':') < 0 && path.indexOf('%') < 0 && path.indexOf(';') < 0;
        return plain
                ? path
                : withoutBotTokens(PATH_PARAMETER_VALUE.matcher(path).replaceAll("$1" + MASK));
    }

    /** The text with these masked: the secrets in URLs, bots' tokens, known kinds of credential, and the like of {@code pwd=x}. */
    public static String inText(String text) {
        String masked = QUERY.matcher(USER_INFO.matcher(text).replaceAll("$1" + MASK + "@"))
                .replaceAll(url -> Matcher.quoteReplacement(url.group(1) + inQuery(url.group(2))));
        masked = URL.matcher(masked)
                .replaceAll(url -> Matcher.quoteReplacement(
                        "://" + withoutOpaqueSegments(url.group().substring(3))));
        masked = CREDENTIAL.matcher(masked).replaceAll(MASK);
        return withoutBotTokens(SECRET_ASSIGNMENT.matcher(masked).replaceAll("$1" + MASK));
    }

    /** The value of a property: all masked if the key sounds secret, and otherwise as {@link #inText}. */
    public static String inProperty(String key, String value) {
        return SECRET_KEY.matcher(key).find() ? MASK : inText(value);
    }

    /** A parameter with no value may itself be the secret, as may one that only ends in Base64's padding. */
    private static String inQuery(String query) {
        return Arrays.stream(query.split("&"))
                .map(pair -> pair.split("=", 2))
                .map(pair -> pair.length < 2 || pair[1].replace("=", "").isEmpty() ? MASK : pair[0] + "=" + MASK)
                .collect(Collectors.joining("&"));
    }

    private static String withoutBotTokens(String text) {
        return BOT_TOKEN.matcher(text).replaceAll("$1$2" + MASK);
    }
}
