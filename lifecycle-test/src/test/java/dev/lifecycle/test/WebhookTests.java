package dev.lifecycle.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WebhookTests extends FakeTelegramFixture {

    private final HttpServer bot = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    private final String url = "http://127.0.0.1:" + bot.getAddress().getPort() + "/hook";
    private final List<String> received = new CopyOnWriteArrayList<>();
    private final List<String> secrets = new CopyOnWriteArrayList<>();

    WebhookTests() throws IOException {}

    @AfterEach
    void stopBot() {
        bot.stop(0);
    }

    private void setWebhook(String answer, ToIntFunction<String> statusForText) {
        bot.setExecutor(Executors.newCachedThreadPool());
        bot.createContext("/hook", exchange -> {
            String update = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            String text = FakeJson.parse(update).at("/message/text").asText();
            secrets.add(exchange.getRequestHeaders().getFirst("X-Telegram-Bot-Api-Secret-Token"));
            received.add(text);
            exchange.sendResponseHeaders(statusForText.applyAsInt(text), 0);
            exchange.getResponseBody().write(answer.getBytes(UTF_8));
            exchange.close();
        });
        bot.start();
        assertThat(call("setWebhook", "{'url':'" + url + "','secret_token':'s3'}")
                        .get("ok"))
                .hasToString("true");
    }

    @Test
    void aChatWaitsForItsOwnRequestOnlyAndARefusalIsRetried() {
        var firstStatus = new CompletableFuture<Integer>();
        telegram.say(1, "a1");
        setWebhook("", text -> text.equals("a1") && !firstStatus.isDone() ? firstStatus.join() : 200);
        until(() -> firstStatus.getNumberOfDependents() > 0);
        telegram.say(1, "a2");
        telegram.say(2, "b1");
        until(() -> received.contains("b1") && telegram.unconfirmed() == 2);
        firstStatus.complete(503);

        until(() -> telegram.unconfirmed() == 0);
        assertThat(received).containsExactly("a1", "b1", "a1", "a2");
        assertThat(secrets).containsOnly("s3");
        assertThat(call("getWebhookInfo", "{}").toString()).contains(url, "503");
    }

    @Test
    void aMethodInTheAnswerIsRun() {
        setWebhook("{\"method\":\"sendMessage\",\"chat_id\":1,\"text\":\"pong\"}", text -> 200);
        telegram.say(1, "ping");
        assertThat(telegram.awaitTexts(1, 1)).containsExactly("pong");
    }

    @Test
    void settingAWebhookEndsAParkedPoll() {
        var poll = start("getUpdates", "{'timeout':50}");
        until(telegram::isPollParked);
        setWebhook("", text -> 200);
        assertThat(poll.join().path("description").asText()).isEqualTo("Conflict: terminated by setWebhook request");
    }

    @Test
    void pollingIsRefusedUntilTheWebhookIsDeletedAndLosesNothing() {
        setWebhook("", text -> 500);
        telegram.say(1, "kept");
        assertThat(refusal("getUpdates", "{}")).contains("webhook is active");
        call("deleteWebhook", "{}");
        assertThat(ids(call("getUpdates", "{}"))).containsExactly(1);
        call("deleteWebhook", "{'drop_pending_updates':true}");
        assertThat(telegram.unconfirmed()).isZero();
    }

    @Test
    void aUrlThatIsNotPlainlyLoopbackIsRefused() {
        assertThat(refusal("setWebhook", "{'url':'" + url.replace("//", "//user@") + "'}"))
                .contains("loopback");
        assertThat(call("getWebhookInfo", "{}").at("/result/url").asText()).isEmpty();
    }
}
