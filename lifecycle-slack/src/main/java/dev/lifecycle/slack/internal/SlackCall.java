package dev.lifecycle.slack.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonObject;
import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.internal.Backoff;
import dev.lifecycle.slack.SlackException;
import dev.lifecycle.slack.SlackException.Kind;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** One request, made when its limit allows and again after a 429 or an outage. Its state is confined to the account's thread. */
final class SlackCall {

    private static final Set<String> BAD_TOKEN =
            Set.of("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive");

    /** Slack says of these that a part of the call may have succeeded. */
    private static final Set<String> UNCLEAR = Set.of("internal_error", "fatal_error");

    private static final Set<String> OUTAGE = Set.of("service_unavailable", "request_timeout");
    private static final int MOST_UNCLEAR_SENDS = 5;
    private static final int LONGEST_ANSWER_BYTES = 4 << 20;
    private static final long LONGEST_HOLD_SECONDS = 3600;

    /**
     * What is called.
     *
     * @param name what errors call it, in place of its URL
     * @param repeatable whether making it twice does no harm
     * @param answersInJson whether success is an {@code ok} in the body, and not the status alone
     */
    record Target(String name, String limitKey, boolean repeatable, boolean answersInJson) {}

    final CompletableFuture<JsonObject> result = new CompletableFuture<>();

    private final WebApi api;
    private final Target target;
    private final Request request;
    private final WaitPolicy policy;
    private Duration waited = Duration.ZERO;
    private int outages;
    private int unclearSends;
    private boolean recalled;

    /** Null while a request is under way. */
    private @Nullable SlackException waitingFor;

    SlackCall(WebApi api, Target target, Request request, WaitPolicy policy) {
        this.api = api;
        this.target = target;
        this.request = request;
        this.policy = policy;
    }

    void attempt() {
        if (result.isDone()) {
            return;
        }
        Duration wait = api.limits.takeTurn(target.limitKey());
        if (!wait.isZero()) {
            retryAfter(wait, failure(Kind.RATE_LIMITED, "ratelimited"));
            return;
        }
        waitingFor = null;
        var attempt = new Attempt(requireNonNull(request.body()));
        Call call = api.http.newCall(request.newBuilder().post(attempt).build());
        result.whenComplete((answer, failure) -> {
            if (result.isCancelled()) {
                call.cancel();
            }
        });
        call.enqueue(attempt);
    }

    private void retryAfter(Duration wait, SlackException cause) {
        boolean isFirstWait = waited.isZero();
        waited = waited.plus(wait);
        waitingFor = cause;
        Duration patience = policy.patience();
        if (recalled || (patience != null && waited.compareTo(patience) > 0)) {
            result.completeExceptionally(new SendDeferredException(cause));
            return;
        }
        CompletionStage<?> recall = policy.recall();
        if (recall != null && isFirstWait) {
            recall.thenRunAsync(this::recall, api.loop);
        }
        api.clock.schedule(api.loop, wait, this::attempt);
    }

    private void recall() {
        recalled = true;
        if (waitingFor != null) {
            result.completeExceptionally(new SendDeferredException(waitingFor));
        }
    }

    private void answered(int status, long retryAfterSeconds, JsonObject body) {
        String code = SlackJson.text(body, "error");
        String error = code.isEmpty() ? "HTTP " + status : code;
        if (status == 429 || error.equals("ratelimited")) {
            var wait = Duration.ofSeconds(Math.min(Math.max(1, retryAfterSeconds), LONGEST_HOLD_SECONDS));
            api.limits.hold(target.limitKey(), wait);
            retryAfter(wait, failure(Kind.RATE_LIMITED, "ratelimited"));
        } else if (status == 502 || status == 503 || OUTAGE.contains(error)) {
            waitOut(Kind.UNREACHABLE, error);
        } else if (status >= 500 || UNCLEAR.contains(error)) {
            unclear(error);
        } else if (BAD_TOKEN.contains(error)) {
            waitOut(Kind.UNAUTHORIZED, error);
        } else if (status == 200 && (!target.answersInJson() || SlackJson.isTrue(body, "ok"))) {
            result.complete(body);
        } else {
            String scope = SlackJson.text(body, "needed");
            result.completeExceptionally(failure(Kind.REFUSED, scope.isEmpty() ? error : error + " " + scope));
        }
    }

    /** The call may have had its effect. Losing a message is worse than repeating it, but it must not repeat without end. */
    private void unclear(String error) {
        if (target.repeatable()) {
            waitOut(Kind.UNREACHABLE, error);
        } else if (++unclearSends < MOST_UNCLEAR_SENDS) {
            waitOut(Kind.UNKNOWN_FATE, error);
        } else {
            result.completeExceptionally(failure(Kind.UNKNOWN_FATE, error));
        }
    }

    private void waitOut(Kind kind, String error) {
        retryAfter(Backoff.NETWORK.after(++outages), failure(kind, error));
    }

    private SlackException failure(Kind kind, String error) {
        return new SlackException(kind, target.name(), error);
    }

    /** As a body that can be written only once, it keeps OkHttp from repeating a request unasked, and tells whether one went out. */
    private final class Attempt extends RequestBody implements Callback {

        private final RequestBody body;
        private volatile boolean written;

        Attempt(RequestBody body) {
            this.body = body;
        }

        @Override
        public @Nullable MediaType contentType() {
            return body.contentType();
        }

        @Override
        public long contentLength() throws IOException {
            return body.contentLength();
        }

        @Override
        public boolean isOneShot() {
            return true;
        }

        @Override
        public void writeTo(BufferedSink sink) throws IOException {
            written = true;
            body.writeTo(sink);
        }

        @Override
        public void onResponse(Call call, Response response) {
            try (response) {
                JsonObject answer =
                        SlackJson.parse(response.peekBody(LONGEST_ANSWER_BYTES).string());
                long retryAfter = SlackJson.number(requireNonNullElse(response.header("Retry-After"), "1"));
                api.loop.execute(() -> answered(response.code(), retryAfter, answer));
            } catch (IOException cutOff) {
                onFailure(call, cutOff);
            }
        }

        @Override
        public void onFailure(Call call, IOException cause) {
            // OkHttp's messages name at most the host, and never a URL's path.
            api.loop.execute(() -> {
                if (cause instanceof FileNotFoundException) {
                    result.completeExceptionally(failure(Kind.REFUSED, cause.toString()));
                } else if (written) {
                    unclear(cause.toString());
                } else {
                    waitOut(Kind.UNREACHABLE, cause.toString());
                }
            });
        }
    }
}
