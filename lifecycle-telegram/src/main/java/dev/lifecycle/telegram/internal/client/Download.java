package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.internal.Failures;
import io.vertx.core.http.HttpClientResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A file on its way from the I/O thread to one reader. Only a few chunks are fetched ahead of the reader. */
final class Download extends InputStream implements RequestBody {

    private static final int CHUNKS_AHEAD = 16;

    private final ClientContext context;
    private final Duration patience;
    private final BlockingQueue<ByteBuffer> chunks = new LinkedBlockingQueue<>();
    private final ByteBuffer endMark = ByteBuffer.allocate(0);
    private final CompletableFuture<Void> transfer = new CompletableFuture<>();
    private volatile @Nullable HttpClientResponse response;
    private volatile boolean closed;
    private volatile boolean answerEnded;
    private ByteBuffer current = ByteBuffer.allocate(0);

    Download(ClientContext context, Duration patience) {
        this.context = context;
        this.patience = patience;
    }

    /** Called on the I/O thread, once the server has said 200. */
    void readFrom(HttpClientResponse source) {
        response = source;
        source.pause()
                .handler(chunk -> {
                    if (!transfer.isDone()) {
                        chunks.add(ByteBuffer.wrap(chunk.getBytes()));
                    }
                })
                .endHandler(nothing -> {
                    answerEnded = true;
                    transfer.complete(null);
                })
                .exceptionHandler(transfer::completeExceptionally)
                .fetch(CHUNKS_AHEAD);
        transfer.whenComplete((ignored, failure) -> chunks.add(endMark));
        context.track(transfer, "download", () -> discardRest(source));
    }

    /** Vert.x never frees the buffers that a paused connection has read ahead, so they are drained before it is closed. */
    private void discardRest(HttpClientResponse source) {
        source.resume();
        context.io.execute(() -> {
            // After the answer's end the connection may already serve another download.
            if (!answerEnded) {
                source.request().connection().close();
            }
        });
    }

    @Override
    public int read() throws IOException {
        return fill() ? current.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, target.length);
        if (length == 0) {
            return 0;
        }
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, current.remaining());
        current.get(target, offset, count);
        return count;
    }

    @Override
    public void close() {
        closed = true;
        transfer.completeExceptionally(new IOException("the stream was closed"));
    }

    /** Waits for bytes to read. False at the end of the file. */
    @SuppressWarnings("ReferenceEquality")
    private boolean fill() throws IOException {
        if (closed) {
            throw new IOException("The download is closed");
        }
        while (!current.hasRemaining() && current != endMark) {
            current = nextChunk();
        }
        if (current != endMark) {
            return true;
        }
        try {
            transfer.join();
            return false;
        } catch (CompletionException e) {
            throw new IOException("The download broke off: " + context.token.describe(Failures.unwrap(e)));
        }
    }

    private ByteBuffer nextChunk() throws InterruptedIOException {
        try {
            ByteBuffer chunk = chunks.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
            if (chunk == null) {
                transfer.completeExceptionally(new IOException("nothing came for " + patience.toMillis() + " ms"));
                return chunks.take();
            }
            context.io.execute(() -> Objects.requireNonNull(response).fetch(1));
            return chunk;
        } catch (InterruptedException e) {
            close();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The download was interrupted");
        }
    }
}
