package dev.lifecycle.spring.internal.webhook;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers a platform's requests at one path, without blocking. */
public interface WebhookEndpoint {

    /**
     * A request, on either web stack.
     *
     * @param contentLength the declared length, or -1
     * @param body reads the raw body up to the given limit. Of a longer one it gives one byte more than that.
     */
    record Received(
            String method,
            Function<String, @Nullable String> headers,
            long contentLength,
            Function<Integer, CompletionStage<byte[]>> body) {}

    /** What to answer with; the text is usually empty. */
    record Answered(int status, String text) {}

    CompletableFuture<Answered> handle(Received request);
}
