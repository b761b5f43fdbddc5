package dev.lifecycle.bot.internal.run;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Sender;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.TimeMeter;
import io.github.bucket4j.local.SynchronizationStrategy;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The middleware that {@link Middleware#rateLimit} describes: a token bucket for each user. Thread-safe. */
public final class UserRateLimit implements Middleware {

    /** Past this, the user who has been quiet for longest is forgotten, and so has a whole allowance again. */
    static final int MOST_USERS = 100_000;

    private static final Duration LONGEST_PERIOD = Duration.ofDays(366);

    /** A bucket whose time is that of the latest update that it has counted. */
    private final class Allowance implements TimeMeter {
        final Bucket bucket;
        long countedAt;
        long seenAt;
        long quietUntil;

        /** The latest update or album. It can come by several times, and counts once. */
        String last = "";

        boolean lastAllowed;

        Allowance(long sentAt) {
            this.countedAt = sentAt;
            this.quietUntil = sentAt;
            this.bucket = Bucket.builder()
                    .addLimit(limit -> limit.capacity(updates).refillGreedy(updates, period))
                    .withCustomTimePrecision(this)
                    .withSynchronizationStrategy(SynchronizationStrategy.NONE)
                    .build();
        }

        @Override
        public long currentTimeNanos() {
            return countedAt;
        }

        @Override
        public boolean isWallClockBased() {
            return true;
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
    private final Map<String, Allowance> users = new LinkedHashMap<>(16, 0.75f, true);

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
                        update.chat() == null ? "" : context.chat().id(),
                        Objects.requireNonNullElse(update.albumId(), context.key()),
                        context.sentAtMillis(),
                        context.clock().millis());
        if (refusal == null) {
            next.proceed();
        } else if (context.replies.isForPress() || (refusal.isFirst() && context.isTalkingToBot())) {
            context.replies.tell(
                    context.translate(
                            "lifecycle.limited",
                            Math.max(1, refusal.delay().plusMillis(999).toSeconds())),
                    false);
        }
    }

    /** Counts the update or album, and gives null if it may go on. */
    synchronized @Nullable Refusal take(String userId, String chatId, String update, long sentMillis, long nowMillis) {
        long sentAt = TimeUnit.MILLISECONDS.toNanos(sentMillis);
        long now = TimeUnit.MILLISECONDS.toNanos(nowMillis);
        forgetIdleUsers(now);
        Allowance user = allowance(userId, sentAt, now);
        if (user.countedAt - sentAt >= period.toNanos()) {
            // Chats work off a backlog side by side, and another of this user's is far ahead of this one.
            user = allowance(userId + " in " + chatId, sentAt, now);
        }
        user.countedAt = Math.max(user.countedAt, sentAt);
        if (!update.equals(user.last)) {
            user.last = update;
            user.lastAllowed = user.bucket.tryConsume(1);
        }
        if (user.lastAllowed) {
            return null;
        }
        boolean isFirst = user.countedAt >= user.quietUntil;
        if (isFirst) {
            user.quietUntil = user.countedAt + period.toNanos();
        }
        long refilledAt =
                user.countedAt + user.bucket.estimateAbilityToConsume(1).getNanosToWaitForRefill();
        return new Refusal(Duration.ofNanos(refilledAt - now), isFirst);
    }

    @GuardedBy("this")
    private Allowance allowance(String key, long sentAt, long now) {
        Allowance allowance = users.computeIfAbsent(key, unknown -> new Allowance(sentAt));
        allowance.seenAt = now;
        return allowance;
    }

    /** After a whole period a bucket is full, so forgetting it changes nothing. */
    @GuardedBy("this")
    private void forgetIdleUsers(long now) {
        Iterator<Allowance> oldest = users.values().iterator();
        while (oldest.hasNext() && (now - oldest.next().seenAt >= period.toNanos() || users.size() > MOST_USERS)) {
            oldest.remove();
        }
    }

    synchronized int rememberedUsers() {
        return users.size();
    }
}
