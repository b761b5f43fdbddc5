package dev.lifecycle.bot.internal.parsing;

import org.jspecify.annotations.Nullable;

/** Reads what a user typed, word by word. Quotes join words. */
public final class Words {

    private static final String DOUBLE_QUOTES = "\"“”„«»";
    private static final String SINGLE_QUOTES = "'‘’";

    private final String text;
    private int position;

    public Words(String text) {
        this.text = text;
        this.position = skipSpace(text, 0);
    }

    /** Counts the no-break spaces too, which {@link Character#isWhitespace} does not. */
    static boolean isSpace(char character) {
        return Character.isWhitespace(character) || Character.isSpaceChar(character);
    }

    static int skipSpace(String text, int from) {
        int at = from;
        while (at < text.length() && isSpace(text.charAt(at))) {
            at++;
        }
        return at;
    }

    public static int endOfWord(String text, int from) {
        int at = from;
        while (at < text.length() && !isSpace(text.charAt(at))) {
            at++;
        }
        return at;
    }

    public boolean isAtEnd() {
        return position == text.length();
    }

    /** The next word, without its quotes. A quote that is never closed is an ordinary character. */
    public String peek() {
        int closing = closingQuote();
        return closing < 0
                ? text.substring(position, endOfWord(text, position))
                : text.substring(position + 1, closing);
    }

    public void skip() {
        int closing = closingQuote();
        position = skipSpace(text, closing < 0 ? endOfWord(text, position) : closing + 1);
    }

    /** The next words as typed, quotes included; null if there are fewer. */
    public @Nullable String peek(int count) {
        int end = position;
        for (int word = 0; word < count; word++) {
            int start = skipSpace(text, end);
            if (start == text.length()) {
                return null;
            }
            end = endOfWord(text, start);
        }
        return text.substring(position, end);
    }

    /** All that is left, as typed. */
    public String takeRest() {
        String rest = text.substring(position);
        position = text.length();
        return rest;
    }

    private int closingQuote() {
        char first = text.charAt(position);
        String quotes = SINGLE_QUOTES.indexOf(first) >= 0 ? SINGLE_QUOTES : DOUBLE_QUOTES;
        if (quotes.indexOf(first) >= 0) {
            for (int at = position + 1; at < text.length(); at++) {
                if (quotes.indexOf(text.charAt(at)) >= 0 && (at + 1 == text.length() || isSpace(text.charAt(at + 1)))) {
                    return at;
                }
            }
        }
        return -1;
    }
}
