package dev.lifecycle.bot.internal.i18n;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.i18n.LanguageResolver;
import dev.lifecycle.bot.i18n.Translations;
import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.bot.internal.BotDefaults;
import dev.lifecycle.bot.message.Chat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A bot's translations and its default language. Not for applications, which get a {@link Translator}. */
public final class Localizer implements Translator {

    private static final Logger log = LoggerFactory.getLogger(Localizer.class);
    private static final Translations BUILT_IN =
            Translations.bundles("dev.lifecycle.bot.i18n.texts", Localizer.class.getClassLoader());
    private static final Set<String> LANGUAGES = Set.of(Locale.getISOLanguages());
    private static final Set<String> COUNTRIES = Set.of(Locale.getISOCountries());
    private static final String LATIN_AMERICA = "419";
    private static final Set<String> SCRIPTS = Set.of("Hans", "Hant", "Latn", "Cyrl", "Arab", "Deva");

    /** Apart, because listing the JDK's locales is slow and seldom needed. */
    private static final class Known {
        static final Set<String> LANGUAGES = Stream.of(Locale.getAvailableLocales())
                .map(Locale::getLanguage)
                .collect(Collectors.toUnmodifiableSet());
    }

    private volatile Translations translations = Translations.NONE;
    private volatile Locale defaultLocale = Locale.forLanguageTag(BotDefaults.LANGUAGE);
    private volatile Locale initialLocale = defaultLocale;
    private volatile LanguageResolver resolver = (userId, chat) -> null;

    /** The two-letter codes of all languages. */
    public static Set<String> languages() {
        return LANGUAGES;
    }

    /** Sets where texts come from. */
    public void use(Translations source) {
        translations = source;
    }

    /** Sets what tells the users' own choices. */
    public void resolveWith(LanguageResolver source) {
        resolver = source;
    }

    /** The language that the user has chosen, or null. */
    public @Nullable String chosenBy(String userId, @Nullable Chat chat) {
        try {
            return resolver.languageOf(userId, chat);
        } catch (Exception failure) {
            if (failure instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            // The text may be the one that tells the user of this very failure.
            log.warn("Could not find the language of user {}: {}", userId, failure.toString());
            return null;
        }
    }

    @Override
    public String translateFor(String userId, String key, Object... arguments) {
        return translate(chosenBy(userId, null), key, arguments);
    }

    /** The default language's tag. */
    public String language() {
        return defaultLocale.toLanguageTag();
    }

    /**
     * Sets the default language, and gives the previous one.
     *
     * @param initial whether the bot has yet to run. Untranslated texts are taken to be in English or in this language.
     */
    public synchronized String setLanguage(String tag, boolean initial) {
        Locale locale = localeOf(tag);
        if (locale == null) {
            throw new SetupException(
                    "'" + tag + "' is not a language.", "Use a tag such as en or pt-BR (lifecycle.bot.language).");
        }
        String previous = language();
        defaultLocale = locale;
        if (initial) {
            initialLocale = locale;
        }
        return previous;
    }

    @Override
    public String translate(@Nullable String language, String key, Object... arguments) {
        return Objects.requireNonNullElse(
                find(language, key, english -> english ? BUILT_IN.find(key, Locale.ROOT, arguments) : null, arguments),
                key);
    }

    /** As {@link #translate}, for a text whose untranslated form stands in the code. */
    public String describe(@Nullable String language, String key, String inCode) {
        return Objects.requireNonNullElse(find(language, key, english -> inCode), inCode);
    }

    private @Nullable String find(
            @Nullable String language,
            String key,
            Function<Boolean, @Nullable String> lastResort,
            Object... arguments) {
        Locale own = language == null ? null : localeOf(language);
        String text = own == null ? null : translations.find(key, own, arguments);
        if (text == null
                && own != null
                && List.of("en", initialLocale.getLanguage()).contains(own.getLanguage())) {
            text = untranslated(key, () -> lastResort.apply("en".equals(own.getLanguage())), arguments);
        }
        if (text == null) {
            text = translations.find(key, defaultLocale, arguments);
        }
        return text == null ? untranslated(key, () -> lastResort.apply(true), arguments) : text;
    }

    /** The text is in the initial language, unless that has a translation of its own. */
    private @Nullable String untranslated(String key, Supplier<@Nullable String> lastResort, Object... arguments) {
        String text = translations instanceof PatternSource source
                ? source.format(
                        key,
                        Locale.ROOT,
                        source.pattern(key, initialLocale) == null ? initialLocale : Locale.ENGLISH,
                        arguments)
                : translations.find(key, Locale.ROOT, arguments);
        return text == null ? lastResort.get() : text;
    }

    /** A client chooses the tag and bundles are cached by locale, so only a bounded number of them pass. */
    private static @Nullable Locale localeOf(String tag) {
        Locale parsed = Locale.forLanguageTag(tag.strip().replace('_', '-'));
        String language = parsed.getLanguage();
        if (!LANGUAGES.contains(language) && language.length() != 3) {
            return null;
        }
        var locale = new Locale.Builder().setLanguage(language);
        if (LANGUAGES.contains(language) || (!parsed.equals(locale.build()) && Known.LANGUAGES.contains(language))) {
            String region = parsed.getCountry();
            locale.setScript(SCRIPTS.contains(parsed.getScript()) ? parsed.getScript() : "")
                    .setRegion(COUNTRIES.contains(region) || LATIN_AMERICA.equals(region) ? region : "");
        }
        return locale.build();
    }
}
