package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.telegram.internal.client.BotApiClient;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Single, blocking attempts at the calls that set an account up and poll it. Their callers decide on retries. */
public record BlockingCalls(BotApiClient client) {

    private static final Duration SETUP_TIMEOUT = Duration.ofSeconds(10);

    public static ObjectNode parameters() {
        return TelegramJson.mapper().createObjectNode();
    }

    static ObjectNode wanting(Set<String> updateTypes) {
        ObjectNode parameters = parameters();
        new TreeSet<>(updateTypes).forEach(parameters.putArray("allowed_updates")::add);
        return parameters;
    }

    /** By way of text, so that half a surrogate pair becomes a question mark and not a refused request. */
    public static byte[] bytes(JsonNode parameters) {
        return parameters.toString().getBytes(StandardCharsets.UTF_8);
    }

    static JsonNode resultOf(byte[] answer) {
        try {
            return TelegramJson.mapper()
                    .readTree(new String(answer, StandardCharsets.UTF_8))
                    .path("result");
        } catch (IOException unreadable) {
            throw new UncheckedIOException("Telegram's answer is not JSON", unreadable);
        }
    }

    public JsonNode result(String method, JsonNode parameters) throws InterruptedException {
        return resultOf(answer(method, parameters, SETUP_TIMEOUT, () -> {}));
    }

    /** An interrupt aborts the request. */
    byte[] answer(String method, JsonNode parameters, Duration timeout, Runnable onWritten)
            throws InterruptedException {
        CompletableFuture<byte[]> call = client.callOnce(method, bytes(parameters), timeout, onWritten);
        try {
            return call.get();
        } catch (ExecutionException failed) {
            throw (RuntimeException) Failures.unwrap(failed);
        } finally {
            call.cancel(false);
        }
    }
}
