package dev.lifecycle.test;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.test.UpdateQueue.Update;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/** Posts updates to one webhook until it is closed. Confined to the event loop. */
final class WebhookPush {

    /** An empty secret is none. */
    record Settings(String url, String secret, int maxConnections) {}

    private final Vertx vertx;
    private final Settings settings;
    private final UpdateQueue updates;
    private final Consumer<ApiCall> methodInAnswer;
    private final HttpClient client;
    private final Map<String, Queue<Update>> lanes = new HashMap<>();
    private final ObjectNode info;
    private boolean closed;

    WebhookPush(Vertx vertx, Settings settings, UpdateQueue updates, Consumer<ApiCall> methodInAnswer) {
        this.vertx = vertx;
        this.settings = settings;
        this.updates = updates;
        this.methodInAnswer = methodInAnswer;
        this.client = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(settings.maxConnections()));
        this.info = FakeJson.object().put("url", settings.url()).put("max_connections", settings.maxConnections());
    }

    Settings settings() {
        return settings;
    }

    /** Its part of {@code getWebhookInfo}. */
    ObjectNode info() {
        return info.deepCopy();
    }

    void offer(Update update) {
        Queue<Update> lane = lanes.computeIfAbsent(update.lane(), key -> new ArrayDeque<>());
        lane.add(update);
        if (lane.size() == 1) {
            post(lane, 0);
        }
    }

    void close() {
        closed = true;
        client.close();
    }

    private void post(Queue<Update> lane, int failures) {
        if (closed) {
            return;
        }
        var options = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setAbsoluteURI(settings.url())
                .setIdleTimeout(60_000)
                .putHeader("Content-Type", "application/json");
        if (!settings.secret().isEmpty()) {
            options.putHeader("X-Telegram-Bot-Api-Secret-Token", settings.secret());
        }
        client.request(options)
                .compose(request -> request.send(lane.element().json()))
                .compose(response -> response.body().map(body -> Map.entry(response, body.toString())))
                .onComplete(
                        answer -> answered(lane, failures, answer.getKey(), answer.getValue()),
                        failure -> retry(lane, failures, 0, String.valueOf(failure.getMessage())));
    }

    private void answered(Queue<Update> lane, int failures, HttpClientResponse response, String body) {
        if (response.statusCode() / 100 != 2) {
            String asked = String.valueOf(response.getHeader("Retry-After"));
            int seconds = asked.matches("\\d{1,9}") ? Math.min(3600, Integer.parseInt(asked)) : 0;
            String status = response.statusCode() + " " + response.statusMessage();
            retry(lane, failures, seconds, "Wrong response from the webhook: " + status);
            return;
        }
        Update delivered = lane.remove();
        if (FakeJson.parse(body) instanceof ObjectNode call && call.has("method")) {
            methodInAnswer.accept(new ApiCall(call.remove("method").asText(), call, Map.of()));
        }
        updates.confirm(delivered.id());
        if (lane.isEmpty()) {
            lanes.remove(delivered.lane());
        } else {
            post(lane, 0);
        }
    }

    private void retry(Queue<Update> lane, int earlierFailures, int askedSeconds, String error) {
        if (closed) {
            return;
        }
        info.put("last_error_date", Instant.now().getEpochSecond()).put("last_error_message", error);
        int ownSeconds = earlierFailures == 0 ? 0 : 1 << Math.min(earlierFailures, 6);
        long millis = 1000L * (askedSeconds > 0 ? askedSeconds : ownSeconds);
        vertx.setTimer(Math.max(1, millis), id -> post(lane, earlierFailures + 1));
    }
}
