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
}
