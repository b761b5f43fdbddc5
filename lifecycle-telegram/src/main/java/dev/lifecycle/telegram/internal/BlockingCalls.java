package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.telegram.internal.client.BotApiClient;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Single, blocking attempts at the calls that set an account up and poll it. Their callers decide on retries. */
public record BlockingCalls(BotApiClient client) {

    private static final Duration SETUP_TIMEOUT = Duration.ofSeconds(10);

    static ObjectNode withAllowedUpdates(Set<String> updateTypes) {
        ObjectNode parameters = TelegramJson.parameters();
        new TreeSet<>(updateTypes).forEach(parameters.putArray("allowed_updates")::add);
        return parameters;
    }

    public JsonNode result(String method, JsonNode parameters) throws InterruptedException {
        return TelegramJson.resultOf(answer(method, parameters, SETUP_TIMEOUT, () -> {}));
    }

    /** Makes a call with a small file as that parameter. */
    void upload(String method, JsonNode parameters, String fileParameter, byte[] file) throws InterruptedException {
        await(client.callOnce(method, parameters, fileParameter, file, SETUP_TIMEOUT));
    }

    byte[] answer(String method, JsonNode parameters, Duration timeout, Runnable onWritten)
            throws InterruptedException {
        return await(client.callOnce(method, TelegramJson.bytes(parameters), timeout, onWritten));
    }

    /** An interrupt aborts the request. */
    private static byte[] await(CompletableFuture<byte[]> call) throws InterruptedException {
        try {
            return call.get();
        } catch (ExecutionException failed) {
            throw (RuntimeException) Failures.unwrap(failed);
        } finally {
            call.cancel(false);
        }
    }
}
