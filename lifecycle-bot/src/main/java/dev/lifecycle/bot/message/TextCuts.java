package dev.lifecycle.bot.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lifecycle.bot.internal.text.TextBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds where to cut a long text. */
final class TextCuts {

    private static final Pattern CHARACTER = Pattern.compile("\\X");

    private static final int SPAN_BYTES = 16;

    private TextCuts() {}

    static List<Text> split(Text text, Text.Limits limits) {
        String plain = text.toString();
        List<Text.Span> spans = text.spans();
        List<Text> parts = new ArrayList<>();
        List<Text.Span> held = new ArrayList<>();
        int next = 0;
        for (int start = 0, end; start < plain.length(); start = end) {
            int room = room(start, held, spans.subList(next, spans.size()), limits);
            end = Math.max(start + 1, endOfPart(plain, start, Math.min(room, plain.length() - start)));
            for (; next < spans.size() && spans.get(next).start() < end; next++) {
                Text.Span span = spans.get(next);
                if (span.style() == Text.Style.LINK && span.end() > end && span.start() > start + room / 2) {
                    end = span.start();
                    break;
                }
                held.add(span);
            }
            int cut = end;
            parts.add(slice(plain, held, start, cut));
            held.removeIf(span -> span.end() <= cut);
        }
        return parts;
    }

    /** How long a part can be that begins with the held spans still open. */
    private static int room(int start, List<Text.Span> held, List<Text.Span> coming, Text.Limits limits) {
        int count = held.size();
        long bytes = held.stream().mapToLong(TextCuts::bytesOf).sum();
        for (Text.Span span : coming) {
            if (span.start() - start >= limits.length()) {
                break;
            }
            count++;
            bytes += bytesOf(span);
            if ((count > limits.spans() || bytes > limits.spanBytes()) && span.start() > start) {
                return span.start() - start;
            }
        }
        return limits.length();
    }

    private static int bytesOf(Text.Span span) {
        return SPAN_BYTES + span.detail().getBytes(UTF_8).length;
    }

    private static Text slice(String plain, List<Text.Span> spans, int start, int end) {
        return new TextBuffer().append(plain, spans, start, end).toText();
    }

    private static int endOfPart(String text, int start, int limit) {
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
