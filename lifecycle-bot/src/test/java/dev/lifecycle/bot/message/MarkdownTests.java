package dev.lifecycle.bot.message;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.internal.text.TextPager;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MarkdownTests {

    private static final String[] FRAGMENTS = {
        "*", "**", "_", "`", "```", "~~", "[", "](", ")", "![", "](https://example.org/a)", "\n", "\n\n", "\r\n", " ",
                " ", "    ",
        "\t", "> ", "- ", "1. ", "# ", "---", "\\", "<", ">", "]: ", "😀", "§", "\ud83d", "я", "я", "я", "я"
    };

    /** Shows each span as its style's name around its characters. */
    private static List<String> spansOf(Text text) {
        return text.spans().stream()
                .map(span ->
                        span.style() + "(" + text.toString().substring(span.start(), span.end()) + ")" + span.detail())
                .toList();
    }

    @Test
    void stylesNestAndEndWhereTelegramEndsThem() {
        Text text = Text.markdown("**a *b* `c` [d `e`](https://example.org/x|y)** ~~f~~ ~g~ snake_case_name 2 * 3");

        assertThat(text).hasToString("a b c d e f ~g~ snake_case_name 2 * 3");
        assertThat(spansOf(text))
                .containsExactly(
                        "BOLD(a )",
                        "BOLD(b)",
                        "ITALIC(b)",
                        "BOLD( )",
                        "CODE(c)",
                        "BOLD( )",
                        "LINK(d e)https://example.org/x%7Cy",
                        "BOLD(d e)",
                        "STRIKETHROUGH(f)");
    }

    @Test
    void blocksKeepTheirLines() {
        Text text = Text.markdown("""
                # Plan
                one
                two

                7. first
                   - inner
                9. second

                > said
                > > before

                ```java
                a *= 2;

                  b();
                ```
                <div>*x*</div>""");

        assertThat(text).hasToString("""
                Plan
                one
                two

                7. first
                    • inner
                9. second

                said
                before

                a *= 2;

                  b();
                <div>x</div>""");
        assertThat(spansOf(text))
                .containsExactly("BOLD(Plan)", "QUOTE(said\nbefore)", "CODE_BLOCK(a *= 2;\n\n  b();)java", "ITALIC(x)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [app](http://localhost:8080/x) | app (http://localhost:8080/x)
            [read](README.md)              | read (README.md)
            [run](javascript:alert(1))     | run (javascript:alert(1))
            <ann@example.org>              | ann@example.org
            [Note]: careful                | [Note]: careful
            **open and [half](             | **open and [half](
            """)
    void whatAChatCannotFormatStaysReadable(String markdown, String shown) {
        assertThat(Text.markdown(markdown)).isEqualTo(Text.of(shown));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a **bol                        | a bol     | BOLD(bol)
            a **bold*                      | a bold    | BOLD(bold)
            a **bold** *                   | a bold    | BOLD(bold)
            a **b *c                       | a b c     | BOLD(b ) BOLD(c) ITALIC(c)
            run `x *y                      | run x *y  | CODE(x *y)
            see [docs](https://exam        | see docs  |
            2 * 3 in a_b                   | 2 * 3 in a_b |
            'a\n-'                         | a         |
            '```sh\nls **a\n``'            | ls **a    | CODE_BLOCK(ls **a)sh
            """)
    void aPreviewShowsHalfWrittenMarkupAsItWillTurnOut(String written, String shown, String spans) {
        var pager = new TextPager(Text.Limits.of(4096));
        pager.add(Text.markdown(written));

        assertThat(pager.preview()).hasToString(shown);
        assertThat(String.join(" ", spansOf(pager.preview()))).isEqualTo(Objects.requireNonNullElse(spans, ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"> ", "- ", "*a ", "[", "![a](", "**_", "`", "-\n", "\n", "<a "})
    void endlessNestingIsNoFailure(String opener) {
        String markdown = opener.repeat(20_000) + "я" + " a*".repeat(5_000);

        assertThat(Text.markdown(markdown).toString()).contains("я");
        assertThat(joined(stream(markdown, new Text.Limits(4096, 100, 8500), new Random(1), 3000)))
                .contains("я");
    }

    @Test
    void aStreamCutAnywhereShowsWhatTheWholeDocumentShows() {
        var random = new Random(3);
        for (int round = 0; round < 300; round++) {
            String markdown = document(random);
            var limits = new Text.Limits(300 + random.nextInt(500), 8 + random.nextInt(20), 500);

            List<Text> pages = stream(markdown, limits, random, 1 + random.nextInt(60));

            assertThat(formatted(pages)).as(markdown).isEqualTo(formatted(List.of(Text.markdown(markdown))));
        }
    }

    @Test
    void noJumbleOfMarkupLosesALetterOrBreaksALimit() {
        var random = new Random(4);
        for (int round = 0; round < 1500; round++) {
            String markdown = random.ints(random.nextInt(200), 0, FRAGMENTS.length)
                    .mapToObj(at -> FRAGMENTS[at])
                    .collect(Collectors.joining());
            var limits = new Text.Limits(20 + random.nextInt(100), 6 + random.nextInt(5), 400);

            String streamed = joined(stream(markdown, limits, random, 12));

            assertThat(lettersOf(streamed)).as(markdown).isEqualTo(lettersOf(markdown));
            assertThat(lettersOf(Text.markdown(markdown).toString()))
                    .as(markdown)
                    .isEqualTo(lettersOf(markdown));
        }
    }

    @Test
    void plainTextBetweenPiecesOfMarkdownStaysPlain() {
        var pager = new TextPager(Text.Limits.of(100));
        Stream.of(
                        Text.markdown("**Hel"),
                        Text.markdown("lo** "),
                        Text.of("*ann*"),
                        Text.of(" ").italic("hi"))
                .forEach(pager::add);

        assertThat(pager.finish())
                .containsExactly(Text.of("").bold("Hello").plain(" *ann* ").italic("hi"));
    }

    /** Pushes pieces of random length, and checks each preview and message against the limits. */
    private static List<Text> stream(String markdown, Text.Limits limits, Random random, int longestPiece) {
        var pager = new TextPager(limits);
        List<Text> pages = new ArrayList<>();
        for (int start = 0, end; start < markdown.length(); start = end) {
            end = Math.min(markdown.length(), start + 1 + random.nextInt(longestPiece));
            pages.addAll(pager.add(Text.markdown(markdown.substring(start, end))));
            if (random.nextInt(8) == 0) {
                TextTests.assertWithin(limits, pager.preview());
            }
        }
        pages.addAll(pager.finish());
        pages.forEach(page -> TextTests.assertWithin(limits, page));
        return pages;
    }

    private static String joined(List<Text> pages) {
        return pages.stream().map(Text::toString).collect(Collectors.joining());
    }

    private static String lettersOf(String text) {
        return text.replaceAll("[^я§]", "");
    }

    /** The characters, each visible one followed by its styles. */
    private static String formatted(List<Text> pages) {
        var all = new StringBuilder();
        for (Text page : pages) {
            String plain = page.toString();
            for (int at = 0; at < plain.length(); at++) {
                int index = at;
                all.append(plain.charAt(at));
                page.spans().stream()
                        .filter(span -> span.start() <= index && index < span.end() && plain.charAt(index) > ' ')
                        .map(span -> "<" + span.style() + span.detail() + ">")
                        .sorted()
                        .forEach(all::append);
            }
        }
        return all.toString();
    }

    /** Well-formed Markdown with blocks that are longer than a message. */
    private static String document(Random random) {
        var document = new StringJoiner("\n\n");
        for (int blocks = 1 + random.nextInt(8); blocks > 0; blocks--) {
            int size = 1 + random.nextInt(random.nextBoolean() ? 4 : 60);
            document.add(
                    switch (random.nextInt(8)) {
                        case 0 -> "## " + words(random, 3);
                        case 1 ->
                            "```java\n" + lines(size, () -> random.nextInt(5) == 0 ? "" : "  a *= `b`; // **c**")
                                    + "\n```";
                        case 2 ->
                            lines(
                                    size,
                                    () -> "- " + words(random, 4)
                                            + (random.nextBoolean() ? "" : "\n  - " + words(random, 2)));
                        case 3 -> lines(size, () -> "> " + words(random, 5));
                        case 4 ->
                            "10. step\n    ```sh\n" + lines(size, () -> "    echo _a_ [b](c)") + "\n    ```\n11. done";
                        case 5 -> "```\n" + "x=*1*;".repeat(size * 5) + "\n```";
                        case 6 -> lines(size, () -> words(random, 4));
                        default -> words(random, size * 4);
                    });
        }
        return document.toString();
    }

    private static String lines(int count, Supplier<String> line) {
        return Stream.generate(line).limit(count).collect(Collectors.joining("\n"));
    }

    private static String words(Random random, int count) {
        String[] words = {
            "word",
            "слово",
            "👍🏽",
            "**two words**",
            "*a **b** c*",
            "`x * y`",
            "[a link](https://example.org/a)",
            "~~gone~~",
            "a\\*b",
            "R&amp;D",
            "汉字汉字汉字"
        };
        return random.ints(count, 0, words.length).mapToObj(at -> words[at]).collect(Collectors.joining(" "));
    }
}
