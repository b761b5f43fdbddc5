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

    private Secrets() {}

    /** The URL without user info and fragment, with its query values masked and its path as {@link #inPath}. */
    public static String inUrl(URI url) {
        String authority = Objects.toString(url.getRawAuthority(), "");
        String query = url.getRawQuery();
        return (url.getScheme() == null ? "" : url.getScheme() + "://")
                + authority.substring(authority.lastIndexOf('@') + 1)
                + inPath(Objects.toString(url.getRawPath(), ""))
                + (query == null ? "" : "?" + inQuery(query));
    }

    /** The path with a bot's token masked, and the values of parameters such as {@code ;jsessionid=}. */
    public static String inPath(String path) {
        boolean plain = path.indexOf(':') < 0 && path.indexOf('%') < 0 && path.indexOf(';') < 0;
        return plain
                ? path
                : withoutBotTokens(PATH_PARAMETER_VALUE.matcher(path).replaceAll("$1" + MASK));
    }

    /** The text with these masked: user info and query values of URLs, bots' tokens, and the like of {@code pwd=x}. */
    public static String inText(String text) {
        String masked = QUERY.matcher(USER_INFO.matcher(text).replaceAll("$1" + MASK + "@"))
                .replaceAll(url -> Matcher.quoteReplacement(url.group(1) + inQuery(url.group(2))));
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
