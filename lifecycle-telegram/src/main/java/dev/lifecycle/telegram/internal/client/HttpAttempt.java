package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.internal.Failures;
import dev.lifecycle.telegram.client.AttemptListener;
import dev.lifecycle.telegram.client.TelegramClient;
import dev.lifecycle.telegram.client.TelegramException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.net.impl.ConnectionBase;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt: a request and its answer, under a timeout. Confined to the I/O thread. */
final class HttpAttempt {

    /** What a failed attempt tells of whether Telegram acted on the request. */
    enum Fate {
        /** It was not sent whole, or it was refused. */
        NOT_TAKEN,
        /** The connection broke after the request was written. */
        CONNECTION_LOST,
        /** The answer leaves it open. */
        UNKNOWN
    }

    /** Hears exactly one of these, unless the attempt is aborted. */
    interface Outcome {
        void succeeded(byte[] body);

        void failed(TelegramException failure, Fate fate);
    }

    private static final Logger log = LoggerFactory.getLogger(TelegramClient.class);
    private static final CharSequence JSON = HttpHeaders.createOptimized("application/json");
    private static final int UPLOAD_CHUNK = 1 << 16;
    private static final int ANSWER_LIMIT = 32 << 20;
    private static final byte[] NOTHING = {};

    private final ClientContext context;
    private final IoThread io;
    private final ApiRequest request;
    private final String method;
    private final Outcome outcome;
    private final @Nullable AttemptListener listener;
    private final long started;
    private @Nullable HttpClientRequest http;
    private IoThread.Timer timer = IoThread.Timer.NONE;
    private int status;
    private boolean written;
    private boolean flushed;
    private volatile boolean over;

    HttpAttempt(ClientContext context, ApiRequest request, Outcome outcome) {
        this.context = context;
        this.io = context.io;
        this.request = request;
        this.method = request.endpoint().name;
        this.outcome = outcome;
        this.listener = context.listener;
        this.started = listener == null ? 0 : System.nanoTime();
    }

    void start() {
        restartTimer();
        try {
            context.transport.open(request.pool(), request.endpoint()).onComplete(this::send, this::broke);
        } catch (RuntimeException e) {
            broke(e);
        }
    }

    void abort() {
        if (end() && http != null) {
            http.reset();
            dropUnfinishedUpload();
        }
    }

    private void send(HttpClientRequest opened) {
        opened.exceptionHandler(this::broke);
        if (over) {
            opened.reset();
            return;
        }
        http = opened;
        opened.response().onComplete(this::receive, this::broke);
        if (request.body() instanceof Multipart multipart) {
            opened.putHeader(HttpHeaders.CONTENT_TYPE, multipart.contentType())
                    .putHeader(HttpHeaders.CONTENT_LENGTH, Long.toString(multipart.length()));
            io.offload(() -> upload(opened, multipart));
            return;
        }
        written = true;
        if (request.endpoint().movesFile) {
            restartTimer();
        }
        var writing = request.body() instanceof RequestBody.Parameters json
                ? opened.putHeader(HttpHeaders.CONTENT_TYPE, JSON).end(Buffer.buffer(json.bytes))
                : opened.end();
        Runnable onWritten = request.onWritten();
        if (onWritten != null) {
            writing.onSuccess(ignored -> onWritten.run());
        }
    }

    /** Runs on a helper thread, which reads the next chunk once the last one has left. */
    private void upload(HttpClientRequest opened, Multipart multipart) {
        try (InputStream content = multipart.open()) {
            for (long left = multipart.length(); left > 0 && !over; left -= UPLOAD_CHUNK) {
                boolean last = left <= UPLOAD_CHUNK;
                byte[] chunk = content.readNBytes(UPLOAD_CHUNK);
                if (chunk.length != Math.min(left, UPLOAD_CHUNK) || (last && content.read() >= 0)) {
                    throw new IOException("a file changed its size while it was uploaded");
                }
                var gone = new CompletableFuture<Void>();
                context.track(gone, method, () -> {});
                io.execute(() -> writeChunk(opened, Buffer.buffer(chunk), last, gone));
                gone.join();
            }
        } catch (IOException e) {
            io.execute(
                    () -> fail(new TelegramException.BadRequest(method, 0, context.token.describe(e)), Fate.NOT_TAKEN));
        } catch (CompletionException e) {
            io.execute(() -> broke(Failures.unwrap(e)));
        }
    }

    private void writeChunk(HttpClientRequest opened, Buffer chunk, boolean last, CompletableFuture<Void> gone) {
        if (over) {
            gone.complete(null);
            return;
        }
        written = last;
        restartTimer();
        (last ? opened.end(chunk).onSuccess(ignored -> flushed = true) : opened.write(chunk))
                .onComplete(gone::complete, gone::completeExceptionally);
    }

    private void receive(HttpClientResponse response) {
        status = response.statusCode();
        response.exceptionHandler(this::broke);
        if (status == 200 && request.body() instanceof Download download) {
            if (end()) {
                download.readFrom(response);
                report();
                outcome.succeeded(NOTHING);
            }
            return;
        }
        Buffer body = Buffer.buffer();
        response.handler(chunk -> {
            if (body.length() + chunk.length() <= ANSWER_LIMIT) {
                body.appendBuffer(chunk);
            } else {
                fail(
                        new TelegramException.Unreachable(method, status, "the answer is larger than 32 MiB"),
                        Fate.UNKNOWN);
            }
        });
        response.endHandler(ignored -> answered(body.getBytes()));
    }

    private void answered(byte[] body) {
        if (!end()) {
            return;
        }
        dropUnfinishedUpload();
        report();
        TelegramException failure = Responses.failureIn(method, status, body, context.token);
        if (failure == null) {
            outcome.succeeded(body);
        } else {
            outcome.failed(failure, Responses.leavesOutcomeOpen(failure) ? Fate.UNKNOWN : Fate.NOT_TAKEN);
        }
    }

    /** Closes Netty's channel itself. Each public way to close flushes first, which never ends if the server has stopped reading. */
    private void dropUnfinishedUpload() {
        if (request.body() instanceof Multipart
                && !flushed
                && http != null
                && http.connection() instanceof ConnectionBase connection) {
            connection.channelHandlerContext().close();
        }
    }

    private void broke(Throwable cause) {
        if (!over) {
            fail(
                    new TelegramException.Unreachable(method, 0, context.token.describe(cause)),
                    written ? Fate.CONNECTION_LOST : Fate.NOT_TAKEN);
        }
    }

    private void timedOut() {
        String limit = " within " + timeout().toMillis() + " ms";
        fail(
                written
                        ? new TelegramException.TimedOut(method, 0, "the request was sent, but no answer came" + limit)
                        : new TelegramException.Unreachable(method, 0, "the request could not be sent" + limit),
                written ? Fate.UNKNOWN : Fate.NOT_TAKEN);
    }

    private void fail(TelegramException failure, Fate fate) {
        if (!over) {
            abort();
            report();
            outcome.failed(failure, fate);
        }
    }

    private void restartTimer() {
        timer.cancel();
        timer = io.timeout(timeout(), this::timedOut);
    }

    private Duration timeout() {
        return written ? request.answerTimeout() : request.timeout();
    }

    /** True for the first caller only. */
    private boolean end() {
        if (over) {
            return false;
        }
        over = true;
        timer.cancel();
        return true;
    }

    private void report() {
        if (listener != null) {
            try {
                listener.attempted(method, status, System.nanoTime() - started);
            } catch (RuntimeException e) {
                log.warn("The listener for attempts failed", e);
            }
        }
    }
}
