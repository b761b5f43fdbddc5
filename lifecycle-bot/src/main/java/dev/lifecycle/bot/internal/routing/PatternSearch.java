package dev.lifecycle.bot.internal.routing;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Searches a user's text for a handler's pattern, with an end. A {@code Matcher} can backtrack for hours and ignores
 * interrupts, so it is given this view of the text, which counts each look at a character and ends the search by throwing.
 */
final class PatternSearch implements CharSequence {

    /** Six times the square of Telegram's longest text, so a pattern that starts over at each character stays within it. */
    private static final int MOST_READS = 100_000_000;

    private static final int READS_BETWEEN_CHECKS = 1 << 14;

    private final Pattern pattern;
    private final String text;
    private final String handler;
    private int reads;

    private PatternSearch(Pattern pattern, String text, String handler) {
        this.pattern = pattern;
        this.text = text;
        this.handler = handler;
    }

    /**
     * The groups of the first match; null if there is none.
     *
     * @throws IllegalStateException naming the pattern and its handler, if the search was given up
     */
    static @Nullable List<@Nullable String> groups(Pattern pattern, String text, String handler) {
        var search = new PatternSearch(pattern, text, handler);
        Matcher matcher = pattern.matcher(search);
        try {
            if (!matcher.find()) {
                return null;
            }
        } catch (StackOverflowError overflow) {
            throw search.givenUp(
                    "overflowed the stack; repeat a class such as [ab]+ instead of a group such as (a|b)+");
        }
        List<@Nullable String> groups = new ArrayList<>();
        for (int group = 1; group <= matcher.groupCount(); group++) {
            groups.add(matcher.group(group));
        }
        return groups;
    }

    @Override
    public char charAt(int index) {
        if (++reads % READS_BETWEEN_CHECKS == 0) {
            if (Thread.interrupted()) {
                throw givenUp("was interrupted");
            }
            if (reads > MOST_READS) {
                throw givenUp("backtracks too much; narrow its repetitions, such as [^,]+ instead of .+");
            }
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.subSequence(start, end);
    }

    @Override
    public String toString() {
        return text;
    }

    private IllegalStateException givenUp(String reason) {
        return new IllegalStateException("On a text of %d characters, the pattern '%s' of %s %s"
                .formatted(text.length(), pattern, handler, reason));
    }
}
