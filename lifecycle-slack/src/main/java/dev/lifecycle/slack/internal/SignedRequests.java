package dev.lifecycle.slack.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.gson.JsonObject;
import com.slack.api.app_backend.SlackSignature;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.slack.SlackReceiver;
import dev.lifecycle.time.LifecycleClock;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Checks Slack's HTTP requests, and answers each when its update is stored. Thread-safe. */
public final class SignedRequests implements SlackReceiver {

    private static final long MOST_SKEW_SECONDS =
            SlackSignature.TimestampVerifier.TIMESTAMP_EXPIRATION_TIME_IN_MILLIS / 1000;

    /** Slack retries an event at once, a minute later, and five minutes after that. */
    private static final Duration RETRIES_END = Duration.ofSeconds(370);

    private final byte[] secret;
    private final Arrivals arrivals;
    private volatile LifecycleClock clock = LifecycleClock.system();
    private volatile @Nullable Intake intake;

    /** When an event could last have been missed, by the clock's nanoseconds. */
    private volatile long lastGap;

    public SignedRequests(String secret, Arrivals arrivals) {
        this.secret = secret.getBytes(UTF_8);
        this.arrivals = arrivals;
    }

    public void useClock(LifecycleClock given) {
        clock = given;
    }

    public void deliverTo(@Nullable Intake open) {
        noteGap();
        intake = open;
        if (open != null) {
            // After a stand-by, what the former holder of the lock has missed is still being retried.
            open.whenOpen().thenRun(this::noteGap);
        }
    }

    /** Whether Slack may yet retry an event that was missed. */
    public boolean isCatchingUp() {
        return intake == null || clock.nanos() - lastGap < RETRIES_END.toNanos();
    }

    private void noteGap() {
        lastGap = clock.nanos();
    }

    @Override
    public CompletableFuture<Result> handle(
            String method, Function<String, @Nullable String> headers, Supplier<CompletionStage<byte[]>> body) {
        if (!method.equals("POST")) {
            return status(405);
        }
        String timestamp = headers.apply(SlackSignature.HeaderNames.X_SLACK_REQUEST_TIMESTAMP);
        String signature = headers.apply(SlackSignature.HeaderNames.X_SLACK_SIGNATURE);
        if (timestamp == null || signature == null || !isRecent(SlackJson.number(timestamp))) {
            return status(401);
        }
        return body.get()
                .thenCompose(bytes -> {
                    if (bytes.length > MAX_BODY_BYTES) {
                        return status(413);
                    }
                    return isSigned(timestamp, bytes, signature) ? take(new String(bytes, UTF_8)) : status(401);
                })
                .exceptionally(unreadable -> new Result(400, ""))
                .toCompletableFuture();
    }

    private boolean isRecent(long seconds) {
        long now = clock.millis() / 1000;
        return seconds > now - MOST_SKEW_SECONDS && seconds < now + MOST_SKEW_SECONDS;
    }

    /** The SDK's verifier would log the body, read it in the default charset, and compare in a time that tells the signature. */
    private boolean isSigned(String timestamp, byte[] body, String signature) {
        try {
            Mac mac = Mac.getInstance(SlackSignature.ALGORITHM);
            mac.init(new SecretKeySpec(secret, SlackSignature.ALGORITHM));
            mac.update(("v0:" + timestamp + ":").getBytes(UTF_8));
            String expected = "v0=" + HexFormat.of().formatHex(mac.doFinal(body));
            return MessageDigest.isEqual(expected.getBytes(UTF_8), signature.getBytes(UTF_8));
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException("Every JVM has " + SlackSignature.ALGORITHM, impossible);
        }
    }

    private CompletableFuture<Result> take(String body) {
        // The signature covers the body and not the Content-Type, so the body decides its form.
        JsonObject payload = body.stripLeading().startsWith("{") ? SlackJson.parse(body) : readForm(body);
        if (SlackJson.text(payload, "type").equals("url_verification")) {
            return completedFuture(new Result(200, SlackJson.text(payload, "challenge")));
        }
        if (!payload.has("type") && !payload.has("command")) {
            return status(payload.has("ssl_check") ? 200 : 400);
        }
        Intake open = intake;
        if (open == null) {
            return status(503);
        }
        IncomingUpdate update = arrivals.read(payload);
        return update == null
                ? status(200)
                : open.accept(List.of(update))
                        .handle((stored, refusal) -> refusal == null ? new Result(200, "") : refused());
    }

    private Result refused() {
        noteGap();
        return new Result(503, "");
    }

    /** A command is the form itself, and an interaction is JSON in its one field. */
    private static JsonObject readForm(String body) {
        var form = new JsonObject();
        for (String field : body.split("&", -1)) {
            String[] pair = field.split("=", 2);
            form.addProperty(
                    URLDecoder.decode(pair[0], UTF_8), pair.length < 2 ? "" : URLDecoder.decode(pair[1], UTF_8));
        }
        return form.has("payload") ? SlackJson.parse(SlackJson.text(form, "payload")) : form;
    }

    private static CompletableFuture<Result> status(int status) {
        return completedFuture(new Result(status, ""));
    }
}
