package dev.lifecycle.telegram.internal;

import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.telegram.WebhookReceiver;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks a webhook's requests and hands their updates to the intake. Thread-safe. */
public final class WebhookHandler implements WebhookReceiver {

    private final String path;
    private final boolean pathIsFromUrl;
    private final byte[] secret;
    private volatile boolean reached;
    private volatile @Nullable Intake intake;

    WebhookHandler(String path, boolean pathIsFromUrl, String secret) {
        this.pathIsFromUrl = pathIsFromUrl;
        this.path = path;
        this.secret = secret.getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public CompletableFuture<Integer> handle(
            String method, @Nullable String secretHeader, long contentLength, Supplier<CompletionStage<byte[]>> body) {
        Intake open = intake;
        if (!"POST".equals(method)) {
            return CompletableFuture.completedFuture(405);
        }
        // The time that isEqual takes depends on its first argument alone, which the caller knows.
        if (secretHeader == null || !MessageDigest.isEqual(secretHeader.getBytes(StandardCharsets.UTF_8), secret)) {
            return CompletableFuture.completedFuture(403);
        }
        reached = true;
        if (contentLength > MAX_BODY_BYTES) {
            return CompletableFuture.completedFuture(413);
        }
        if (open == null) {
            return CompletableFuture.completedFuture(503);
        }
        return body.get()
                .thenCompose(bytes -> store(bytes, open))
                .exceptionally(unreadable -> 400)
                .toCompletableFuture();
    }

    @Override
    public int handle(String method, @Nullable String secretHeader, long contentLength, InputStream body) {
        return handle(method, secretHeader, contentLength, () -> read(body)).join();
    }

    private static CompletionStage<byte[]> read(InputStream body) {
        try {
            return CompletableFuture.completedFuture(body.readNBytes(MAX_BODY_BYTES + 1));
        } catch (IOException cutOff) {
            return CompletableFuture.failedFuture(cutOff);
        }
    }

    private static CompletableFuture<Integer> store(byte[] body, Intake intake) {
        if (body.length > MAX_BODY_BYTES) {
            return CompletableFuture.completedFuture(413);
        }
        try {
            return intake.accept(List.of(UpdateReader.single(body)))
                    .handle((safe, refusal) -> refusal == null ? 200 : 503);
        } catch (IOException notAnUpdate) {
            return CompletableFuture.completedFuture(400);
        }
    }

    /** Whether the path is the URL's own, and not one that was set because a proxy changes it. */
    public boolean isPathFromUrl() {
        return pathIsFromUrl;
    }

    /** Whether a request with the right secret has come since the last call of this method. */
    boolean wasReached() {
        boolean before = reached;
        reached = false;
        return before;
    }

    void deliverTo(@Nullable Intake open) {
        intake = open;
    }
}
