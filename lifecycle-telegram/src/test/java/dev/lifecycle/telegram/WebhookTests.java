package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.lifecycle.SetupException;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.examples.JdkWebhook;
import dev.lifecycle.test.Answer;
import dev.lifecycle.testing.Waits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WebhookTests extends TelegramFixture {

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private HttpServer server;
    private URI url;
    private WebhookReceiver receiver;

    @BeforeEach
    void listen() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);
        server.setExecutor(threads);
        server.start();
        url = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/hook");
    }

    @AfterEach
    void stopListening() {
        server.stop(0);
        threads.shutdownNow();
    }

    private BotOptions mounted() {
        var adapter = new TelegramAdapter(telegramOptions().webhook(WebhookOptions.at(url)));
        if (receiver != null) {
            server.removeContext(receiver.path());
        }
        JdkWebhook.mount(adapter, server);
        receiver = adapter.mountWebhook().orElseThrow();
        return options(adapter);
    }

    private String secret() {
        return telegram.calls("setWebhook").get(0).param("secret_token");
    }

    private int post(String body) {
        return receiver.handle("POST", secret(), -1, new ByteArrayInputStream(body.getBytes(StandardCharsets.UTF_8)));
    }

    private static String update(int id, String text) {
        return "{\"update_id\":%d,\"message\":%s}".formatted(id, message("\"text\":\"" + text + "\""));
    }

    private void awaitOpen() {
        Waits.until(() -> post("{\"update_id\":0,\"poll\":{}}") == 200);
    }

    @Test
    void updatesArriveInOrderAcrossARestartWithTheSameDerivedSecret() {
        List<String> texts = IntStream.range(0, 60).mapToObj(Integer::toString).toList();
        Bot first = start(mounted());
        texts.forEach(text -> telegram.say(1, "/echo " + text));
        telegram.awaitTexts(1, 10);
        first.close();

        start(mounted());

        assertThat(telegram.awaitTexts(1, 60)).isEqualTo(texts);
        assertThat(telegram.calls("setWebhook"))
                .extracting(call -> call.param("secret_token"))
                .containsOnly(secret());
        assertThat(secret()).hasSize(64);
        assertThat(telegram.allowedUpdates()).containsExactlyInAnyOrder("message", "stopped_message_generation");
        assertThat(telegram.calls("getUpdates")).isEmpty();
    }

    @Test
    void aStrangerIsRefusedBeforeTheBodyIsRead() {
        start(mounted());
        Supplier<CompletionStage<byte[]>> body = () -> {
            throw new AssertionError("the body was read");
        };

        assertThat(receiver.handle("POST", null, 10, body)).isCompletedWithValue(403);
        assertThat(receiver.handle("POST", "", 10, body)).isCompletedWithValue(403);
        assertThat(receiver.handle("POST", secret().substring(1), 10, body)).isCompletedWithValue(403);
        assertThat(receiver.handle("GET", secret(), 10, body)).isCompletedWithValue(405);
        assertThat(receiver.handle("POST", secret(), WebhookReceiver.MAX_BODY_BYTES + 1, body))
                .isCompletedWithValue(413);
    }

    @Test
    void whatIsNotAnUpdateIsRefusedAndTheBotGoesOn() {
        start(mounted());
        awaitOpen();
        String good = update(1, "/echo fine");

        Stream.of(
                        "",
                        "null",
                        "[]",
                        "{}",
                        "{\"update_id\":\"1\"}",
                        good.substring(0, 40),
                        good + good,
                        "{\"update_id\":1,\"message\":" + "[".repeat(400_000) + "]".repeat(400_000) + "}")
                .forEach(body -> assertThat(post(body)).isEqualTo(400));
        assertThat(post(update(1, "x".repeat(WebhookReceiver.MAX_BODY_BYTES)))).isEqualTo(413);
        assertThat(post("{\"update_id\":2,\"message\":{\"chat\":7}}"))
                .as("an update that cannot be understood")
                .isEqualTo(200);

        assertThat(post(good)).isEqualTo(200);
        assertThat(telegram.awaitTexts(1, 1)).containsExactly("fine");
    }

    @Test
    void aRedeliveryRunsOnceAndALowerOrRefusedIdStillRuns() {
        Bot first = start(mounted());
        awaitOpen();
        List<CompletableFuture<Integer>> twice = Stream.generate(
                        () -> CompletableFuture.supplyAsync(() -> post(update(7, "/echo seven")), threads))
                .limit(2)
                .toList();
        assertThat(twice).extracting(CompletableFuture::join).containsOnly(200);
        assertThat(post(update(6, "/echo six"))).isEqualTo(200);

        first.stop().join();
        assertThat(post(update(8, "/echo eight"))).isEqualTo(503);
        start(mounted());
        Waits.until(() -> post(update(8, "/echo eight")) == 200);

        assertThat(telegram.awaitTexts(1, 3)).containsExactly("seven", "six", "eight");
    }

    @Test
    void aProcessThatStandsByAnswers503() {
        Bot active = start(mounted());
        start(mounted());

        assertThat(post(update(1, "/echo early"))).isEqualTo(503);
        active.close();
        Waits.until(() -> post(update(1, "/echo early")) == 200);
        assertThat(telegram.awaitTexts(1, 1)).containsExactly("early");
    }

    @Test
    void a503ClosesTheConnection() throws IOException {
        start(mounted()).stop().join();
        String request = "POST /hook HTTP/1.1\r\nHost: localhost\r\n%s: %s\r\nContent-Length: 0\r\n\r\n"
                .formatted(WebhookReceiver.SECRET_HEADER, secret());

        try (var socket = new Socket(url.getHost(), url.getPort())) {
            socket.setSoTimeout(20_000);
            socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
            assertThat(socket.getInputStream().readAllBytes())
                    .asString()
                    .startsWith("HTTP/1.1 503")
                    .containsIgnoringCase("connection: close");
        }
    }

    @Test
    void theAccountIsOfflineWhileItsWebhookAnswers404() {
        var adapter = new TelegramAdapter(telegramOptions().webhook(WebhookOptions.at(url)));
        assertThat(adapter.mountWebhook()).isPresent();
        Bot bot = start(options(adapter).bus(bus));
        Waits.until(() -> !telegram.calls("getWebhookInfo").isEmpty());

        // Each chat's first attempt gives a new error at once.
        var chat = new AtomicLong();
        advanceUntil(
                Duration.ofMillis(200),
                () -> telegram.say(chat.incrementAndGet(), "hello") > 0
                        && !account(bot).online());
        assertThat(account(bot).problem()).hasMessageContaining("404");

        JdkWebhook.mount(adapter, server);
        telegram.say(-1, "/echo mended");
        assertThat(telegram.awaitTexts(-1, 1)).containsExactly("mended");
        advanceUntil(Duration.ofSeconds(1), () -> account(bot).online());
    }

    @Test
    void withoutAReceiverTheStartFailsBeforeSetWebhook() {
        assertThatThrownBy(() -> start(options(telegramOptions().webhook(WebhookOptions.at(url)))))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("no web server");
        assertThat(telegram.calls("setWebhook")).isEmpty();
    }

    @Test
    void badSettingsAreNamed() {
        assertThatThrownBy(() ->
                        options(telegramOptions().webhook(WebhookOptions.at(url).secret("no spaces!"))))
                .hasMessageContaining("lifecycle.telegram.webhook.secret")
                .hasMessageNotContaining("no spaces!");
        assertThatThrownBy(() -> options(telegramOptions().webhook(WebhookOptions.at(URI.create("/hook")))))
                .hasMessageContaining("lifecycle.telegram.webhook.url");
        telegram.intercept(call -> call.is("setWebhook")
                ? Answer.error(400, "Bad Request: bad webhook: HTTPS url must be provided")
                : null);
        assertThatThrownBy(() -> start(mounted()))
                .hasMessageContainingAll("HTTPS url must be provided", "lifecycle.telegram.webhook.url");
    }
}
