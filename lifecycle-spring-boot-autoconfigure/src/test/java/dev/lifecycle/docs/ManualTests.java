package dev.lifecycle.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual in step with the code. */
class ManualTests {

    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final Pattern FENCE =
            Pattern.compile("(?:<!-- (example|file): (\\S+) -->\\n)?```(\\w*)\\n(.*?)```", Pattern.DOTALL);
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#\\s]*)(?:#([^)\\s]+))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

    static List<Path> pages() throws IOException {
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    private static List<String> code(String text) {
        return text.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("import "))
                .toList();
    }

    /** A file as its reader would write it: with the versions that the build fills in. */
    private static String source(String path) throws IOException {
        String pom = Files.readString(ROOT.resolve("pom.xml"));
        return Files.readString(ROOT.resolve(path))
                .replace("@project.version@", firstElement(pom, "version"))
                .replace("@boot.version@", firstElement(pom, "spring-boot.version"));
    }

    private static String firstElement(String xml, String name) {
        int start = xml.indexOf("<" + name + ">") + name.length() + 2;
        return xml.substring(start, xml.indexOf('<', start));
    }

    /** The anchors that GitHub makes of a page's headings. */
    private static List<String> anchors(Path page) throws IOException {
        return HEADING.matcher(Files.readString(page))
                .results()
                .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
                .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyJavaExampleIsCompiledCodeAndEveryFileIsShownWhole(Path page) throws IOException {
        for (Matcher fence = FENCE.matcher(Files.readString(page)); fence.find(); ) {
            String path = fence.group(2);
            String shown = fence.group(4);
            if (path == null) {
                assertThat(fence.group(3))
                        .as("the language of an example with no source:%n%s", shown)
                        .isNotEqualTo("java");
            } else if (fence.group(1).equals("file")) {
                assertThat(shown).as(path).isEqualToNormalizingNewlines(source(path));
            } else {
                assertThat(code(source(path))).as(path).containsSubsequence(code(shown));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFileAndItsHeading(Path page) throws IOException {
        for (Matcher link = LINK.matcher(Files.readString(page)); link.find(); ) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as("the headings of %s", target).contains(link.group(2));
            }
        }
    }

    @Test
    void theReadmeLinksEveryPage() throws IOException {
        List<String> links = pages().stream()
                .filter(page -> page.getParent().endsWith("docs"))
                .map(page -> "(docs/" + page.getFileName() + ")")
                .toList();

        assertThat(Files.readString(ROOT.resolve("README.md"))).contains(links);
    }

    @Test
    void thePropertyReferenceIsTheMetadata() throws IOException {
        JsonNode metadata = new ObjectMapper()
                .readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json")
                        .toFile());
        List<String> rows = new ArrayList<>();
        metadata.get("properties")
                .forEach(property -> rows.add("| `%s` | %s | %s |"
                        .formatted(
                                property.get("name").asText(),
                                defaultOf(property.path("defaultValue")),
                                property.path("description").asText().replaceAll("\\s+", " "))));
        Collections.sort(rows);
        Path expected = Files.write(Path.of("target/property-rows.md"), rows);

        assertThat(Files.readAllLines(ROOT.resolve("docs/properties.md")))
                .filteredOn(line -> line.startsWith("| `"))
                .as("the rows of docs/properties.md; the right ones are in %s", expected)
                .isEqualTo(rows);
    }

    private static String defaultOf(JsonNode value) {
        List<String> parts = new ArrayList<>();
        value.forEach(part -> parts.add(part.asText()));
        String text = value.isArray() ? String.join(",", parts) : value.asText();
        return text.isEmpty() ? "" : "`" + text + "`";
    }
}
