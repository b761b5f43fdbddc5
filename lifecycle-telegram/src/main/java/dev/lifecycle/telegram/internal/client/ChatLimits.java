package dev.lifecycle.telegram.internal.client;

import io.github.bucket4j.Bucket;
import io.github.bucket4j.TimeMeter;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Each chat's flood limits: its pace, and the wait that a 429 has asked for. A limit's key is the chat, or its {@link
 * Typing}. Confined to the I/O thread.
 */
final class ChatLimits {

    /** The key of a chat's drafts and chat actions, which share a limit apart from that of its messages. */
    record Typing(Object chat) {}

    private record Pace(int burst, Duration interval) {}

    private static final Pace PRIVATE_CHAT = new Pace(5, Duration.ofSeconds(1));
    private static final Pace GROUP = new Pace(5, Duration.ofSeconds(3));

    /** At most 13 calls in 5 seconds and 38 in 30. Telegram allows 20 and 40. */
    private static final Pace TYPING = new Pace(8, Duration.ofSeconds(1));

    private final TimeMeter clock;
    private final Map<Object, Bucket> buckets = new HashMap<>();
    private final Map<Object, Long> heldUntil = new HashMap<>();

    ChatLimits(TimeMeter clock) {
        this.clock = clock;
    }

    /** Books the next turn, and returns the nanoseconds until then. */
    long takeTurn(Object key) {
        return buckets.computeIfAbsent(key, this::newBucket).consumeIgnoringRateLimits(1);
    }

    /** Gives back a turn that will not be used. */
    void returnTurn(Object key) {
        Bucket bucket = buckets.get(key);
        if (bucket != null) {
            bucket.addTokens(1);
        }
    }

    void hold(Object key, Duration wait) {
        if (wait.toNanos() > heldFor(key)) {
            heldUntil.put(key, clock.currentTimeNanos() + wait.toNanos());
        }
    }

    /** The nanoseconds left of a 429, or 0. The chat's own holds its typing too, but not the other way round. */
    long heldFor(@Nullable Object key) {
        Long until = heldUntil.get(key);
        long own = until == null ? 0 : Math.max(0, until - clock.currentTimeNanos());
        return key instanceof Typing typing ? Math.max(own, heldFor(typing.chat())) : own;
    }

    /** Forgets idle chats, and returns how many paces and waits are still kept. */
    long sweep() {
        long now = clock.currentTimeNanos();
        heldUntil.values().removeIf(until -> until - now <= 0);
        buckets.entrySet()
                .removeIf(entry -> entry.getValue().getAvailableTokens()
                        == paceOf(entry.getKey()).burst());
        return (long) heldUntil.size() + buckets.size();
    }

    private Bucket newBucket(Object key) {
        Pace pace = paceOf(key);
        return Bucket.builder()
                .withCustomTimePrecision(clock)
                .addLimit(limit -> limit.capacity(pace.burst()).refillGreedy(1, pace.interval()))
                .build();
    }

    private static Pace paceOf(Object key) {
        if (key instanceof Typing) {
            return TYPING;
        }
        return key instanceof Long id && id > 0 ? PRIVATE_CHAT : GROUP;
    }
}
