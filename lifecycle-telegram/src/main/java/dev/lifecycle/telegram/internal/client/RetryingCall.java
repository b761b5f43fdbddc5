package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.internal.Backoff;
import dev.lifecycle.telegram.client.TelegramException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A request's way through its waits and attempts: the chat's 429, the chat's pace, the gate, an exchange, and after a
 * failure from the start again. Made on any thread, then confined to the I/O thread.
 */
final class RetryingCall implements HttpAttempt.Outcome {

    /** How hard to try. */
    enum Persistence {
        ONCE,
        CAPPED,
        UNTIL_CANCELLED
    }

    private static final int MOST_MIGRATIONS = 3;

    final CompletableFuture<byte[]> result = new CompletableFuture<>();

    private final ClientContext context;
    private final Persistence persistence;
    private final boolean announced;
    private final boolean paced;
    private final boolean gated;
    private final long started = System.nanoTime();
    private ApiRequest request;
    private @Nullable HttpAttempt exchange;
    private @Nullable TelegramException lastFailure;
    private @Nullable Object chatWithBookedTurn;
    private long timer = IoThread.NO_TIMER;
    private boolean atGate;
    private int attempts;
    private int misses;
    private int migrations;

    RetryingCall(ClientContext context, ApiRequest request, Persistence persistence) {
        this.context = context;
        this.request = request;
        this.persistence = persistence;
        this.announced = context.hooks.shouldAnnounce();
        this.paced = context.settings.rateLimit() && request.endpoint().sendsMessage;
        this.gated = request.pool() == Transport.Pool.SENDS;
    }

    void start() {
        Long newChatId = context.chatLimits.newIdOf(request.chat());
        if (newChatId != null) {
            follow(newChatId);
        }
        approach();
    }

    /** Releases whatever the call holds, after its result was failed or cancelled. */
    void abandon() {
        context.io.cancel(timer);
        context.scheduler.withdraw(this);
        if (chatWithBookedTurn != null) {
            context.chatLimits.returnTurn(chatWithBookedTurn);
            chatWithBookedTurn = null;
        }
        if (exchange != null) {
            exchange.abort();
            endAttempt();
        }
    }

    private void approach() {
        if (isOver()) {
            return;
        }
        Object chat = request.chat();
        long held = context.chatLimits.heldFor(chat);
        if (held > 0) {
            waitForChat(held, 429, this::approach);
            return;
        }
        long turn = 0;
        if (paced && chat != null) {
            turn = context.chatLimits.takeTurn(chat);
            chatWithBookedTurn = chat;
        }
        if (turn > 0) {
            waitForChat(turn, 0, this::queue);
        } else {
            queue();
        }
    }

    private void waitForChat(long nanos, int errorCode, Runnable next) {
        if (nanos <= patienceLeft()) {
            timer = context.io.schedule(nanos, next);
        } else {
            Duration wait = Duration.ofNanos(nanos);
            String reason = "the chat's flood limit allows no call for " + wait.toMillis() + " ms";
            giveUp(new TelegramException.RateLimited(request.endpoint().name, errorCode, reason, wait));
        }
    }

    private void queue() {
        if (!gated) {
            attempt();
            return;
        }
        atGate = true;
        timer = IoThread.NO_TIMER;
        context.scheduler.enter(this, paced);
        if (atGate && persistence == Persistence.CAPPED) {
            timer = context.io.schedule(patienceLeft(), () -> {
                context.scheduler.withdraw(this);
                giveUp(lastFailure != null ? lastFailure : context.scheduler.whyShut(request.endpoint().name));
            });
        }
    }

    void admitted() {
        atGate = false;
        context.io.cancel(timer);
        // A 429 for the chat may have come while this call stood in line.
        if (isOver() || context.chatLimits.heldFor(request.chat()) > 0) {
            context.scheduler.leave();
            approach();
        } else {
            attempt();
        }
    }

    private void attempt() {
        attempts++;
        chatWithBookedTurn = null;
        exchange = new HttpAttempt(context, request, this);
        exchange.start();
    }

    private void endAttempt() {
        exchange = null;
        if (gated) {
            context.scheduler.leave();
        }
    }

    @Override
    public void succeeded(byte[] body) {
        if (gated) {
            context.scheduler.reached();
        }
        endAttempt();
        if (announced) {
            context.hooks.succeeded(request.endpoint(), started, () -> result.complete(body));
        } else {
            result.complete(body);
        }
    }

    @Override
    public void failed(TelegramException failure, boolean dropped) {
        lastFailure = failure;
        // Chats and gate learn of it before the gate lets the next call out.
        learnFrom(failure);
        endAttempt();
        Duration wait = persistence == Persistence.ONCE ? null : prepareRetry(failure, dropped);
        if (wait == null || wait.toNanos() > patienceLeft()) {
            giveUp(failure);
        } else if (wait.isZero()) {
            approach();
        } else {
            timer = context.io.schedule(wait.toNanos(), this::approach);
        }
    }

    private void learnFrom(TelegramException failure) {
        boolean missed = failure instanceof TelegramException.Unreachable
                || failure instanceof TelegramException.Unauthorized
                || failure instanceof TelegramException.TimedOut;
        if (missed) {
            misses++;
        }
        if (gated && missed) {
            context.scheduler.missed(failure, misses);
        } else if (gated && failure.errorCode() != 0) {
            context.scheduler.reached();
        }
        Object chat = request.chat();
        if (failure instanceof TelegramException.RateLimited limited && chat != null) {
            context.chatLimits.hold(chat, limited.retryAfter());
        }
    }

    /** The wait before the next attempt, or null if there should be none. */
    private @Nullable Duration prepareRetry(TelegramException failure, boolean dropped) {
        if (failure instanceof TelegramException.RateLimited limited) {
            return limited.retryAfter();
        }
        if (failure instanceof TelegramException.Migrated migrated) {
            return ++migrations <= MOST_MIGRATIONS && follow(migrated.newChatId()) ? Duration.ZERO : null;
        }
        if (failure instanceof TelegramException.Unreachable
                || (failure instanceof TelegramException.Unauthorized && persistence == Persistence.UNTIL_CANCELLED)) {
            return dropped && misses == 1 ? Duration.ZERO : Backoff.NETWORK.after(misses);
        }
        return null;
    }

    private boolean follow(long newChatId) {
        Object oldChat = request.chat();
        try {
            ApiRequest moved = request.movedTo(newChatId);
            if (moved == null || oldChat == null) {
                return false;
            }
            context.chatLimits.moved(oldChat, newChatId);
            request = moved;
            return true;
        } catch (RuntimeException fromCallersEncoder) {
            result.completeExceptionally(fromCallersEncoder);
            return false;
        }
    }

    /** The close fails calls one by one, and none may go out in the place of another meanwhile. */
    private boolean isOver() {
        return result.isDone() || context.isClosed();
    }

    private long patienceLeft() {
        return persistence == Persistence.CAPPED
                ? Math.max(0, context.settings.requestTimeout().toNanos() - (System.nanoTime() - started))
                : Long.MAX_VALUE;
    }

    private void giveUp(TelegramException failure) {
        if (announced) {
            context.hooks.failed(
                    request.endpoint(), started, failure, attempts, () -> result.completeExceptionally(failure));
        } else {
            result.completeExceptionally(failure);
        }
    }
}
