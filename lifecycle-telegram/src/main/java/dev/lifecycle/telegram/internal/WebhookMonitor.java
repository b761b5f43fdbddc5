package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reports the account as offline while Telegram cannot deliver to its webhook, which shows only in {@code
 * getWebhookInfo}. Confined to its thread, except for {@link #stop} and {@link #isCatchingUp}.
 *
 * <p>Telegram keeps its last error for ever, and every deploy causes some. So errors count only while new ones keep
 * coming, updates are waiting, and no request reaches this process.
 */
final class WebhookMonitor {

    private static final Logger log = LoggerFactory.getLogger(WebhookMonitor.class);
    private static final Duration INTERVAL = Duration.ofSeconds(10);

    /** How long a failure must last to be reported. */
    private static final Duration GRACE = Duration.ofSeconds(15);

    /** How long 503s must last to be reported. Every deploy causes them until the old process has drained. */
    private static final Duration GRACE_FOR_UNAVAILABLE = Duration.ofMinutes(2);

    /** Telegram tries a failed update again within 120 s. After this long without a new error, the last one is over. */
    private static final Duration ERROR_LIFETIME = Duration.ofSeconds(150);

    /** The answer of a process that is starting, stopping or standing by, and of a proxy while none is ready. */
    private static final String UNAVAILABLE = "from the webhook: 503";

    private final String name;
    private final String url;
    private final BooleanSupplier wasReached;
    private volatile boolean stopped;

    /** The last error's date on Telegram's clock, which is only compared with itself. Null before the first check. */
    private @Nullable Long lastErrorDate;

    private @Nullable Long failingSince;

    /** As {@link #failingSince}, but 503s count too. */
    private @Nullable Long undeliveredSince;

    private long lastFailureSeen;
    private boolean offline;
    private volatile boolean catchingUp = true;

    /** When the first check was made, or the last one that found the webhook failing. */
    private @Nullable Long behindSince;

    /**
     * Creates one for the webhook at that URL.
     *
     * @param wasReached tells whether a request from Telegram has come since it was last asked
     */
    WebhookMonitor(String name, String url, BooleanSupplier wasReached) {
        this.name = name;
        this.url = url;
        this.wasReached = wasReached;
    }

    void runUntilStopped(BlockingCalls calls, Intake intake) {
        try {
            while (!stopped) {
                check(calls, intake);
                calls.client().sleep(INTERVAL);
            }
        } catch (InterruptedException stopping) {
            log.debug("Stopped watching the webhook of {}", name);
        }
    }

    /** Makes the loop end, even if a handler of a hook swallows the interrupt. */
    void stop() {
        stopped = true;
    }

    /** Whether updates from before the start, or from a failure of the webhook, may still be waiting at Telegram. */
    boolean isCatchingUp() {
        return stopped || catchingUp;
    }

    private void check(BlockingCalls calls, Intake intake) throws InterruptedException {
        try {
            assess(
                    calls.result("getWebhookInfo", TelegramJson.parameters()),
                    calls.client().now(),
                    intake);
        } catch (TelegramException.Unauthorized revoked) {
            failing(revoked, calls.client().now(), intake);
        } catch (TelegramException | UncheckedIOException unknown) {
            log.debug("Could not check the webhook of {}: {}", name, unknown.getMessage());
            boolean cutOff =
                    unknown instanceof TelegramException.Unreachable || unknown instanceof TelegramException.TimedOut;
            noteBacklog(true, cutOff, calls.client().now());
        }
    }

    /** Judges one answer to {@code getWebhookInfo}, given at that time on the bus's clock. */
    void assess(JsonNode info, long now, Intake intake) {
        long errorDate = info.path("last_error_date").asLong();
        boolean newError = lastErrorDate != null && errorDate > lastErrorDate;
        lastErrorDate = errorDate;
        String error = info.path("last_error_message").asText();
        if (wasReached.getAsBoolean()) {
            working(intake);
        } else if (!url.equals(info.path("url").asText())) {
            failing(
                    new IllegalStateException(
                            "Another program has deleted or replaced the webhook; a restart sets it again"),
                    now,
                    intake);
        } else if (info.path("pending_update_count").asLong() == 0) {
            working(intake);
        } else if (newError) {
            if (error.contains(UNAVAILABLE)) {
                failingSince = null;
                undelivered(cannotDeliver(error), now, intake);
            } else {
                failing(cannotDeliver(error), now, intake);
            }
        } else if (now - lastFailureSeen > ERROR_LIFETIME.toNanos()) {
            working(intake);
        }
        // A busy bot with occasional errors must not catch up for ever, so an error does not extend the wait.
        noteBacklog(info.path("pending_update_count").asLong() > 0, newError && !catchingUp, now);
    }

    /** A busy bot always has updates waiting, so catching up also ends when Telegram has had the time to try each again. */
    private void noteBacklog(boolean waiting, boolean fellBehind, long now) {
        if (behindSince == null || offline || fellBehind) {
            behindSince = now;
        }
        catchingUp = waiting && (catchingUp || offline || fellBehind) && now - behindSince <= ERROR_LIFETIME.toNanos();
    }

    private static RuntimeException cannotDeliver(String error) {
        return new IllegalStateException("Telegram cannot deliver to the webhook: " + error);
    }

    private void failing(RuntimeException problem, long now, Intake intake) {
        if (failingSince == null) {
            failingSince = now;
        }
        undelivered(problem, now, intake);
    }

    private void undelivered(RuntimeException problem, long now, Intake intake) {
        lastFailureSeen = now;
        if (undeliveredSince == null) {
            undeliveredSince = now;
        }
        if ((failingSince != null && now - failingSince >= GRACE.toNanos())
                || now - undeliveredSince >= GRACE_FOR_UNAVAILABLE.toNanos()) {
            if (!offline) {
                offline = true;
                log.error("{} gets no updates. {}", name, problem.getMessage());
            }
            intake.offline(problem);
        }
    }

    private void working(Intake intake) {
        failingSince = null;
        undeliveredSince = null;
        if (offline) {
            offline = false;
            log.info("The webhook of {} no longer fails", name);
            intake.online();
        }
    }
}
