package dev.lifecycle.bot.internal.text;

import dev.lifecycle.bot.message.Text;
import java.util.ArrayList;
import java.util.List;

/** Builds a {@link Text} without copying it at each step. Not thread-safe. */
public final class TextBuffer {

    private final StringBuilder plain = new StringBuilder();
    private final List<Text.Span> spans = new ArrayList<>();

    public TextBuffer append(Text text) {
        String added = text.toString();
        return append(added, text.spans(), 0, added.length());
    }

    /** Adds a stretch of a text, with as much of each span as lies in it. */
    public TextBuffer append(String text, List<Text.Span> formatting, int start, int end) {
        int shift = plain.length() - start;
        plain.append(text, start, end);
        for (Text.Span span : formatting) {
            format(
                    span.style(),
                    Math.max(span.start(), start) + shift,
                    Math.min(span.end(), end) + shift,
                    span.detail());
        }
        return this;
    }

    void append(String text) {
        plain.append(text);
    }

    /** Adds a span, unless it would be empty. */
    void format(Text.Style style, int start, int end, String detail) {
        if (start < end) {
            spans.add(new Text.Span(style, start, end, detail));
        }
    }

    /** Adds what follows a cut in one text, and joins the spans that the cut has divided. */
    TextBuffer resume(Text rest) {
        int cut = plain.length();
        plain.append(rest);
        for (Text.Span span : rest.spans()) {
            int start = span.start() == 0 ? takeSpanEndingAt(cut, span) : cut + span.start();
            format(span.style(), start, cut + span.end(), span.detail());
        }
        return this;
    }

    /** Removes the like span that ends at the cut, and gives its start. Without one it gives the cut. */
    private int takeSpanEndingAt(int cut, Text.Span like) {
        for (int index = spans.size() - 1; index >= 0; index--) {
            Text.Span span = spans.get(index);
            if (span.end() == cut
                    && span.style() == like.style()
                    && span.detail().equals(like.detail())) {
                return spans.remove(index).start();
            }
        }
        return cut;
    }

    int length() {
        return plain.length();
    }

    public Text toText() {
        return Text.of(plain.toString(), spans);
    }
}
