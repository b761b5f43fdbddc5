package dev.lifecycle.test;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes a request through the token check and the interceptor to its answer. */
final class FrontEnd implements Handler<HttpServerRequest> {

    private static final Pattern PATH = Pattern.compile("/(file/)?bot([^/]*)/(?:test/)?(.+)");
    private static final Pattern WELL_FORMED_TOKEN = Pattern.compile("(?=.{1,80}$)[1-9]\\d*:.*");

    private final Context loop;
    private final String token;
    private final Transcript transcript;
    private final BotApi api;
    private final ExecutorService interceptions = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "fake-telegram-interceptor");
        thread.setDaemon(true);
        return thread;
    });
    private volatile @Nullable Function<ApiCall, @Nullable Answer> interceptor;

    FrontEnd(Context loop, String token, Transcript transcript, BotApi api) {
        this.loop = loop;
        this.token = token;
        this.transcript = transcript;
        this.api = api;
    }

    void intercept(@Nullable Function<ApiCall, @Nullable Answer> newInterceptor) {
        interceptor = newInterceptor;
    }

    void interruptInterceptors() {
        interceptions.shutdownNow();
    }

    @Override
    public void handle(HttpServerRequest request) {
        Matcher path = PATH.matcher(request.path());
        if (!path.matches()) {
            Answer.error(404, "Not Found").writeTo(request);
            return;
        }
        Future<ApiCall> reading = path.group(1) == null
                ? CallReader.read(path.group(3), request)
                : Future.succeededFuture(
                        new ApiCall("download", FakeJson.object().put("file_path", path.group(3)), Map.of()));
        reading.onComplete(
                call -> serve(path.group(2), call, request),
                unreadable -> request.connection().close());
    }

    private void serve(String givenToken, ApiCall call, HttpServerRequest request) {
        transcript.received(call);
        var current = interceptor;
        if (!givenToken.equals(token)) {
            boolean wellFormed = WELL_FORMED_TOKEN.matcher(givenToken).matches();
            Answer.error(401, wellFormed ? "Unauthorized" : "Unauthorized: invalid token specified")
                    .writeTo(request);
        } else if (current == null) {
            answerNormally(call, request);
        } else if (!interceptions.isShutdown()) {
            interceptions.execute(() -> {
                Answer answer = consult(current, call);
                if (interceptions.isShutdown()) {
                    return;
                }
                loop.runOnContext(ignored -> {
                    if (answer == null) {
                        answerNormally(call, request);
                    } else {
                        answer.writeTo(request);
                    }
                });
            });
        }
    }

    private static @Nullable Answer consult(Function<ApiCall, @Nullable Answer> interceptor, ApiCall call) {
        try {
            return interceptor.apply(call);
        } catch (RuntimeException | AssertionError e) {
            // A 400 is not retried, so the test's own fault surfaces in the caller at once.
            return Answer.badRequest("the interceptor threw " + e);
        }
    }

    private void answerNormally(ApiCall call, HttpServerRequest request) {
        CompletableFuture<Answer> answer = api.answer(call);
        if (request.response().closed()) {
            answer.cancel(false);
        } else {
            request.response().closeHandler(closed -> answer.cancel(false));
            answer.thenAccept(ready -> ready.writeTo(request));
        }
    }
}
