package dev.lifecycle.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.TestKit;
import dev.lifecycle.test.WebChatDriver;
import dev.lifecycle.testing.ChildJvm;
import dev.lifecycle.testing.Ports;
import dev.lifecycle.testing.Postgres;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Does what the tutorials tell their reader to do, with the applications that they show. */
@Tag("slow")
class TutorialTests {

    private static final String TEA_TIMER = "tea-timer/target/tea-timer-1.jar";
    private static final String RECEIPTS = "receipts/target/receipts-1.jar";
    private static final String RECEIPTS_BEFORE = "receipts/before/target/receipts-before-1.jar";

    @TempDir
    private Path directory;

    private final URI server = URI.create("http://127.0.0.1:" + Ports.unused());

    @Test
    void theBotAnswersOnThePageAndThenOnTelegram() {
        try (TestKit kit = TestKit.start()) {
            try (ChildJvm application = start(TEA_TIMER)) {
                kit.use(WebChatDriver.at(server.resolve("/chat")));
                Conversation visitor = kit.newUser("webchat");
                visitor.send("/start").expectReplyContaining("Welcome!");
                visitor.send("/hello Ann").expectReply("Hello, Ann!");
                visitor.send("/help").expectReplyContaining("/hello", "/brew");
                visitor.send("/brew soon tea").expectReplyContaining("time must be a duration");
                assertBrews(visitor);
                assertThat(application.terminate()).isEqualTo(ChildJvm.TERMINATED);
            }
            assertThat(directory.resolve(".lifecycle")).isNotEmptyDirectory();

            try (ChildJvm application = start(
                    TEA_TIMER,
                    "-Dlifecycle.telegram.token=" + kit.telegram().token(),
                    "-Dlifecycle.telegram.api-url=" + kit.telegram().apiUrl())) {
                assertBrews(kit.newUser());
                application.runUntil(
                        () -> !kit.telegram().calls("setMyCommands").isEmpty());
                assertBrews(kit.newUser("webchat"));
            }
        }
    }

    @Test
    void aMailOutageFailsThePaymentUntilTheHandlerIsDurable() throws Exception {
        String database = "-Dspring.datasource.url=" + Postgres.shared().newDatabase();
        Path outage = directory.resolve("mail-is-down");

        try (ChildJvm application = start(RECEIPTS_BEFORE, database)) {
            assertThat(pay(1)).isEqualTo(200);
            assertThat(application.awaitLine("Mail to ann@example.com: ")).isEqualTo("Receipt for order 1");
            Files.createFile(outage);
            assertThat(pay(2)).isEqualTo(500);
        }

        try (ChildJvm application = start(RECEIPTS, database)) {
            assertThat(pay(2)).as("a payment that was rolled back before").isEqualTo(200);
            awaitLog(application, "The mail server is down");
            application.kill();
            assertThat(application.printed("Mail to ")).isEmpty();
        }

        Files.delete(outage);
        try (ChildJvm application = start(RECEIPTS, database)) {
            assertThat(application.awaitLine("Mail to ann@example.com: ")).isEqualTo("Receipt for order 2");
        }
    }

    private static void assertBrews(Conversation user) {
        user.send("/brew 1s green tea").expectReply("Brewing green tea.").expectButtons("Stop");
        user.expectReply("Your green tea is ready.");
    }

    private ChildJvm start(String jar, String... options) {
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.addAll(List.of(
                "-XX:TieredStopAtLevel=1",
                "-Dserver.address=" + server.getHost(),
                "-Dserver.port=" + server.getPort(),
                "-jar",
                Path.of(System.getProperty("applications.directory"), jar).toString()));
        var application = new ChildJvm(directory, arguments);
        try {
            awaitLog(application, "Started Application");
        } catch (RuntimeException | AssertionError notStarted) {
            application.close();
            throw notStarted;
        }
        return application;
    }

    private static void awaitLog(ChildJvm application, String text) {
        application.runUntil(() -> application.printed("").stream().anyMatch(line -> line.contains(text)));
    }

    private int pay(long order) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(server.resolve("/orders/" + order + "/pay"))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString("email=ann@example.com"))
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }
}
