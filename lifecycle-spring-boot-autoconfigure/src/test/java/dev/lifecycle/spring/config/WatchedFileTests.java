package dev.lifecycle.spring.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import org.springframework.core.env.StandardEnvironment;

class WatchedFileTests {

    private static final Map<String, String> CLEAN = Map.of(
            "toml", "[shop]\nname = \"Чай 茶 🍵\"\nprice = 1.5\nsizes = [1, 20]\n[[shop.staff]]\n\"имя\" = 'Zoë'\n",
            "yaml", "shop:\n  name: Чай 茶 🍵\n  price: 1.5\n  sizes: [1, 20]\n  staff:\n    - имя: Zoë\n",
            "properties", "shop.name=Чай 茶 🍵\nshop.price=1.5\nshop.sizes[]=1,20\nshop.staff[0].имя=Zoë\n");

    private static final Map<String, UnaryOperator<String>> AS_SAVED = Map.of(
            "clean", text -> text,
            "Windows line ends", text -> text.replace("\n", "\r\n"),
            "byte-order mark", text -> "\uFEFF" + text,
            "trailing spaces", text -> text.replace("\n", "  \n"),
            "trailing tabs", text -> text.replace("\n", "\t\n"),
            "spaced separators", text -> text.replace("=", "  =  ").replace(": ", " :  "),
            "blank lines", text -> "\n" + text.replace("\n", "\n \n"),
            "no last line break", String::stripTrailing);

    private final Bindings bindings = new Bindings(new StandardEnvironment(), new StaticListableBeanFactory());

    @TempDir
    Path directory;

    static Stream<Arguments> variants() {
        return CLEAN.keySet().stream()
                .flatMap(format -> AS_SAVED.keySet().stream().map(way -> Arguments.of(format, way)));
    }

    @ParameterizedTest
    @MethodSource("variants")
    void theFileAsPeopleSaveItGivesTheSameValues(String format, String way) throws Exception {
        String saved = AS_SAVED.get(way).apply(CLEAN.get(format));
        assertThat(load(format, saved, StandardCharsets.UTF_8).values.masked())
                .isEqualTo(Map.of(
                        "shop.name",
                        "Чай 茶 🍵",
                        "shop.price",
                        "1.5",
                        "shop.sizes[0]",
                        "1",
                        "shop.sizes[1]",
                        "20",
                        "shop.staff[0].имя",
                        "Zoë"));
        WatchedFile edited = load(format, CLEAN.get(format), StandardCharsets.UTF_8);
        Files.writeString(edited.path, saved);
        assertThat(edited.update(edited.read(), bindings).sameAs(edited.values)).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            toml       | a = 1/b = "hunter2/c = 3          | line 2 is not valid TOML
            toml       | a = 1/b = hunter2/                | line 2 is not valid TOML
            toml       | a = 1/a = 'hunter2'/b = 1/        | Duplicate key
            yaml       | a: 1/b: *hunter2/                 | line 2 is not valid YAML (undefined alias)
            yaml       | a: 1/hunter2/c: 3/                | line 2 is not valid YAML (could not find expected ':')
            yaml       | a: 1/a: hunter2/                  | line 2 is not valid YAML (duplicate key)
            yaml       | a:/\tb: hunter2/                   | line 2 is not valid YAML (a tab
            yaml       | a: !!int hunter2/                 | not valid YAML
            yaml       | `# shop/token=hunter2/`           | line 2 is not of the form
            yaml       | a: 1/---/a: hunter2/              | several documents
            properties | a=1/b=C:\\users\\hunter2/         | line 2 has a malformed \\u escape
            properties | a=1/b\u00A0=hunter2/                | line 2 has a no-break space
            toml       | a = 1/b\u00A0= "hunter2"/           | line 2 has a no-break space
            yaml       | a:/\u00A0\u00A0b: hunter2/            | line 2 has a no-break space
            properties | spring.profiles.active=hunter2/   | only in the application's own files
            """)
    void aBrokenFileIsRefusedByItsLineAndNoValueIsQuoted(String format, String lines, String why) {
        assertThatThrownBy(() -> load(format, lines.replace('/', '\n'), StandardCharsets.UTF_8))
                .isInstanceOf(BadFileException.class)
                .hasMessageContaining(why)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource({"windows-1252, 2", "UTF-16, 1", "UTF-16LE, 1"})
    void anotherEncodingIsNamedAndNotMisread(Charset charset, int line) {
        assertThatThrownBy(() -> load("properties", "a=1\nb=Zoë\n", charset))
                .hasMessageStartingWith("line " + line + " is not UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"toml", "yaml", "properties"})
    void aFileCutInTheMiddleOfAnyLineChangesNothing(String format) throws Exception {
        String whole = CLEAN.get(format);
        WatchedFile file = load(format, whole, StandardCharsets.UTF_8);
        for (int length = 0; length < whole.length() - 1; length++) {
            String cut = whole.substring(0, length);
            if (!cut.endsWith("\n")) {
                assertThatThrownBy(() -> file.update(cut, bindings), "cut after %s", cut)
                        .isInstanceOf(BadFileException.class);
            }
        }
    }

    @Test
    void anEscapedSpaceStaysAndAHugeFileIsRefused() throws Exception {
        assertThat(load("properties", "a=x\\  \nb=y\\\\ \n", StandardCharsets.UTF_8)
                        .values
                        .masked())
                .isEqualTo(Map.of("a", "x ", "b", "y\\"));
        assertThatThrownBy(() -> load("toml", "#".repeat(2 << 20), StandardCharsets.UTF_8))
                .hasMessageContaining("larger than 1 MiB");
    }

    private WatchedFile load(String format, String text, Charset charset) throws IOException, BadFileException {
        return new WatchedFile(Files.writeString(directory.resolve("shop." + format), text, charset));
    }
}
