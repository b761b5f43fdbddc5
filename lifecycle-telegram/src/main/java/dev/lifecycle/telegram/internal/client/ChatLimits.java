package dev.lifecycle.telegram.internal.client;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.TimeMeter;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the client knows about chats: their pace, a 429's wait and where they moved. Confined to the I/O thread. */
final class ChatLimits {

    private static final int BURST = 5;
    private static final Duration PRIVATE_PACE = Duration.ofSeconds(1);
    private static final Duration GROUP_PACE = Duration.ofSeconds(3);
    private static final int MIGRATIONS_KEPT = 10_000;

    private final TimeMeter clock;
    private final Cache<Object, Bucket> buckets;
    private final Map<Object, Long> heldUntil = new HashMap<>();
    private final Cache<Object, Long> migrations = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MIGRATIONS_KEPT)
            .build();

    ChatLimits(TimeMeter clock) {
        this.clock = clock;
        // A bucket is dropped only when it must be full again, counting the turn that is about to be taken.
        this.buckets = Caffeine.newBuilder()
                .executor(Runnable::run)
                .ticker(clock::currentTimeNanos)
                .expireAfter(Expiry.<Object, Bucket>accessing(
                        (chat, bucket) -> GROUP_PACE.multipliedBy(BURST + 1 - bucket.getAvailableTokens())))
                .build();
    }

    /** Books the chat's next turn to send a message, and returns the nanoseconds until then. */
    long takeTurn(Object chat) {
        return buckets.get(chat, this::newBucket).consumeIgnoringRateLimits(1);
    }

    /** Gives back a turn that will not be used. */
    void returnTurn(Object chat) {
        Bucket bucket = buckets.getIfPresent(chat);
        if (bucket != null) {
            bucket.addTokens(1);
        }
    }

    void hold(Object chat, Duration wait) {
        if (wait.toNanos() > heldFor(chat)) {
            heldUntil.put(chat, clock.currentTimeNanos() + wait.toNanos());
        }
    }

    /** The nanoseconds left of the chat's 429, or 0. */
    long heldFor(@Nullable Object chat) {
        Long until = heldUntil.get(chat);
        return until == null ? 0 : Math.max(0, until - clock.currentTimeNanos());
    }

    void moved(Object chat, long newChatId) {
        migrations.put(chat, newChatId);
    }

    @Nullable
    Long newIdOf(@Nullable Object chat) {
        return chat instanceof Long id && id < 0 ? migrations.getIfPresent(chat) : null;
    }

    /** Forgets idle chats, and returns how many paces and waits are still kept. */
    long sweep() {
        long now = clock.currentTimeNanos();
        heldUntil.values().removeIf(until -> until - now <= 0);
        buckets.cleanUp();
        return heldUntil.size() + buckets.estimatedSize();
    }

    private Bucket newBucket(Object chat) {
        Duration pace = chat instanceof Long id && id > 0 ? PRIVATE_PACE : GROUP_PACE;
        return Bucket.builder()
                .withCustomTimePrecision(clock)
                .addLimit(limit -> limit.capacity(BURST).refillGreedy(1, pace))
                .build();
    }
}
