package dev.lifecycle.bot.i18n;

import org.jspecify.annotations.Nullable;

/** Gives a bot's texts in a user's language. Thread-safe. */
@FunctionalInterface
public interface Translator {

    /**
     * The text for the language ({@code pt-BR}, then {@code pt}), else for the bot's default language, else the
     * untranslated one, else the key itself.
     *
     * @param language an IETF tag; null for the default language
     */
    String translate(@Nullable String language, String key, Object... arguments);

    /**
     * The text in the language that the bot's {@link LanguageResolver} gives for the user, or else in the default language.
     * It is for code that runs outside a handler.
     */
    default String translateFor(String userId, String key, Object... arguments) {
        return translate(null, key, arguments);
    }
}
