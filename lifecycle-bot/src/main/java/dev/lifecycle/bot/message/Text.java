package dev.lifecycle.bot.message;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Text with formatting. The formatting travels beside the characters, so nothing in what is given is ever read as
 * markup. Immutable: each method gives a longer copy.
 */
public final class Text {

    /** A kind of formatting. */
    public enum Style {
        BOLD,
        ITALIC,
        UNDERLINE,
        STRIKETHROUGH,
        SPOILER,
        CODE,
        CODE_BLOCK,
        QUOTE,
        LINK
    }

    /**
     * A formatted stretch, in {@code String} indexes.
     *
     * @param detail a link's URL or a code block's language, else empty
     */
    public record Span(Style style, int start, int end, String detail) {}

    private final String plain;
    private final List<Span> spans;

    private Text(String plain, List<Span> spans) {
        this.plain = plain;
        this.spans = spans;
    }

    /** Begins with plain text, which may be empty. */
    public static Text of(String plain) {
        return new Text(requireNonNull(plain), List.of());
    }

    /** Adds plain text. */
    public Text plain(String text) {
        return new Text(plain.concat(text), spans);
    }

    /** Adds bold text. */
    public Text bold(String text) {
        return styled(Style.BOLD, text);
    }

    /** Adds italic text. */
    public Text italic(String text) {
        return styled(Style.ITALIC, text);
    }

    /** Adds text in a fixed-width font. */
    public Text code(String text) {
        return styled(Style.CODE, text);
    }

    /** Adds a block of code; the language may be empty. */
    public Text codeBlock(String code, String language) {
        return with(Style.CODE_BLOCK, code, language);
    }

    /** Adds a link. */
    public Text link(String text, URI url) {
        return with(Style.LINK, text, url.toASCIIString());
    }

    /** Adds text in any style but {@link Style#LINK}. */
    public Text styled(Style style, String text) {
        if (style == Style.LINK) {
            throw new IllegalArgumentException("A link needs a URL: use link(text, url)");
        }
        return with(style, text, "");
    }

    private Text with(Style style, String text, String detail) {
        if (text.isEmpty()) {
            return this;
        }
        var span = new Span(style, plain.length(), plain.length() + text.length(), detail);
        return new Text(
                plain + text, Stream.concat(spans.stream(), Stream.of(span)).toList());
    }

    /** The formatted stretches, in order. None overlaps another. */
    public List<Span> spans() {
        return spans;
    }

    /**
     * Cuts it into parts of at most {@code limit} UTF-16 units that add up to the whole. A cut falls after a line or
     * else a word where that leaves the part half full, and inside what users see as one character only if that
     * character alone is over the limit.
     */
    public List<Text> split(int limit) {
        if (limit < 2) {
            throw new IllegalArgumentException("A part must have room for a surrogate pair");
        }
        if (plain.length() <= limit) {
            return List.of(this);
        }
        List<Text> parts = new ArrayList<>();
        for (int start = 0, end; start < plain.length(); start = end) {
            end = TextCuts.endOfPart(plain, start, limit);
            parts.add(slice(start, end));
        }
        return parts;
    }

    private Text slice(int start, int end) {
        return new Text(
                plain.substring(start, end),
                spans.stream()
                        .filter(span -> span.start() < end && span.end() > start)
                        .map(span -> new Span(
                                span.style(),
                                Math.max(span.start(), start) - start,
                                Math.min(span.end(), end) - start,
                                span.detail()))
                        .toList());
    }

    /** The characters, without the formatting. */
    @Override
    public String toString() {
        return plain;
    }
}
