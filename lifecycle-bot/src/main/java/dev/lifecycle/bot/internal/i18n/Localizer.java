package dev.lifecycle.bot.internal.i18n;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.i18n.Translations;
import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.bot.internal.BotDefaults;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A bot's translations and its default language. Not for applications, which get a {@link Translator}. */
public final class Localizer implements Translator {

    private static final Translations BUILT_IN =
            Translations.bundles("dev.lifecycle.bot.i18n.texts", Localizer.class.getClassLoader());
    private static final Set<String> LANGUAGES = Set.of(Locale.getISOLanguages());
    private static final Set<String> COUNTRIES = Set.of(Locale.getISOCountries());

    private volatile Translations translations = Translations.NONE;
    private volatile Locale defaultLocale = Locale.forLanguageTag(BotDefaults.LANGUAGE);
    private volatile Set<String> languagesOfUntranslatedTexts = Set.of("en");

    /** The two-letter codes of all languages. */
    public static Set<String> languages() {
        return LANGUAGES;
    }

    /** Sets where texts come from. */
    public void use(Translations source) {
        translations = source;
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
            languagesOfUntranslatedTexts = Set.copyOf(List.of("en", locale.getLanguage()));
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
        if (text == null && own != null && languagesOfUntranslatedTexts.contains(own.getLanguage())) {
            text = untranslated(key, () -> lastResort.apply("en".equals(own.getLanguage())), arguments);
        }
        if (text == null) {
            text = translations.find(key, defaultLocale, arguments);
        }
        return text == null ? untranslated(key, () -> lastResort.apply(true), arguments) : text;
    }

    private @Nullable String untranslated(String key, Supplier<@Nullable String> lastResort, Object... arguments) {
        String text = translations.find(key, Locale.ROOT, arguments);
        return text == null ? lastResort.get() : text;
    }

    /** Only real codes pass, since a client chooses the tag and bundles are cached by locale. */
    private static @Nullable Locale localeOf(String tag) {
        Locale parsed = Locale.forLanguageTag(tag.strip().replace('_', '-'));
        if (!LANGUAGES.contains(parsed.getLanguage())) {
            return null;
        }
        return new Locale.Builder()
                .setLanguage(parsed.getLanguage())
                .setScript(
                        Set.of("Hans", "Hant", "Latn", "Cyrl").contains(parsed.getScript()) ? parsed.getScript() : "")
                .setRegion(COUNTRIES.contains(parsed.getCountry()) ? parsed.getCountry() : "")
                .build();
    }
}
