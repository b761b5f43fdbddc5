package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.telegram.client.TelegramClient;
import dev.lifecycle.telegram.client.TelegramException;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.ConsumptionProbe;
import io.github.bucket4j.TokensInheritanceStrategy;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets attempts out, first come first served: as many at once as there are connections, messages at the bot's overall
 * pace, and during an outage one a second. Confined to the I/O thread.
 */
final class SendScheduler {

    private static final Logger log = LoggerFactory.getLogger(TelegramClient.class);
    private static final int MESSAGES_PER_SECOND = 30;
    private static final int FAILURES_TO_LOG = 3;
    private static final int FAILURES_TO_THROTTLE = 10;
    private static final long PROBE_NANOS = Duration.ofSeconds(1).toNanos();

    private final IoThread io;
    private final long botId;
    private final Bucket overallPace =
            Bucket.builder().withNanosecondPrecision().addLimit(paceOfOneIn(1)).build();
    private final Set<RetryingCall> paced = new LinkedHashSet<>();
    private final Set<RetryingCall> unpaced = new LinkedHashSet<>();
    private int inFlight;
    private long failuresInARow;
    private long nextProbe = System.nanoTime();
    private long timer = IoThread.NO_TIMER;
    private boolean outageLogged;
    private boolean admitting;

    SendScheduler(IoThread io, long botId) {
        this.io = io;
        this.botId = botId;
    }

    private static Bandwidth paceOfOneIn(int processes) {
        return Bandwidth.builder()
                .capacity(Math.max(1, MESSAGES_PER_SECOND / processes))
                .refillGreedy(MESSAGES_PER_SECOND, Duration.ofSeconds(processes))
                .build();
    }

    void shareAmong(int processes) {
        overallPace.replaceConfiguration(
                BucketConfiguration.builder().addLimit(paceOfOneIn(processes)).build(),
                TokensInheritanceStrategy.AS_IS);
    }

    /** The call hears {@link RetryingCall#admitted()}, perhaps at once, and must then {@link #leave()}. */
    void enter(RetryingCall call, boolean isPaced) {
        (isPaced ? paced : unpaced).add(call);
        admit();
    }

    void withdraw(RetryingCall call) {
        paced.remove(call);
        unpaced.remove(call);
    }

    void leave() {
        inFlight--;
        admit();
    }

    /** Telegram has dealt with a call, be it by refusing it. */
    void reached() {
        failuresInARow = 0;
        if (outageLogged) {
            outageLogged = false;
            log.info("Telegram takes calls from bot {} again", botId);
        }
    }

    void missed(TelegramException failure, int failuresOfThisCall) {
        failuresInARow++;
        if (!outageLogged && (failuresInARow == FAILURES_TO_LOG || failuresOfThisCall == FAILURES_TO_LOG)) {
            outageLogged = true;
            log.warn("Calls from bot {} to Telegram keep failing; replies wait. {}", botId, failure.getMessage());
        }
    }

    /** The error for a call that cannot wait here any longer. */
    TelegramException whyShut(String method) {
        return failuresInARow >= FAILURES_TO_THROTTLE
                ? new TelegramException.Unreachable(
                        method, 0, "it was not sent, because calls to Telegram keep failing")
                : new TelegramException.RateLimited(
                        method, 0, "it was not sent, because too many calls wait", Duration.ofSeconds(1));
    }

    private void admit() {
        if (admitting) {
            return;
        }
        admitting = true;
        try {
            while (inFlight < Transport.POOL_SIZE && !(unpaced.isEmpty() && paced.isEmpty())) {
                long wait = takeTurn(unpaced.isEmpty());
                if (wait > 0) {
                    io.cancel(timer);
                    timer = io.schedule(wait, this::admit);
                    return;
                }
                Iterator<RetryingCall> queue = (unpaced.isEmpty() ? paced : unpaced).iterator();
                RetryingCall next = queue.next();
                queue.remove();
                inFlight++;
                next.admitted();
            }
        } finally {
            admitting = false;
        }
    }

    /** Takes a turn and returns 0, or returns the nanoseconds until there is one. */
    private long takeTurn(boolean isPaced) {
        if (failuresInARow >= FAILURES_TO_THROTTLE) {
            long now = System.nanoTime();
            if (nextProbe - now > 0) {
                return nextProbe - now;
            }
            nextProbe = now + PROBE_NANOS;
            return 0;
        }
        if (!isPaced) {
            return 0;
        }
        ConsumptionProbe turn = overallPace.tryConsumeAndReturnRemaining(1);
        return turn.isConsumed() ? 0 : Math.max(1, turn.getNanosToWaitForRefill());
    }
}
