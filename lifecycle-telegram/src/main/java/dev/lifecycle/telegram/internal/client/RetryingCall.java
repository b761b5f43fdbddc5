package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.telegram.client.TelegramException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Takes a request through its waits and attempts. It waits for the chat's 429, for the chat's pace and for the {@link
 * SendScheduler}, makes an attempt, and after a failure may begin again. Made on any thread, then confined to the I/O
 * thread.
 */
final class RetryingCall implements HttpAttempt.Outcome {

    private static final int MOST_MIGRATIONS = 3;

    final CompletableFuture<byte[]> result = new CompletableFuture<>();

    private final ClientContext context;
    private final CallPolicy policy;
    private final RetryRules rules;
    private final boolean announced;
    private final boolean scheduled;
    private final long started;
    private ApiRequest request;
    private @Nullable HttpAttempt attempt;
    private @Nullable TelegramException lastFailure;
    private @Nullable Object limitWithBookedTurn;
    private IoThread.Timer timer = IoThread.Timer.NONE;
    private boolean queued;
    private boolean probing;
    private boolean recalled;

    /** Set once its outcome is known, which its result shows only after the hooks. */
    private boolean ending;

    private int attempts;
    private int migrations;

    RetryingCall(ClientContext context, ApiRequest request, CallPolicy policy) {
        this.context = context;
        this.request = request;
        this.policy = policy;
        this.rules = new RetryRules(policy, request.endpoint().sendsMessage);
        this.announced = context.hooks.shouldAnnounce();
        this.scheduled = request.pool() == Transport.Pool.SENDS;
        this.started = context.io.now();
    }

    CallPolicy.Kind kind() {
        return policy.kind();
    }

    /** Whether it counts against the bot's overall pace. */
    boolean takesOverallTurn() {
        return context.settings.rateLimit() && request.endpoint().sendsMessage;
    }

    private boolean takesChatTurn() {
        return takesOverallTurn() || (context.settings.rateLimit() && request.endpoint().showsTyping);
    }

    void start() {
        Long newChatId = context.migrations.newIdOf(request.chat());
        if (newChatId != null) {
            follow(newChatId);
        }
        awaitChatLimits();
    }

    /** Releases whatever the call holds, after its result was failed or cancelled. */
    void abandon() {
        timer.cancel();
        context.scheduler.withdraw(this);
        returnTurn();
        if (attempt != null) {
            attempt.abort();
            endAttempt();
        }
    }

    /** Ends its patience. An attempt that is under way goes on. */
    void recall() {
        recalled = true;
        if (attempt == null && !isOver() && !ending) {
            abandon();
            giveUp(new TelegramException.RateLimited(
                    request.endpoint().name, 0, "it was recalled while it waited", Duration.ZERO));
        }
    }

    private void returnTurn() {
        if (limitWithBookedTurn != null) {
            context.chatLimits.returnTurn(limitWithBookedTurn);
            limitWithBookedTurn = null;
        }
    }

    private void awaitChatLimits() {
        if (isOver()) {
            return;
        }
        Object limit = request.limitKey();
        long held = context.chatLimits.heldFor(limit);
        if (held > 0) {
            waitForChat(held, 429, this::awaitChatLimits);
            return;
        }
        long turn = 0;
        if (limit != null && takesChatTurn()) {
            turn = context.chatLimits.takeTurn(limit);
            limitWithBookedTurn = limit;
        }
        if (turn > 0) {
            waitForChat(turn, 0, this::enqueue);
        } else {
            enqueue();
        }
    }

    private void waitForChat(long nanos, int errorCode, Runnable next) {
        if (nanos <= patienceLeft()) {
            timer = context.io.schedule(nanos, next);
        } else {
            returnTurn();
            Duration wait = Duration.ofNanos(nanos);
            String reason = "the chat's flood limit allows no call for " + wait.toMillis() + " ms";
            giveUp(new TelegramException.RateLimited(request.endpoint().name, errorCode, reason, wait));
        }
    }

    private void enqueue() {
        if (!scheduled) {
            beginAttempt();
            return;
        }
        queued = true;
        context.scheduler.enqueue(this);
        if (queued && (recalled || policy.patience() != null)) {
            timer.cancel();
            timer = context.io.schedule(patienceLeft(), () -> {
                context.scheduler.withdraw(this);
                returnTurn();
                giveUp(lastFailure != null ? lastFailure : context.scheduler.reasonForDelay(request.endpoint().name));
            });
        }
    }

