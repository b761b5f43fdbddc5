package dev.lifecycle.bot.internal.parsing;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A text that has the form of a command for this bot.
 *
 * @param name in lower case, without the bot's username
 * @param arguments the rest, as typed
 */
public record CommandLine(String name, String arguments) {

    /** Whether the text begins with the prefix and a letter, as a command for any bot would. */
    public static boolean looksLikeOne(String text, String prefix) {
        int start = Words.skipSpace(text, 0);
        int name = start + prefix.length();
        return text.regionMatches(true, start, prefix, 0, prefix.length())
                && name < text.length()
                && Character.isLetter(text.charAt(name));
    }

    /** Gives null if the text does not begin with the prefix, or addresses another bot. */
    public static @Nullable CommandLine parse(String text, String prefix, Set<String> usernames) {
        int start = Words.skipSpace(text, 0);
        if (!text.regionMatches(true, start, prefix, 0, prefix.length())) {
            return null;
        }
        int end = Words.endOfWord(text, start + prefix.length());
        String name = text.substring(start + prefix.length(), end);
        int at = name.indexOf('@');
        if (at >= 0) {
            String addressee = name.substring(at + 1);
            if (usernames.stream().noneMatch(addressee::equalsIgnoreCase)) {
                return null;
            }
            name = name.substring(0, at);
        }
        return new CommandLine(name.toLowerCase(Locale.ROOT), text.substring(Words.skipSpace(text, end)));
    }
}
