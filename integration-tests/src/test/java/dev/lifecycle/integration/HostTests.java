package dev.lifecycle.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.test.FakeSlack;
import dev.lifecycle.test.FakeTelegram;
import dev.lifecycle.testing.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the application in src/it/host with and without each starter. All runs share one database. */
@Tag("slow")
class HostTests {

    private static final String MAPPER_PROPERTY = "spring.jpa.properties.hibernate.type.json_format_mapper";

    /** It defines nothing unless {@code spring.task.execution.propagate-context} is set. */
    private static final String IDLE_PROPAGATION_BEAN = "TaskExecutorContextPropagationConfiguration";

    /** Actuator's and Spring Data's support for Jackson 2, which has no effect while no converter uses that. */
    private static final List<String> IDLE_JACKSON_2_BEANS = List.of(
            "Jackson2EndpointAutoConfiguration",
            "jackson2EndpointJsonMapper",
            "endpointJackson2ObjectMapperWebMvcConfigurer",
            "SpringDataJacksonConfiguration",
            "jacksonGeoModule",
            "pageModule");

    @TempDir
    private static Path directory;

    @AutoClose
    private static final FakeTelegram TELEGRAM = FakeTelegram.start();

    private static List<String> factsAlone;
    private static List<String> beansAlone;

    @BeforeAll
    static void runAlone() throws IOException {
        try (ChildJvm host = start("alone")) {
            host.awaitLine("port ");
            factsAlone = host.printed("fact ");
            beansAlone = host.printed("bean ");
            host.terminate();
        }
        assertThat(factsAlone)
                .contains(
                        "cache ConcurrentMapCacheManager",
                        "transport JdkClientHttpRequestFactory",
                        "response {\"post_code\":\"E1\"}",
                        "stored [{\"post_code\":\"E1\"}]",
                        "loaded [E1]");
    }

    @Test
    void theBusStarterAddsOnlyItsOwnSmallJarsAndContextPropagation() throws IOException {
        List<Path> added = jarsAddedBy("with-bus");

        assertThat(added)
                .map(HostTests::artifactOf)
                .containsExactlyInAnyOrder(
                        "lifecycle-bus-spring-boot-starter",
                        "lifecycle-core",
                        "lifecycle-spring-boot-autoconfigure",
                        "context-propagation");
        assertThat(added.stream().mapToLong(jar -> jar.toFile().length()).sum()).isLessThan(2_000_000);
    }

    /** Frameworks choose by what is on the class path, so find out what a new library switches before adding it here. */
    @Test
    void theFullStarterAddsOnlyLibrariesWhoseEffectsAreKnown() throws IOException {
        assertThat(jarsAddedBy("with-bot"))
                .map(HostTests::artifactOf)
                .filteredOn(name -> !name.matches("(lifecycle|netty|vertx)-.*"))
                .containsExactlyInAnyOrder(
                        "bucket4j_jdk17-core",
                        "checker-qual",
                        "commonmark",
                        "commonmark-ext-gfm-strikethrough",
                        "commons-lang3",
                        "context-propagation",
                        "jackson-core",
                        "jackson-databind",
                        "jackson-dataformat-toml",
                        "jackson-datatype-jdk8",
                        "jackson-datatype-jsr310",
                        "sqlite-jdbc",
                        "telegrambots-meta");
    }

    @Test
    void theBusStarterChangesNothing() throws IOException {
        try (ChildJvm host = start("with-bus")) {
            assertUnchanged(host);
            assertThat(foreignBeansAddedTo(host)).isSubsetOf(IDLE_PROPAGATION_BEAN);
            host.terminate();
        }
    }

    @Test
    void theFullStarterStopsAHostWithAJsonColumnUntilItNamesItsMapperAndThenChangesNothing() throws IOException {
        try (ChildJvm host = start("with-bot")) {
            assertThat(host.awaitExit()).isOne();
            assertThat(String.join("\n", host.printed("")))
                    .contains("APPLICATION FAILED TO START", "customer.address", MAPPER_PROPERTY + "=jackson3");
        }
        try (ChildJvm host = start("with-bot", "--" + MAPPER_PROPERTY + "=jackson3")) {
            assertUnchanged(host);
            assertThat(foreignBeansAddedTo(host))
                    .filteredOn(name -> !name.equals(IDLE_PROPAGATION_BEAN))
                    .isSubsetOf(IDLE_JACKSON_2_BEANS);
            host.terminate();
        }
    }