    void admitted() {
        queued = false;
        timer.cancel();
        // A 429 for the chat may have come while this call was queued.
        if (isOver() || context.chatLimits.heldFor(request.limitKey()) > 0) {
            context.scheduler.release();
            returnTurn();
            awaitChatLimits();
        } else {
            beginAttempt();
        }
    }

    private void beginAttempt() {
        attempts++;
        limitWithBookedTurn = null;
        send(rules.needsProbe());
    }

    private void send(boolean probe) {
        probing = probe;
        attempt = new HttpAttempt(context, probe ? context.probe : request, this);
        attempt.start();
    }

    private void endAttempt() {
        attempt = null;
        if (scheduled) {
            context.scheduler.release();
        }
    }

    @Override
    public void succeeded(byte[] body) {
        if (probing) {
            send(false);
            return;
        }
        if (scheduled) {
            context.scheduler.recordReached();
        }
        ending = true;
        endAttempt();
        if (announced) {
            context.hooks.succeeded(request.endpoint(), started, () -> result.complete(body));
        } else {
            result.complete(body);
        }
    }

    @Override
    public void failed(TelegramException failure, HttpAttempt.Fate fate) {
        if (!probing) {
            retryOrGiveUp(failure, fate);
        } else if (RetryRules.isMiss(failure)) {
            retryOrGiveUp(
                    new TelegramException.Unreachable(
                            request.endpoint().name, failure.errorCode(), failure.description()),
                    HttpAttempt.Fate.NOT_TAKEN);
        } else {
            // A refusal of the probe is an answer too.
            send(false);
        }
    }

    private void retryOrGiveUp(TelegramException failure, HttpAttempt.Fate fate) {
        lastFailure = failure;
        Duration wait = rules.waitAfter(failure, fate);
        // The limits and the scheduler must know of the failure before the end of this attempt admits the next call.
        record(failure);
        endAttempt();
        if (policy.retries()
                && failure instanceof TelegramException.Migrated migrated
                && ++migrations <= MOST_MIGRATIONS
                && follow(migrated.newChatId())) {
            awaitChatLimits();
        } else if (rules.hasSentTooOften()) {
            String reason = "it was sent %d times, and each may have been posted. The last ended with: %s"
                    .formatted(RetryRules.MOST_UNCONFIRMED_SENDS, failure.description());
            giveUp(new TelegramException.TimedOut(failure.method(), failure.errorCode(), reason));
        } else if (wait == null || wait.toNanos() > patienceLeft()) {
            giveUp(failure);
        } else if (wait.isZero()) {
            awaitChatLimits();
        } else {
            timer = context.io.schedule(wait.toNanos(), this::awaitChatLimits);
        }
    }

    private void record(TelegramException failure) {
        if (scheduled && RetryRules.isMiss(failure)) {
            context.scheduler.recordUnreachable(failure, rules.misses());
        } else if (scheduled && failure.errorCode() != 0) {
            context.scheduler.recordReached();
        }
        Object limit = request.limitKey();
        if (failure instanceof TelegramException.RateLimited limited && limit != null) {
            context.chatLimits.hold(limit, limited.retryAfter());
        }
    }

    /** Turns the request to the supergroup that its chat has become, and tells whether it could. */
    private boolean follow(long newChatId) {
        Object oldChat = request.chat();
        try {
            ApiRequest moved = request.movedTo(newChatId);
            if (moved == null || oldChat == null) {
                return false;
            }
            context.migrations.add(oldChat, newChatId);
            request = moved;
            return true;
        } catch (RuntimeException fromCallersEncoder) {
            result.completeExceptionally(fromCallersEncoder);
            return false;
        }
    }

    /** Closing fails the calls one by one. Without the second check a waiting call could be sent meanwhile. */
    private boolean isOver() {
        return result.isDone() || context.isClosed();
    }

    private long patienceLeft() {
        Duration patience = recalled ? Duration.ZERO : policy.patience();
        return patience == null
                ? Long.MAX_VALUE
                : Math.max(0, TimeUnit.NANOSECONDS.convert(patience) - (context.io.now() - started));
    }

    private void giveUp(TelegramException failure) {
        ending = true;
        if (announced && (attempts > 0 || !policy.mayBeSkipped())) {
            context.hooks.failed(
                    request.endpoint(), started, failure, attempts, () -> result.completeExceptionally(failure));
        } else {
            result.completeExceptionally(failure);
        }
    }
}
