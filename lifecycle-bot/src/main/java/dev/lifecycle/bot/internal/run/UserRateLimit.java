package dev.lifecycle.bot.internal.run;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.internal.ClockMeter;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.time.LifecycleClock;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.local.SynchronizationStrategy;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The middleware that {@link Middleware#rateLimit} describes: a token bucket for each user. Thread-safe. */
public final class UserRateLimit implements Middleware {

    /** Past this, the user who has been quiet for longest is forgotten, and so has a whole allowance again. */
    static final int MOST_USERS = 100_000;

    private static final Duration LONGEST_PERIOD = Duration.ofDays(366);

    private static final class User {
        final Bucket bucket;
        long seenAt;
        long quietUntil;

        /** The latest update or album. It can come by several times, and counts once. */
        String last = "";

        boolean lastAllowed;

        User(Bucket bucket, long now) {
            this.bucket = bucket;
            this.quietUntil = now;
        }
    }

    /**
     * A refusal.
     *
     * @param isFirst whether the user has yet to be told
     */
    record Refusal(Duration delay, boolean isFirst) {}

    private final int updates;
    private final Duration period;

    /** The one who was seen longest ago comes first. */
    @GuardedBy("this")
    private final Map<String, User> users = new LinkedHashMap<>(16, 0.75f, true);

    public UserRateLimit(int updates, Duration period) {
        if (updates < 1 || period.compareTo(LONGEST_PERIOD) > 0 || period.toNanos() < updates) {
            throw new SetupException(
                    "A rate limit of %d updates in %s cannot be kept.".formatted(updates, period),
                    "Allow at least one update, in a positive time of up to a year.");
        }
        this.updates = updates;
        this.period = period;
    }

    @Override
    public String name() {
        return "rateLimit";
    }

    @Override
    public void handle(UpdateContext given, Next next) throws Exception {
        if (!(given instanceof DefaultUpdateContext context)) {
            throw new IllegalArgumentException("A rate limit works only with the context that a bot gives");
        }
        IncomingUpdate update = context.update();
        Sender sender = update.sender();
        // A repeat may have been let through already, and must not be lost halfway.
        Refusal refusal = sender == null || !update.isRepeatable() || context.mayBeRepeat()
                ? null
                : take(
                        context.platform() + ":" + sender.id(),
                        Objects.requireNonNullElse(update.albumId(), context.key()),
                        context.clock());
        if (refusal == null) {
            next.proceed();
        } else if (context.replies.isForPress() || (refusal.isFirst() && context.isTalkingToBot())) {
            context.replies.tell(
                    context.translate(
                            "lifecycle.limited", refusal.delay().plusMillis(999).toSeconds()),
                    false);
        }
    }

    /** Counts the update or album, and gives null if it may go on. */
    synchronized @Nullable Refusal take(String userId, String update, LifecycleClock clock) {
        long now = clock.nanos();
        forgetIdleUsers(now);
        User user = users.computeIfAbsent(userId, id -> new User(newBucket(clock), now));
        user.seenAt = now;
        if (!update.equals(user.last)) {
            user.last = update;
            user.lastAllowed = user.bucket.tryConsume(1);
        }
        if (user.lastAllowed) {
            return null;
        }
        boolean isFirst = now - user.quietUntil >= 0;
        if (isFirst) {
            user.quietUntil = now + period.toNanos();
        }
        return new Refusal(
                Duration.ofNanos(user.bucket.estimateAbilityToConsume(1).getNanosToWaitForRefill()), isFirst);
    }

    /** After a whole period a bucket is full, so forgetting it changes nothing. */
    @GuardedBy("this")
    private void forgetIdleUsers(long now) {
        Iterator<User> oldest = users.values().iterator();
        while (oldest.hasNext() && (now - oldest.next().seenAt >= period.toNanos() || users.size() > MOST_USERS)) {
            oldest.remove();
        }
    }

    private Bucket newBucket(LifecycleClock clock) {
        return Bucket.builder()
                .addLimit(limit -> limit.capacity(updates).refillGreedy(updates, period))
                .withCustomTimePrecision(new ClockMeter(clock))
                .withSynchronizationStrategy(SynchronizationStrategy.NONE)
                .build();
    }

    synchronized int rememberedUsers() {
        return users.size();
    }
}
