package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.telegram.client.TelegramClient;
import dev.lifecycle.telegram.client.TelegramException;
import io.github.bucket4j.TimeMeter;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which waiting call makes its attempt next. It admits as many at once as there are connections, messages at
 * the bot's overall pace, and during an outage one a second. Interactive calls go before bulk ones, and calls of one
 * kind in the order in which they came. Confined to the I/O thread.
 */
final class SendScheduler {

    /** Connections that bulk calls leave free, so that slow uploads cannot keep a reply waiting. */
    static final int RESERVED_CONNECTIONS = 32;

    private static final Logger log = LoggerFactory.getLogger(TelegramClient.class);

    private static final int FAILURES_TO_LOG = 3;
    private static final int FAILURES_TO_THROTTLE = 10;
    private static final Duration OUTAGE_INTERVAL = Duration.ofSeconds(1);

    private final IoThread io;
    private final long botId;
    private final OverallPace overallPace;

    // The queues, most urgent first.
    private final Set<RetryingCall> unpaced = new LinkedHashSet<>();
    private final Set<RetryingCall> paced = new LinkedHashSet<>();
    private final Set<RetryingCall> bulk = new LinkedHashSet<>();

    private int inFlight;
    private long failuresInARow;
    private long nextOutageAttempt;
    private IoThread.Timer timer = IoThread.Timer.NONE;
    private boolean outageLogged;
    private boolean admitting;

    SendScheduler(IoThread io, TimeMeter clock, long botId) {
        this.io = io;
        this.botId = botId;
        this.overallPace = new OverallPace(clock);
        this.nextOutageAttempt = io.now();
    }

    void shareAmong(int processes) {
        overallPace.shareAmong(processes);
    }

    /** The call hears {@link RetryingCall#admitted()}, perhaps at once, and must then {@link #release()} its connection. */
    void enqueue(RetryingCall call) {
        queueOf(call).add(call);
        admit();
    }

    void withdraw(RetryingCall call) {
        queueOf(call).remove(call);
    }

    private Set<RetryingCall> queueOf(RetryingCall call) {
        if (call.kind() == CallPolicy.Kind.BULK) {
            return bulk;
        }
        return call.takesOverallTurn() ? paced : unpaced;
    }

    void release() {
        inFlight--;
        admit();
    }

    /** Records that Telegram has dealt with a call, be it by refusing it. */
    void recordReached() {
        failuresInARow = 0;
        if (outageLogged) {
            outageLogged = false;
            log.info("Telegram takes calls from bot {} again", botId);
        }
    }

    void recordUnreachable(TelegramException failure, int failuresOfThisCall) {
        failuresInARow++;
        if (!outageLogged && (failuresInARow == FAILURES_TO_LOG || failuresOfThisCall == FAILURES_TO_LOG)) {
            outageLogged = true;
            log.warn("Calls from bot {} to Telegram keep failing; replies wait. {}", botId, failure.getMessage());
        }
    }

    /** The error for a call that cannot wait here any longer. */
    TelegramException reasonForDelay(String method) {
        return failuresInARow >= FAILURES_TO_THROTTLE
                ? new TelegramException.Unreachable(
                        method, 0, "it was not sent, because calls to Telegram keep failing")
                : new TelegramException.RateLimited(
                        method, 0, "it was not sent, because too many calls wait", Duration.ofSeconds(1));
    }

    private void admit() {
        // An admitted call can fail at once and so come back here. The loop below sees what that has changed.
        if (admitting) {
            return;
        }
        admitting = true;
        try {
            for (RetryingCall call = next(); call != null; call = next()) {
                long wait = takeTurn(call);
                if (wait > 0) {
                    timer.cancel();
                    timer = io.schedule(wait, this::admit);
                    return;
                }
                withdraw(call);
                inFlight++;
                call.admitted();
            }

        } finally {
            admitting = false;
        }
    }

    /** The most urgent call for which there is a connection. */
    private @Nullable RetryingCall next() {
        Set<RetryingCall> queue = unpaced.isEmpty() ? paced : unpaced;
        int connections = Transport.POOL_SIZE;
        if (queue.isEmpty()) {
            queue = bulk;
            connections -= RESERVED_CONNECTIONS;
        }
        return queue.isEmpty() || inFlight >= connections
                ? null
                : queue.iterator().next();
    }

    /** Takes a turn and returns 0, or returns the nanoseconds until there is one. */
    private long takeTurn(RetryingCall call) {
        if (failuresInARow >= FAILURES_TO_THROTTLE) {
            long now = io.now();
            if (nextOutageAttempt - now > 0) {
                return nextOutageAttempt - now;
            }
            nextOutageAttempt = now + OUTAGE_INTERVAL.toNanos();
            return 0;
        }
        return call.takesOverallTurn() ? overallPace.takeTurn(call.kind()) : 0;
    }
}
