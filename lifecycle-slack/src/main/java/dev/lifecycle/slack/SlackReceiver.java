package dev.lifecycle.slack;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers Slack's HTTP requests on any server: events, commands and presses, all at one URL. Thread-safe.
 *
 * <p>200: the update is stored. 400: not a request of Slack's. 401: a wrong or old signature. 405: not a POST. 413: over {@link
 * #MAX_BODY_BYTES}. 503: the bot is starting, standing by or stopping, or its inbox is full or unreachable.
 */
public interface SlackReceiver {

    /** The largest body that is taken: 1 MiB. */
    int MAX_BODY_BYTES = 1 << 20;

    /**
     * What to answer with.
     *
     * @param text the body, as {@code text/plain}; usually empty
     */
    record Result(int status, String text) {}

    /**
     * Handles a request without blocking.
     *
     * @param headers gives the value of a request header
     * @param body reads the raw body, and need not go on past one byte more than {@link #MAX_BODY_BYTES}
     * @return never fails, and may complete on a thread that must not be blocked
     */
    CompletableFuture<Result> handle(
            String method, Function<String, @Nullable String> headers, Supplier<CompletionStage<byte[]>> body);
}
