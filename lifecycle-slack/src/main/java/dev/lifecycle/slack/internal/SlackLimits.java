package dev.lifecycle.slack.internal;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.slack.api.methods.Methods;
import dev.lifecycle.time.LifecycleClock;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.TimeMeter;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The pace of each method, or of each channel's new messages, and the waits that 429s have asked for. Thread-safe. */
final class SlackLimits implements TimeMeter {

    /** The key of all drafts together. They get a part of the edits' allowance, so that final edits find room. */
    static final String DRAFTS = "drafts";

    private static final int SWEEP_AT_LEAST = 1024;

    private record Rate(int burst, int perMinute) {}

    private static final Rate CHANNEL = new Rate(5, 60);
    private static final Rate TIER_3 = new Rate(10, 50);
    private static final Rate TIER_4 = new Rate(20, 100);
    private static final Map<String, Rate> RATES = Map.of(
            DRAFTS,
            new Rate(4, 30),
            Methods.CHAT_UPDATE,
            TIER_3,
            Methods.CHAT_DELETE,
            TIER_3,
            Methods.FILES_DELETE,
            TIER_3,
            Methods.CHAT_POST_EPHEMERAL,
            TIER_4,
            Methods.FILES_INFO,
            TIER_4,
            Methods.FILES_GET_UPLOAD_URL_EXTERNAL,
            TIER_4,
            Methods.FILES_COMPLETE_UPLOAD_EXTERNAL,
            TIER_4,
            Methods.USERS_INFO,
            TIER_4);

    private final LifecycleClock clock;
    private final boolean paced;

    @GuardedBy("this")
    private final Map<String, Bucket> buckets = new HashMap<>();

    @GuardedBy("this")
    private final Map<String, Long> heldUntil = new HashMap<>();

    @GuardedBy("this")
    private int sweepAt = SWEEP_AT_LEAST;

    SlackLimits(LifecycleClock clock, boolean paced) {
        this.clock = clock;
        this.paced = paced;
    }

    static String keyOf(String method, Map<String, String> arguments) {
        return method.equals(Methods.CHAT_POST_MESSAGE) ? method + " " + arguments.get("channel") : method;
    }

    /** Takes a turn and gives zero, or else gives the time until there may be one. */
    synchronized Duration takeTurn(String key) {
        if (buckets.size() + heldUntil.size() >= sweepAt) {
            sweep();
        }
        long now = clock.nanos();
        long held = heldUntil.getOrDefault(key, now) - now;
        Rate rate = rateOf(key);
        if (held > 0 || rate == null || !paced) {
            return Duration.ofNanos(Math.max(0, held));
        }
        Bucket bucket = buckets.computeIfAbsent(
                key,
                any -> Bucket.builder()
                        .withCustomTimePrecision(this)
                        .addLimit(limit ->
                                limit.capacity(rate.burst()).refillGreedy(rate.perMinute(), Duration.ofMinutes(1)))
                        .build());
        var turn = bucket.tryConsumeAndReturnRemaining(1);
        return turn.isConsumed() ? Duration.ZERO : Duration.ofNanos(Math.max(1, turn.getNanosToWaitForRefill()));
    }

    synchronized void hold(String key, Duration wait) {
        heldUntil.merge(key, clock.nanos() + wait.toNanos(), (old, given) -> given - old > 0 ? given : old);
    }

    @GuardedBy("this")
    private void sweep() {
        long now = clock.nanos();
        heldUntil.values().removeIf(until -> until - now <= 0);
        buckets.entrySet()
                .removeIf(entry -> entry.getValue().getAvailableTokens()
                        == requireNonNull(rateOf(entry.getKey())).burst());
        sweepAt = Math.max(SWEEP_AT_LEAST, 2 * (buckets.size() + heldUntil.size()));
    }

    private static @Nullable Rate rateOf(String key) {
        return key.startsWith(Methods.CHAT_POST_MESSAGE) ? CHANNEL : RATES.get(key);
    }

    @Override
    public long currentTimeNanos() {
        return clock.nanos();
    }

    @Override
    public boolean isWallClockBased() {
        return false;
    }
}
