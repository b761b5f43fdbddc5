package dev.lifecycle.telegram.internal.client;

import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.EstimationProbe;
import io.github.bucket4j.TimeMeter;
import io.github.bucket4j.TokensInheritanceStrategy;
import java.time.Duration;

/**
 * The pace of all of a bot's messages together. Telegram's 30 a second concerns bulk sending, so replies may come in a burst
 * above it. Bulk messages then wait until the average is back at that rate. Confined to the I/O thread.
 */
final class OverallPace {

    private static final int MESSAGES_PER_SECOND = 30;
    private static final int BURST_OF_REPLIES = 300;

    /** Every message counts against this, and only bulk ones wait for it. One process sends those, so it is not shared. */
    private final Bucket all;

    private final Bucket repliesAndDirect;
    private final Bucket direct;

    OverallPace(TimeMeter clock) {
        this.all = bucket(clock, MESSAGES_PER_SECOND);
        this.repliesAndDirect = bucket(clock, BURST_OF_REPLIES);
        this.direct = bucket(clock, MESSAGES_PER_SECOND);
    }

    /** Keeps replies and direct calls to an equal part of the pace, as one of that many processes. */
    void shareAmong(int processes) {
        share(repliesAndDirect, BURST_OF_REPLIES, processes);
        share(direct, MESSAGES_PER_SECOND, processes);
    }

    /** Takes a turn and returns 0, or returns the nanoseconds until there is one. */
    long takeTurn(CallPolicy.Kind kind) {
        long wait = switch (kind) {
            case BULK -> waitFor(all);
            case REPLY -> waitFor(repliesAndDirect);
            case DIRECT -> Math.max(waitFor(repliesAndDirect), waitFor(direct));
        };
        if (wait == 0) {
            all.consumeIgnoringRateLimits(1);
            if (kind != CallPolicy.Kind.BULK) {
                repliesAndDirect.consumeIgnoringRateLimits(1);
            }
            if (kind == CallPolicy.Kind.DIRECT) {
                direct.consumeIgnoringRateLimits(1);
            }
        }
        return wait;
    }

    private static long waitFor(Bucket bucket) {
        EstimationProbe turn = bucket.estimateAbilityToConsume(1);
        return turn.canBeConsumed() ? 0 : Math.max(1, turn.getNanosToWaitForRefill());
    }

    private static Bucket bucket(TimeMeter clock, int burst) {
        return Bucket.builder()
                .withCustomTimePrecision(clock)
                .addLimit(limit(burst, 1))
                .build();
    }

    private static void share(Bucket bucket, int burst, int processes) {
        bucket.replaceConfiguration(
                BucketConfiguration.builder().addLimit(limit(burst, processes)).build(),
                TokensInheritanceStrategy.AS_IS);
    }

    private static Bandwidth limit(int burst, int processes) {
        return Bandwidth.builder()
                .capacity(Math.max(1, burst / processes))
                .refillGreedy(MESSAGES_PER_SECOND, Duration.ofSeconds(processes))
                .build();
    }
}
