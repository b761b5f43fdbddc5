package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.internal.Backoff;
import dev.lifecycle.telegram.client.TelegramException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Decides, from one call's failures so far, whether and when it is tried again. Confined to the I/O thread. */
final class RetryRules {

    /** How often a message is sent whose earlier attempts may have been posted. */
    static final int MOST_UNCONFIRMED_SENDS = 5;

    private final CallPolicy policy;
    private final boolean createsMessage;
    private int misses;
    private int unconfirmedSends;

    RetryRules(CallPolicy policy, boolean createsMessage) {
        this.policy = policy;
        this.createsMessage = createsMessage;
    }

    /** Whether the failure shows that Telegram cannot be used, rather than that it refuses this call. */
    static boolean isMiss(TelegramException failure) {
        return failure instanceof TelegramException.Unreachable
                || failure instanceof TelegramException.Unauthorized
                || failure instanceof TelegramException.TimedOut;
    }

    /** Counts a failed attempt, and gives the wait before the next one, or null if there should be none. */
    @Nullable
    Duration waitAfter(TelegramException failure, HttpAttempt.Fate fate) {
        misses += isMiss(failure) ? 1 : 0;
        boolean unconfirmed = createsMessage && fate != HttpAttempt.Fate.NOT_TAKEN;
        unconfirmedSends += unconfirmed ? 1 : 0;
        if (!policy.retries() || hasSentTooOften()) {
            return null;
        }
        if (failure instanceof TelegramException.RateLimited limited) {
            return limited.retryAfter();
        }
        boolean canPass = failure instanceof TelegramException.Unreachable
                || (failure instanceof TelegramException.Unauthorized && policy.patience() == null);
        if (!canPass) {
            return null;
        }
        if (fate == HttpAttempt.Fate.CONNECTION_LOST && misses == 1) {
            // Most likely the server had closed an idle connection.
            return Duration.ZERO;
        }
        // The few sends that a message has are spread over about 40 s, to outlast a short disturbance.
        return Backoff.NETWORK.after(unconfirmed ? Math.max(misses, 2 * unconfirmedSends - 1) : misses);
    }

    int misses() {
        return misses;
    }

    boolean hasSentTooOften() {
        return unconfirmedSends >= MOST_UNCONFIRMED_SENDS;
    }

    /** Whether Telegram must first be seen to answer, so that an outage does not use up the message's sends. */
    boolean needsProbe() {
        return unconfirmedSends >= 2;
    }
}
