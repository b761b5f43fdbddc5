package dev.lifecycle.bot.internal.i18n;

import java.text.MessageFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** Fills arguments into a translated text. */
final class MessagePatterns {

    /** Only such a pattern goes to ICU, so that having it on the class path changes no other text. */
    private static final Pattern NEEDS_ICU = Pattern.compile("\\{\\s*\\w+\\s*,\\s*(plural|select|selectordinal)\\s*,");

    /** Apostrophes, and in the first group the places where they do quote: a number's or date's own pattern, and '{'. */
    private static final Pattern APOSTROPHES =
            Pattern.compile("(\\{\\s*\\w+\\s*,\\s*(?:number|date|time)\\b[^{}]*+}|'[{}#]++')|''?");

    /** A noncharacter, which stands for an apostrophe meanwhile. Doubling would not last through nested formats. */
    private static final String MASK = "\ufdd0";

    private MessagePatterns() {}

    /** An apostrophe is itself, also next to an argument, and so is a doubled one. */
    static String format(String key, String pattern, Locale locale, Object[] arguments) {
        String masked = APOSTROPHES.matcher(pattern).replaceAll(found -> found.group(1) == null ? MASK : "$1");
        try {
            String text = NEEDS_ICU.matcher(pattern).find()
                    ? formatWithIcu(key, masked, locale, arguments)
                    : new MessageFormat(masked, locale).format(arguments);
            return text.replace(MASK, "'");
        } catch (IllegalArgumentException malformed) {
            throw new IllegalArgumentException(
                    "The text '%s' for the language %s cannot be formatted: %s"
                            .formatted(key, locale.toLanguageTag(), malformed.getMessage()),
                    malformed);
        }
    }

    private static String formatWithIcu(String key, String pattern, Locale locale, Object[] arguments) {
        try {
            return Icu.format(pattern, locale, arguments);
        } catch (NoClassDefFoundError missing) {
            throw new IllegalStateException(
                    "The text '" + key + "' uses plural or select, which needs the dependency com.ibm.icu:icu4j",
                    missing);
        }
    }

    /** A class of its own, so that nothing else needs the library to load. */
    private static final class Icu {

        static String format(String pattern, Locale locale, Object[] arguments) {
            return new com.ibm.icu.text.MessageFormat(pattern, locale).format(arguments);
        }
    }
}
