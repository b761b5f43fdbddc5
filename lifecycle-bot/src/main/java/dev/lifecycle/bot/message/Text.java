package dev.lifecycle.bot.message;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.internal.text.LinkRules;
import dev.lifecycle.bot.internal.text.MarkdownReader;
import dev.lifecycle.bot.internal.text.TextBuffer;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

    /**
     * The most that one message can hold.
     *
     * @param length in UTF-16 units
     * @param spans how many formatted stretches
     * @param spanBytes their size together, where each counts as 16 bytes and its detail in UTF-8
     */
    public record Limits(int length, int spans, int spanBytes) {

        /** Refuses limits that no text could keep. */
        public Limits {
            if (length < 2) {
                throw new IllegalArgumentException("A part must have room for a surrogate pair");
            }
            if (spans < 1 || spanBytes < 1) {
                throw new IllegalArgumentException("A part must have room for a span");
            }
        }

        /** A limit on the length alone. */
        public static Limits of(int length) {
            return new Limits(length, Integer.MAX_VALUE, Integer.MAX_VALUE);
        }
    }

    private static final Comparator<Span> OUTER_FIRST =
            Comparator.comparingInt(Span::start).thenComparingInt(span -> -span.end());

    private final String plain;
    private final List<Span> spans;
    private final @Nullable String markdown;

    private Text(String plain, List<Span> spans) {
        this(plain, spans, null);
    }

    private Text(String plain, List<Span> spans, @Nullable String markdown) {
        this.plain = plain;
        this.spans = spans;
        this.markdown = markdown;
    }

    /** Begins with plain text, which may be empty. */
    public static Text of(String plain) {
        return new Text(requireNonNull(plain), List.of());
    }

    /**
     * Puts a text together again from its {@link #toString()} and its {@link #spans()}.
     *
     * @throws IllegalArgumentException if a span is empty or reaches outside the text
     */
    public static Text of(String plain, List<Span> spans) {
        for (Span span : spans) {
            if (span.start() < 0 || span.start() >= span.end() || span.end() > plain.length()) {
                throw new IllegalArgumentException(span + " does not fit a text of length " + plain.length());
            }
        }
        return new Text(plain, spans.stream().sorted(OUTER_FIRST).toList());
    }

    /**
     * Reads CommonMark, with {@code ~~strikethrough~~}. It never fails: what is no valid markup stays as it was written.
     *
     * <p>In a stream or a draft, such texts that follow each other are read as one document, so its pieces may be cut
     * anywhere.
     */
    public static Text markdown(String markdown) {
        Text read = MarkdownReader.read(markdown);
        return new Text(read.plain, read.spans, markdown);
    }

    /** What was given to {@link #markdown}; null for any other text, and once something has been added. */
    public @Nullable String markdownSource() {
        return markdown;
    }

    /** Adds a text with its formatting. */
    public Text append(Text more) {
        return new TextBuffer().append(this).append(more).toText();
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

    /**
     * Adds a link.
     *
     * @throws IllegalArgumentException if a chat could not open the URL, such as one to {@code localhost} or a file
     */
    public Text link(String text, URI url) {
        return with(Style.LINK, text, LinkRules.require(url));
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

    /** The formatted stretches, by their start. One that holds others comes before them. */
    public List<Span> spans() {
        return spans;
    }

    /**
     * Cuts it into parts of at most {@code limit} UTF-16 units that add up to the whole. A cut falls after a line or
     * else a word where that leaves the part half full, and inside what users see as one character only if that
     * character alone is over the limit.
     */
    public List<Text> split(int limit) {
        return split(Limits.of(limit));
    }

    /**
     * As {@link #split(int)}, and a part also ends before the span that would take it past a limit. Only the spans on a
     * part's first character are never refused.
     */
    public List<Text> split(Limits limits) {
        return plain.isEmpty() || (spans.isEmpty() && plain.length() <= limits.length())
                ? List.of(this)
                : TextCuts.split(this, limits);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Text text && plain.equals(text.plain) && spans.equals(text.spans);
    }

    @Override
    public int hashCode() {
        return Objects.hash(plain, spans);
    }

    /** The characters, without the formatting. */
    @Override
    public String toString() {
        return plain;
    }
}
