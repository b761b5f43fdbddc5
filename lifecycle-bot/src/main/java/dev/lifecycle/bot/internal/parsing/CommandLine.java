package dev.lifecycle.bot.internal.parsing;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A text that has the form of a command for this bot.
 *
 * @param name in lower case, without the bot's username
 * @param arguments the rest, as typed
 */
public record CommandLine(String name, String arguments) {

    private static final String SLASH = "/";

    /** What ends a sentence or a clause right behind a command, and is no argument. */
    private static final Pattern PUNCTUATION = Pattern.compile("^\\p{IsPunctuation}++(?=[\\s\\h]|$)");

    /** Whether the message begins as a command for any bot would. A path such as {@code /etc/hosts} does not. */
    public static boolean looksLikeOne(IncomingUpdate message, String prefix) {
        String text = textOf(message, prefix);
        int start = Words.skipSpace(text, 0);
        int name = start + prefix.length();
        return text.regionMatches(true, start, prefix, 0, prefix.length())
                && name < text.length()
                && Character.isLetter(text.charAt(name))
                && (message.markedCommand() != null
                        || !text.substring(name, Words.endOfWord(text, name)).contains(SLASH));
    }

    /**
     * Reads the first word as the command, or else as much of it as the platform has marked. The word comes first because
     * a name may hold characters that the platform does not mark.
     *
     * @return null if the message holds none of the known commands, or addresses another bot
     */
    public static @Nullable CommandLine parse(
            IncomingUpdate message, String prefix, Set<String> usernames, Predicate<String> known) {
        String text = textOf(message, prefix);
        CommandLine line = parse(text, prefix, usernames);
        String marked = message.markedCommand();
        if ((line == null || !known.test(line.name())) && marked != null && text.startsWith(marked)) {
            String rest = PUNCTUATION.matcher(text.substring(marked.length())).replaceFirst("");
            line = parse(marked + " " + rest, prefix, usernames);
        }
        return line != null && known.test(line.name()) ? line : null;
    }

    private static String textOf(IncomingUpdate message, String prefix) {
        String text = message.text();
        return text == null || (message.beginsVerbatim() && SLASH.equals(prefix)) ? "" : text;
    }

    private static @Nullable CommandLine parse(String text, String prefix, Set<String> usernames) {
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
