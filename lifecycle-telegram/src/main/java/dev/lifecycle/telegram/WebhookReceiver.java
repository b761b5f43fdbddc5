package dev.lifecycle.telegram;

import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns a webhook request into the HTTP status to answer with, on any server. Thread-safe.
 *
 * <p>200: the update is safe, even if it cannot be understood. 400: not an update. 403: wrong secret. 405: not a POST.
 * 413: over {@link #MAX_BODY_BYTES}. 503: the bot is starting, standing by or stopping, or its inbox is full or
 * unreachable; Telegram then tries again.
 *
 * <p>Send a 503 with {@code Connection: close}. Telegram would else keep to that connection, and so to a process that
 * stands by.
 */
public interface WebhookReceiver {

    /** The request header that carries the secret. */
    String SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token";

    /** The largest body that is taken: 1 MiB. */
    int MAX_BODY_BYTES = 1 << 20;

    /** The path, URL-encoded, at which to serve it. */
    String path();

    /**
     * Handles a request without blocking.
     *
     * @param secretHeader the value of {@link #SECRET_HEADER}
     * @param contentLength the declared length, or -1
     * @param body reads the body, and need not go on past one byte more than {@link #MAX_BODY_BYTES}. It is called only
     *     once the secret has been checked.
     * @return the status. It never fails, and may complete on a thread that must not be blocked.
     */
    CompletableFuture<Integer> handle(
            String method, @Nullable String secretHeader, long contentLength, Supplier<CompletionStage<byte[]>> body);

    /** Handles a request on a server that gives each one a thread, and blocks until the status is known. */
    int handle(String method, @Nullable String secretHeader, long contentLength, InputStream body);
}
