package dev.lifecycle.bot.internal.i18n;

import dev.lifecycle.bot.i18n.Translations;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translations that leave the formatting to the bot, which alone knows the language of the untranslated texts. */
public interface PatternSource extends Translations {

    /** As {@link #find}, with the arguments not yet filled in. */
    @Nullable
    String pattern(String key, Locale locale);

    /** What is filled in for an argument. */
    default @Nullable Object resolve(@Nullable Object argument, Locale locale) {
        return argument;
    }

    /** The text for one locale, with the numbers and plural rules of another. */
    default @Nullable String format(String key, Locale locale, Locale rules, Object[] arguments) {
        String pattern = pattern(key, locale);
        return pattern == null || arguments.length == 0
                ? pattern
                : MessagePatterns.format(
                        key,
                        pattern,
                        rules,
                        Stream.of(arguments).map(each -> resolve(each, rules)).toArray());
    }

    @Override
    default @Nullable String find(String key, Locale locale, Object... arguments) {
        return format(key, locale, locale, arguments);
    }
}
