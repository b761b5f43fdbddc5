package dev.lifecycle.bot.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextTests {

    private static final String[] CHARACTERS = {
        "a", "é", "e\u0301", "я", "😀", "👨‍👩‍👧‍👦", "👍🏽", "🇧🇷", "한", " ", "\n", "\r\n"
    };

    @Test
    void splittingLosesAndBreaksNoCharacterAndKeepsTheFormatting() {
        var random = new Random(11);
        for (int round = 0; round < 300; round++) {
            // Some texts have no white space to cut at.
            int kinds = round % 2 == 0 ? CHARACTERS.length : CHARACTERS.length - 3;
            Set<Integer> boundaries = new HashSet<>();
            var bold = new StringBuilder();
            Text text = Text.of("");
            for (int i = random.nextInt(200); i >= 0; i--) {
                String character = CHARACTERS[random.nextInt(kinds)];
                boolean isBold = random.nextInt(4) == 0;
                text = isBold ? text.bold(character) : text.plain(character);
                bold.append(isBold ? character : "");
                boundaries.add(text.toString().length());
            }
            int limit = 11 + random.nextInt(60);

            List<Text> parts = text.split(limit);

            assertThat(parts.stream().map(Text::toString).collect(Collectors.joining()))
                    .isEqualTo(text.toString());
            var end = new AtomicInteger();
            assertThat(parts).allSatisfy(part -> {
                assertThat(part.toString()).hasSizeBetween(1, limit);
                assertThat(boundaries).contains(end.addAndGet(part.toString().length()));
            });
            assertThat(parts.stream()
                            .flatMap(part -> part.spans().stream()
                                    .map(span -> part.toString().substring(span.start(), span.end())))
                            .collect(Collectors.joining()))
                    .isEqualTo(bold.toString());
        }
    }

    @Test
    void aCodeBlockKeepsItsCharactersAndItsLanguageInEveryPart() {
        Text text = Text.of("Run:\n")
                .codeBlock("a *= `b`\nc()", "java")
                .codeBlock("", "sh")
                .codeBlock("d", "");

        assertThat(text).hasToString("Run:\na *= `b`\nc()d");
        assertThat(text.spans()).containsExactly(codeBlock(5, 17, "java"), codeBlock(17, 18, ""));
        assertThat(text.split(14))
                .map(Text::spans)
                .containsExactly(
                        List.of(codeBlock(5, 14, "java")), List.of(codeBlock(0, 3, "java"), codeBlock(3, 4, "")));
    }

    static void assertWithin(Text.Limits limits, Text part) {
        assertThat(part.toString().length()).isLessThanOrEqualTo(limits.length());
        assertThat(part.spans().size()).isLessThanOrEqualTo(limits.spans());
        assertThat(part.spans().stream()
                        .mapToInt(span -> 16 + span.detail().getBytes(UTF_8).length)
                        .sum())
                .isLessThanOrEqualTo(limits.spanBytes());
    }

    @Test
    void splittingKeepsTheLimitsOnFormattingAndEveryLink() {
        var random = new Random(12);
        for (int round = 0; round < 300; round++) {
            Text text = Text.of("");
            for (int i = random.nextInt(80); i >= 0; i--) {
                String label = CHARACTERS[random.nextInt(CHARACTERS.length)].repeat(1 + random.nextInt(3));
                URI url = URI.create("https://example.org/" + "a".repeat(random.nextInt(100)) + i);
                text = random.nextBoolean()
                        ? text.link(label, url)
                        : text.plain(label).italic("i");
            }
            var limits = new Text.Limits(12 + random.nextInt(200), 1 + random.nextInt(20), 150 + random.nextInt(600));

            List<Text> parts = text.split(limits);

            parts.forEach(part -> assertWithin(limits, part));
            Text joined = parts.stream().reduce(Text.of(""), Text::append);
            assertThat(joined).hasToString(text.toString());
            assertThat(formattingByCharacter(joined)).isEqualTo(formattingByCharacter(text));
        }
    }

    private static List<String> formattingByCharacter(Text text) {
        return text.spans().stream()
                .flatMap(span -> IntStream.range(span.start(), span.end())
                        .mapToObj(at -> at + " " + span.style() + span.detail()))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://localhost:8080/a.b",
                "https://a.b@intranet/",
                "/rules.html",
                "file:///a.txt",
                "mailto:a@example.org",
                ""
            })
    void aLinkThatAChatCannotOpenFailsWhenBuilt(String url) {
        assertThatThrownBy(() -> Text.of("").link("here", URI.create(url))).hasMessageContaining("cannot link");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTPS://a_b.example.org",
                "example.org/rules",
                "tg://user?id=1",
                "http://[2001:db8::1]/",
                "https://пример.рф"
            })
    void otherLinksAreTaken(String url) {
        assertThat(Text.of("").link("here", URI.create(url)).spans()).hasSize(1);
    }

    private static Text.Span codeBlock(int start, int end, String language) {
        return new Text.Span(Text.Style.CODE_BLOCK, start, end, language);
    }

    @Test
    void aCutPrefersALineThenAWord() {
        assertThat(Text.of("one two\nthree four five").split(14))
                .map(Text::toString)
                .containsExactly("one two\n", "three four ", "five");
    }

    @Test
    void aCharacterLongerThanTheLimitIsCutBetweenCodePoints() {
        assertThat(Text.of("👨‍👩‍👧‍👦").split(4)).map(Text::toString).containsExactly("👨‍", "👩‍", "👧‍", "👦");
    }

    @ParameterizedTest
    @EnumSource
    void payloadsRoundTripAndNoDataMakesDecodingThrow(PayloadType type) {
        var random = new Random(5);
        String[] pieces = {
            "a", "я", "😀", ":", "\"", "\\", "[", "]", ",", " ", "\0", "=", "-", "_", "A", "long".repeat(40)
        };
        Supplier<String> field = () -> random.ints(random.nextInt(3), 0, pieces.length)
                .mapToObj(at -> pieces[at])
                .collect(Collectors.joining());
        for (int round = 0; round < 2000; round++) {
            var payload = new ButtonPayload(
                    field.get(), Stream.generate(field).limit(random.nextInt(4)).toList());
            String data = type.encode(payload);

            assertThat(type.decode(data)).isEqualTo(payload);
            assertThatCode(() -> type.decode(field.get() + data.substring(random.nextInt(data.length()))))
                    .doesNotThrowAnyException();
        }
    }

    @Test
    void aButtonOver4096BytesFailsWhenBuilt() {
        assertThat(Button.of("Fits", "n", "x".repeat(4092))).isNotNull();
        assertThatThrownBy(() -> Button.of("Too long", "n", "x".repeat(4093)))
                .hasMessageContainingAll("button 'n'", "4096 fit");
        assertThatThrownBy(() -> Button.of("Odd", "n", List.of())).hasMessageContaining("cannot carry");
    }
}
