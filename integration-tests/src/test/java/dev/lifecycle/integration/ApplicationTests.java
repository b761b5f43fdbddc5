package dev.lifecycle.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.test.FakeTelegram;
import dev.lifecycle.testing.ChildJvm;
import dev.lifecycle.testing.Ports;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the applications of src/it, which were built against the installed artifacts alone. */
class ApplicationTests {

    /** What Spring Boot chooses when no HTTP library is on the classpath. */
    private static final String DEFAULT_TRANSPORT = "JdkClientHttpRequestFactory";

    private static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    @TempDir
    private Path directory;

    @AutoClose
    private final FakeTelegram telegram = FakeTelegram.start();

    @Test
    void theBusAloneWorksWithoutTheBotWritesNoFileAndLetsTheJvmExit() throws IOException {
        Path watched = Files.writeString(directory.resolve("shop.yaml"), "shop.limit: 3\n");
        List<String> arguments = List.of(QUICK_START, "-Dlifecycle.config.watch=" + watched, "-jar", jarOf("bus-only"));

        try (var application = new ChildJvm(directory, arguments)) {
            assertThat(application.awaitLine("order ")).isEqualTo("wrapped tea");
            assertThat(application.awaitLine("limit ")).isEqualTo("3");
            Files.writeString(watched, "shop.limit: 4\n");
            assertThat(application.awaitLine("edited ")).isEqualTo("4");
            assertThat(application.awaitExit()).isZero();
            assertThat(application.printed("shipped ")).containsExactly("tea");
            assertThat(application.printed("meter lifecycle.")).isNotEmpty();
            assertThat(application.printed("")).noneMatch(line -> line.matches(".* (WARN|ERROR) .*"));
        }
        assertThat(directory.toFile().list()).containsExactly("shop.yaml");
    }

    @Test
    void onBoot3StartUpSaysThatBoot4IsNeeded() {
        try (ChildJvm application = startBot("boot-3")) {
            assertThat(application.awaitExit()).isOne();
            assertThat(String.join("\n", application.printed("")))
                    .contains("APPLICATION FAILED TO START")
                    .contains("Lifecycle needs Spring Boot 4, but this application runs on Spring Boot 3.")
                    .doesNotContain("NoClassDefFoundError", "ClassNotFoundException");
        }
    }

    @Test
    void aNonWebBotAnswersAndReadsAWatchedTomlFile() throws IOException {
        Path watched = Files.writeString(directory.resolve("shop.toml"), "[shop]\nlimit = 3\n");
        try (ChildJvm application = startBot("non-web", "-Dlifecycle.config.watch=" + watched)) {
            assertTakesAnOrder(application);
            assertThat(application.awaitLine("executed ")).isEqualTo("order");
            assertThat(application.awaitLine("limit ")).isEqualTo("3");
        }
        assertThat(directory.resolve(".lifecycle")).isNotEmptyDirectory();
    }

    @Test
    void aBotThatWasProcessedAheadOfTimeAnswers() {
        try (ChildJvm application = startBot("non-web", "-Dspring.aot.enabled=true")) {
            assertTakesAnOrder(application);
            assertThat(application.awaitLine("executed ")).isEqualTo("order");
            assertThat(application.printed("")).anyMatch(line -> line.contains("Starting AOT-processed"));
        }
    }

    @Test
    void springSecurityLetsTheWebhookThroughAndNothingElse() throws Exception {
        URI server = freeAddress();
        try (ChildJvm application = startWebBot("mvc-security", server, "-Dspring.security.user.password=staff")) {
            assertTakesAnOrder(application);
            assertThat(telegram.calls("getUpdates")).isEmpty();
            assertThat(application.awaitLine("transport ")).isEqualTo(DEFAULT_TRANSPORT);

            String login = "Basic " + Base64.getEncoder().encodeToString("user:staff".getBytes());
            assertThat(status(request("POST", server, "/telegram")))
                    .as("with no secret")
                    .isEqualTo(403);
            assertThat(status(request("GET", server, "/telegram"))).isEqualTo(401);
            assertThat(status(request("GET", server, "/orders"))).isEqualTo(401);
            assertThat(status(request("GET", server, "/orders").header("Authorization", login)))
                    .isEqualTo(200);
            assertThat(status(request("POST", server, "/orders").header("Authorization", login)))
                    .as("with no CSRF token")
                    .isIn(401, 403);
        }
    }

    @Test
    void aWebFluxBotAnswersByWebhookAndKeepsNettysLeakDetection() throws IOException {
        try (ChildJvm application = startWebBot("webflux", freeAddress())) {
            assertThat(application.awaitLine("leak detection ")).isEqualTo("SIMPLE");
            assertTakesAnOrder(application);
            assertThat(telegram.calls("getUpdates")).isEmpty();
        }
    }

    @Test
    void aBotInPlainJavaNeedsNoSpring() {
        Path libraries = targetOf("plain-java").resolve("dependency");
        assertThat(libraries.toFile().list()).isNotEmpty().noneMatch(name -> name.contains("spring"));
        String classpath = jarOf("plain-java") + File.pathSeparator + libraries + File.separator + "*";
        List<String> arguments = List.of(
                QUICK_START,
                "-cp",
                classpath,
                "example.Application",
                telegram.token(),
                telegram.apiUrl().toString());

        try (var application = new ChildJvm(directory, arguments)) {
            assertThat(ask(application, 1, "/order tea")).isEqualTo("Ordered tea");
            assertThat(ask(application, 2, "/chat")).isEqualTo("Chat 2");
        }
    }

    private ChildJvm startWebBot(String name, URI server, String... options) {
        List<String> all = new ArrayList<>(List.of(options));
        all.add("-Dserver.address=" + server.getHost());
        all.add("-Dserver.port=" + server.getPort());
        all.add("-Dlifecycle.telegram.webhook.url=" + server.resolve("/telegram"));
        return startBot(name, all.toArray(String[]::new));
    }

    private ChildJvm startBot(String name, String... options) {
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.add("-Dlifecycle.telegram.token=" + telegram.token());
        arguments.add("-Dlifecycle.telegram.api-url=" + telegram.apiUrl());
        arguments.addAll(List.of(QUICK_START, "-jar", jarOf(name)));
        return new ChildJvm(directory, arguments);
    }

    private void assertTakesAnOrder(ChildJvm application) {
        assertThat(ask(application, 1, "/order 2 green tea")).isEqualTo("Ordered 2 x green tea");
    }

    private String ask(ChildJvm application, long chat, String text) {
        telegram.say(chat, text);
        application.runUntil(() -> !telegram.textsSentTo(chat).isEmpty());
        return telegram.textsSentTo(chat).get(0);
    }

    private static Path targetOf(String name) {
        return Path.of(System.getProperty("applications.directory"), name, "target");
    }

    private static String jarOf(String name) {
        return targetOf(name).resolve(name + "-1.jar").toString();
    }

    private static URI freeAddress() {
        return URI.create("http://127.0.0.1:" + Ports.unused());
    }

    private static HttpRequest.Builder request(String method, URI server, String path) {
        return HttpRequest.newBuilder(server.resolve(path)).method(method, HttpRequest.BodyPublishers.noBody());
    }

    private static int status(HttpRequest.Builder request) throws IOException, InterruptedException {
        return HttpClient.newHttpClient()
                .send(request.build(), HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }
}
