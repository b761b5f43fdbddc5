package dev.lifecycle.slack.internal;

import static java.util.Objects.requireNonNull;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts between plain text and the form that Slack's {@code text} fields have. */
final class SlackText {

    private static final Pattern REFERENCE = Pattern.compile("<([^<>|]++)(?:\\|([^<>]*+))?>");

    private SlackText() {}

    /** Without angle brackets a text can mention nobody. */
    static String escape(String plain) {
        return plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    /** The text as its author saw it, as far as the payload tells. */
    static String toPlain(String text) {
        return REFERENCE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(shown(found.group(1), found.group(2))))
                .replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&amp;", "&");
    }

    private static String shown(String target, @Nullable String label) {
        boolean labelled = label != null && !label.isEmpty();
        return switch (target.charAt(0)) {
            case '@', '#' -> labelled ? target.substring(0, 1) + label : target;
            case '!' -> labelled ? requireNonNull(label) : "@" + target.substring(1);
            default -> labelled ? link(target, requireNonNull(label)) : target;
        };
    }

    /** Slack makes a link of a typed address, with what was typed as its label. */
    private static String link(String url, String label) {
        return url.endsWith(label) ? label : label + " (" + url + ")";
    }
}
