package dev.lifecycle.test;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AutoClose;

/** A fake, and the JDK's client to call it with. JSON is written with single quotes. */
abstract class FakeTelegramFixture {

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @AutoClose
    final FakeTelegram telegram = FakeTelegram.start();

    CompletableFuture<HttpResponse<String>> post(String path, String contentType, String body) {
        return HTTP.sendAsync(
                HttpRequest.newBuilder(telegram.apiUrl().resolve(path))
                        .header("Content-Type", contentType)
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    String path(String method) {
        return "/bot" + telegram.token() + "/" + method;
    }

    CompletableFuture<JsonNode> start(String method, String json) {
        return post(path(method), "application/json", json.replace('\'', '"'))
                .thenApply(response -> FakeJson.parse(response.body()));
    }

    JsonNode call(String method, String json) {
        return start(method, json).join();
    }

    String refusal(String method, String json) {
        return call(method, json).path("description").asText();
    }

    static List<Integer> ids(JsonNode answer) {
        return answer.required("result")
                .valueStream()
                .map(update -> update.path("update_id").asInt())
                .toList();
    }

    static void until(BooleanSupplier condition) {
        assertThat(Patience.holdsWithin(Duration.ofSeconds(90), condition))
                .as("the condition came true")
                .isTrue();
    }
}