    @Test
    void slackAddsOnlyTheLibrariesOfItsSdkAndChangesNothing() throws IOException {
        List<Path> withBot = jarsOf("with-bot");
        assertThat(jarsAddedBy("with-slack"))
                .filteredOn(jar -> !withBot.contains(jar))
                .map(HostTests::artifactOf)
                .allMatch(
                        name -> name.matches(
                                "lifecycle-slack|slack-.*|okhttp|okio.*|kotlin-stdlib.*|annotations|gson|error_prone_annotations"));

        try (FakeSlack slack = FakeSlack.start()) {
            List<String> options = new ArrayList<>(List.of("--" + MAPPER_PROPERTY + "=jackson3"));
            slack.properties().forEach((name, value) -> options.add("--" + name + "=" + value));
            try (ChildJvm host = start("with-slack", options.toArray(String[]::new))) {
                assertUnchanged(host);
                assertThat(foreignBeansAddedTo(host))
                        .filteredOn(name -> !name.equals(IDLE_PROPAGATION_BEAN) && !name.equals("slackAdapter"))
                        // It defines a converter only where Gson is preferred, or there is no Jackson.
                        .filteredOn(name -> !name.equals("GsonHttpMessageConvertersConfiguration"))
                        .isSubsetOf(IDLE_JACKSON_2_BEANS);
                host.terminate();
            }
        }
    }

    private static void assertUnchanged(ChildJvm host) throws IOException {
        URI server = URI.create("http://127.0.0.1:" + host.awaitLine("port "));
        assertThat(host.printed("fact ")).isEqualTo(factsAlone);
        assertThat(host.printed("bean ")).containsAll(beansAlone);
        assertThat(get(server.resolve("/actuator/health"))).contains("UP");
        assertThat(get(server.resolve("/actuator/lifecycle"))).contains("\"hooks\":[");
    }

    /** The beans, without their packages, that a starter has caused other libraries to define. */
    private static List<String> foreignBeansAddedTo(ChildJvm host) {
        return host.printed("bean ").stream()
                .filter(name -> !beansAlone.contains(name))
                .filter(name -> !name.matches("(?i).*lifecycle.*|botHealthIndicator|telegramAdapter"))
                .map(name -> name.replaceFirst(".*[.$]", ""))
                .toList();
    }

    private static List<Path> jarsAddedBy(String variant) throws IOException {
        List<Path> alone = jarsOf("alone");
        List<Path> all = jarsOf(variant);
        assertThat(all).as("the host's own libraries, in their versions").containsAll(alone);
        return all.stream().filter(jar -> !alone.contains(jar)).toList();
    }

    private static List<Path> jarsOf(String variant) throws IOException {
        return Stream.of(classpathOf(variant).split(File.pathSeparator))
                .map(Path::of)
                .toList();
    }

    /** A repository keeps a jar under its artifact and version. */
    private static String artifactOf(Path jar) {
        return jar.getParent().getParent().getFileName().toString();
    }

    private static ChildJvm start(String variant, String... options) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "-XX:TieredStopAtLevel=1",
                "-cp",
                targetOf(variant).resolve("classes") + File.pathSeparator + classpathOf(variant),
                "example.Application",
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--spring.datasource.url=jdbc:h2:./shop",
                "--spring.jpa.hibernate.ddl-auto=update",
                "--management.endpoints.web.exposure.include=health,lifecycle",
                "--lifecycle.telegram.token=" + TELEGRAM.token(),
                "--lifecycle.telegram.api-url=" + TELEGRAM.apiUrl()));
        arguments.addAll(List.of(options));
        return new ChildJvm(directory, arguments);
    }

    private static String classpathOf(String variant) throws IOException {
        return Files.readString(targetOf(variant).resolve("classpath"));
    }

    private static Path targetOf(String variant) {
        return Path.of(System.getProperty("applications.directory"), "host", variant, "target");
    }

    private static String get(URI address) throws IOException {
        try (InputStream body = address.toURL().openStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
