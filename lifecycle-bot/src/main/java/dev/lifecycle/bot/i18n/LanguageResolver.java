package dev.lifecycle.bot.i18n;

import dev.lifecycle.bot.message.Chat;
import org.jspecify.annotations.Nullable;

/**
 * Tells the language that a user has chosen in the bot, which then counts before that of their client.
 *
 * <p>It is asked for each text, on the thread that needs the text, so a change holds at once. It may block briefly. If it
 * throws, that is logged and counts as no choice.
 */
@FunctionalInterface
public interface LanguageResolver {

    /**
     * An IETF tag such as {@code pt-BR}, or null if there is no choice.
     *
     * @param chat where the text will go, for a language that a whole group has chosen; null if that is not known
     */
    @Nullable
    String languageOf(String userId, @Nullable Chat chat) throws Exception;
}
