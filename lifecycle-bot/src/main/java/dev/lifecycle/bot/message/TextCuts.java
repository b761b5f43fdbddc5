package dev.lifecycle.bot.message;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds where to cut a long text. */
final class TextCuts {

    private static final Pattern CHARACTER = Pattern.compile("\\X");

    private TextCuts() {}

    static int endOfPart(String text, int start, int limit) {
        int most = start + limit;
        if (text.length() <= most) {
            return text.length();
        }
        int afterCharacter = start;
        int afterWord = start;
        int afterLine = start;
        // A little past the limit, to see whether the last character goes on there.
        Matcher character = CHARACTER.matcher(text.substring(start, Math.min(text.length(), most + 2)));
        while (character.find() && start + character.end() <= most) {
            afterCharacter = start + character.end();
            char last = text.charAt(afterCharacter - 1);
            afterWord = Character.isWhitespace(last) ? afterCharacter : afterWord;
            afterLine = last == '\n' ? afterCharacter : afterLine;
        }
        int half = start + limit / 2;
        if (afterWord > half) {
            return afterLine > half ? afterLine : afterWord;
        }
        if (afterCharacter > start) {
            return afterCharacter;
        }
        return Character.isHighSurrogate(text.charAt(most - 1)) ? most - 1 : most;
    }
}
