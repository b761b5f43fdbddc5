package dev.lifecycle.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Reads the artifacts as they are installed. The published modules are those whose names begin with "lifecycle-". */
class PublishedArtifactsTests {

    private static final String VERSION = System.getProperty("lifecycle.version");

    @Test
    void everyJarHasAModuleNameOfItsOwn() throws IOException {
        // A name that Java derives from the file would begin with "lifecycle".
        assertThat(descriptors())
                .map(ModuleDescriptor::name)
                .allMatch(name -> name.startsWith("dev.lifecycle."))
                .doesNotContain("dev.lifecycle.unpublished")
                .doesNotHaveDuplicates();
    }

    @Test
    void noPackageIsSplitAcrossJars() throws IOException {
        assertThat(descriptors())
                .flatMap(ModuleDescriptor::packages)
                .contains("dev.lifecycle.bus", "dev.lifecycle.spring")
                .doesNotHaveDuplicates();
    }

    @Test
    void theBomManagesEveryJarAndNothingElse() throws IOException {
        String bom = Files.readString(installed("lifecycle-bom", "pom"));

        assertThat(bom).doesNotContain("<parent>", "<scope>");
        assertThat(matches(bom, "<groupId>(.*)</groupId>")).containsOnly("dev.lifecycle");
        assertThat(matches(bom, "<artifactId>((?!lifecycle-bom).*)</artifactId>"))
                .containsExactlyInAnyOrderElementsOf(jarModules());
    }

    private static List<ModuleDescriptor> descriptors() throws IOException {
        return jarModules().stream()
                .map(module -> ModuleFinder.of(installed(module, "jar")).findAll())
                .map(found -> found.iterator().next().descriptor())
                .toList();
    }

    private static List<String> jarModules() throws IOException {
        return matches(Files.readString(Path.of("..", "pom.xml")), "<module>(lifecycle-(?!bom).*)</module>");
    }

    private static Path installed(String module, String extension) {
        Path directory = Path.of(System.getProperty("applications.repository"), "dev", "lifecycle", module, VERSION);
        return directory.resolve(module + "-" + VERSION + "." + extension);
    }

    private static List<String> matches(String text, String regex) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
