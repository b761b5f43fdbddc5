package dev.lifecycle.spring.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.spring.bot.BotApplicationFixture;
import dev.lifecycle.telegram.TelegramAdapter;
import dev.lifecycle.telegram.TelegramOptions;
import dev.lifecycle.telegram.WebhookOptions;
import dev.lifecycle.telegram.WebhookReceiver;
import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.FakeTelegram;
import dev.lifecycle.testing.Ports;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ParameterizedClass
@EnumSource(
        value = WebApplicationType.class,
        names = {"SERVLET", "REACTIVE"})
@ExtendWith(OutputCaptureExtension.class)
class WebhookIntegrationTests extends BotApplicationFixture {

    @Parameter
    WebApplicationType type;

    private String base;
    private SpringApplicationBuilder application;

    @BeforeEach
    void choosePort() {
        int port = Ports.unused();
        base = "http://127.0.0.1:" + port;
        application = application(Echo.class)
                .web(type)
                .properties("server.port=" + port, "lifecycle.telegram.webhook.url=" + base + "/hook");
    }

    private static String secretOf(FakeTelegram server) {
        return server.calls("setWebhook").get(0).param("secret_token");
    }

    private HttpResponse<String> send(String method, String path, String secret, BodyPublisher body) {
        // A server may close the connection after a refusal, and a POST that reused it would not be retried.
        HttpClient unpooled =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        return unpooled.sendAsync(
                        HttpRequest.newBuilder(URI.create(base + path))
                                .header(WebhookReceiver.SECRET_HEADER, secret)
                                .method(method, body)
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private int post(String path, String secret, String body) {
        return send("POST", path, secret, BodyPublishers.ofString(body)).statusCode();
    }

    @Test
    void setWebhookFollowsTheOpenPortAndBadRequestsGetTheirStatus() {
        var atSetWebhook = new CompletableFuture<Integer>();
        telegram.intercept(call -> {
            if (call.is("setWebhook")) {
                atSetWebhook.complete(post("/hook", "wrong", "{}"));
            }
            return null;
        });
        run(application, "spring.main.lazy-initialization=true");
        assertThat(ask("/echo first")).isEqualTo("first");
        String secret = secretOf(telegram);
        byte[] tooLarge = new byte[WebhookReceiver.MAX_BODY_BYTES + 1];

        assertThat(atSetWebhook).isCompletedWithValue(403);
        assertThat(send("GET", "/hook", secret, BodyPublishers.noBody()).statusCode())
                .isEqualTo(405);
        assertThat(post("/hook/below", secret, "{}")).isEqualTo(404);
        Stream.of("", "{\"update_id\":9,\"mess", "[".repeat(100_000))
                .forEach(body -> assertThat(post("/hook", secret, body)).isEqualTo(400));
        assertThat(send("POST", "/hook", secret, BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(tooLarge)))
                        .statusCode())
                .isEqualTo(413);
        assertThat(post("/hook", secret, "{\"update_id\":99,\"poll\":{\"question\":\"" + "x".repeat(900_000) + "\"}}"))
                .isEqualTo(200);
        assertThat(ask("/echo still")).isEqualTo("still");
    }

    @Test
    void eachAccountHasItsOwnPathAndSecretBelowTheContextPath() {
        try (FakeTelegram shop = FakeTelegram.start(777, "shop_bot")) {
            var context = run(
                    application,
                    "server.servlet.context-path=/app",
                    "spring.webflux.base-path=/app",
                    "lifecycle.telegram.webhook.url=" + base + "/app/hook",
                    "lifecycle.telegram.bots.shop.token=" + shop.token(),
                    "lifecycle.telegram.bots.shop.api-url=" + shop.apiUrl(),
                    "lifecycle.telegram.bots.shop.webhook.url=" + base + "/app/shop",
                    "lifecycle.telegram.bots.shop.webhook.path=/shop");
            shop.say(1, "/echo shop");

            assertThat(ask("/echo main")).isEqualTo("main");
            assertThat(shop.awaitTexts(1, 1)).containsExactly("shop");
            assertThat(post("/app/shop", secretOf(telegram), "{\"update_id\":5,\"poll\":{}}"))
                    .isEqualTo(403);
            context.close();
        }
    }

    @Test
    void aUrlOutsideTheContextPathStopsTheStart() {
        assertThatThrownBy(() -> run(application, "server.servlet.context-path=/app", "spring.webflux.base-path=app/"))
                .rootCause()
                .hasMessageContainingAll("404", "below /app,", "webhook.path");
        assertThat(telegram.calls("setWebhook")).isEmpty();
    }

    @Test
    void a503ClosesTheConnection() throws IOException {
        run(application).getBean(TelegramAdapter.class).stopReceiving();
        String request = "POST /hook HTTP/1.1\r\nHost: localhost\r\n%s: %s\r\nContent-Length: 2\r\n\r\n{}"
                .formatted(WebhookReceiver.SECRET_HEADER, secretOf(telegram));

        try (var socket = new Socket("127.0.0.1", URI.create(base).getPort())) {
            socket.setSoTimeout(20_000);
            socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
            assertThat(socket.getInputStream().readAllBytes())
                    .asString()
                    .startsWith("HTTP/1.1 503")
                    .containsIgnoringCase("connection: close");
        }
    }

    @Test
    void theTokenIsInNoOutputOrEndpointWithEveryLoggerAtDebug(CapturedOutput output) {
        var root = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("ROOT");
        String secret = telegram.token().split(":")[1];
        try (var context = run(
                application,
                "logging.level.root=DEBUG",
                "my.copy=" + telegram.token(),
                "management.endpoints.web.exposure.include=*",
                "management.endpoint.health.show-details=always",
                "management.endpoint.env.show-values=always",
                "management.endpoint.configprops.show-values=always")) {
            Queue<Answer> faults = new ConcurrentLinkedQueue<>(
                    List.of(Answer.reset(), Answer.error(400, "Bad Request: " + telegram.token())));
            telegram.intercept(call -> call.is("sendMessage") ? faults.poll() : null);
            telegram.say(1, "/echo refused");
            assertThat(ask("/echo sent")).isEqualTo("sent");

            for (String endpoint : List.of("env", "configprops", "health", "beans", "mappings", "conditions")) {
                HttpResponse<String> response = send("GET", "/actuator/" + endpoint, "none", BodyPublishers.noBody());
                assertThat(response.statusCode()).isEqualTo(200);
                assertThat(response.body().contains(secret)).as(endpoint).isFalse();
            }
            assertThat(context.getBean(TelegramProperties.class).toString()).doesNotContain(secret);
        } finally {
            root.setLevel(ch.qos.logback.classic.Level.INFO);
        }

        assertThat(output.getAll().lines())
                .anyMatch(line -> line.contains("DEBUG"))
                .noneMatch(line -> line.contains(secret));
    }

    @Test
    void theManagementPortHasNoWebhook() {
        var context = run(
                application,
                // With both Tomcat and Netty on the class path, each would define the reactive management server.
                "spring.autoconfigure.exclude=org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration,"
                        + "org.springframework.boot.tomcat.autoconfigure.actuate.web.server.TomcatReactiveManagementContextAutoConfiguration",
                "management.server.port=0",
                "management.server.address=127.0.0.1");
        String update = "{\"update_id\":99,\"poll\":{}}";
        assertThat(post("/hook", secretOf(telegram), update)).isEqualTo(200);

        base = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.management.port");

        assertThat(send("GET", "/actuator/health", "none", BodyPublishers.noBody())
                        .statusCode())
                .isEqualTo(200);
        assertThat(post("/hook", secretOf(telegram), update)).isEqualTo(404);
    }

    @Test
    void aSelfSignedCertificateIsUploadedButNeverWithItsKey() throws Exception {
        Path pem = directory.resolve("webhook.pem");
        for (String step :
                List.of("-genkeypair -keyalg EC -dname CN=localhost", "-exportcert -rfc -file webhook.pem")) {
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
            command.addAll(List.of((step + " -keystore keys.p12 -storepass password").split(" ")));
            assertThat(new ProcessBuilder(command)
                            .directory(directory.toFile())
                            .start()
                            .waitFor())
                    .isZero();
        }
        application.properties(
                "lifecycle.telegram.webhook.certificate=" + pem, "lifecycle.telegram.test-environment=true");

        run(application);

        assertThat(ask("/echo trusted")).isEqualTo("trusted");
        assertThat(telegram.calls("setWebhook")
                        .get(0)
                        .files()
                        .get("certificate")
                        .content())
                .isEqualTo(Files.readAllBytes(pem));

        Files.writeString(pem, Files.readString(pem) + "-----BEGIN PRIVATE KEY-----");
        var options = new TelegramOptions(ClientOptions.of(telegram.token()).apiUrl(telegram.apiUrl()))
                .webhook(WebhookOptions.at(URI.create(base)).certificate(pem));
        assertThatThrownBy(() -> new TelegramAdapter(options))
                .hasMessageContainingAll("webhook.certificate", "private key");
    }
}
