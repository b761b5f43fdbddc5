package dev.lifecycle.bot.internal.run;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import dev.lifecycle.bot.message.Sender;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.TimeMeter;
import io.github.bucket4j.local.SynchronizationStrategy;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The middleware that {@link Middleware#rateLimit} describes: a token bucket for each user. Thread-safe. */
public final class UserRateLimit implements Middleware {

    /** Begins the key of each stored count. Of two counts under one key, the one that expires later is the higher. */
    public static final String KEY_PREFIX = "limit ";

    /** Past this, the user who has been quiet for longest is forgotten, and so has a whole allowance again. */
    static final int MOST_USERS = 100_000;

    private static final Duration LONGEST_PERIOD = Duration.ofDays(366);

    /** The counts of a period up to this are not worth a write: it is over about as soon as a deploy is. */
    private static final Duration LONGEST_UNSTORED_PERIOD = Duration.ofMinutes(1);

    /** A bucket whose time is that of the latest update that it has counted. */
    private final class Allowance implements TimeMeter {
        Bucket bucket;
        long countedAt;
        long seenAt;
        long quietUntil;

        /** The latest update or album. It can come by several times, and counts once. */
        String last = "";

        boolean lastAllowed;

        Allowance(long sentAt) {
            this.countedAt = sentAt;
            this.quietUntil = sentAt;
            this.bucket = bucketWith(updates);
        }

        private Bucket bucketWith(int tokens) {
            return Bucket.builder()
                    .addLimit(limit -> limit.capacity(updates)
                            .refillGreedy(updates, period)
                            .initialTokens(tokens))
                    .withCustomTimePrecision(this)
                    .withSynchronizationStrategy(SynchronizationStrategy.NONE)
                    .build();
        }

        /** When the bucket will be full again, which is all that there is to store of it; 0 if it is full. */
        long fullAt() {
            long wait = bucket.estimateAbilityToConsume(updates).getNanosToWaitForRefill();
            return wait == 0 ? 0 : countedAt + wait;
        }

        /** Takes over what another process has counted, if that is more. */
        void catchUp(long storedFullAt) {
            if (storedFullAt > Math.max(countedAt, fullAt())) {
                long latest = countedAt;
                // A bucket that is full at that time was empty one period earlier.
                countedAt = storedFullAt - period.toNanos();
                bucket = bucketWith(0);
                countedAt = Math.max(countedAt, latest);
            }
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

    /** What its counts are stored under. Null while they are only in memory. */
    private volatile @Nullable String storedAs;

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

    /** Has the bot's limits store their counts, each under a name that the next start gives it again. */
    static void nameAll(List<Middleware> ofBot, List<PluginSlot> slots) {
        Map<String, Integer> taken = new HashMap<>();
        name(ofBot, "bot", taken);
        for (PluginSlot slot : slots) {
            String place = "plugin " + slot.name();
            name(slot.plugin.middleware(), place, taken);
            slot.plugin
                    .handlers()
                    .forEach(handler -> name(handler.trigger().middleware(), place + " " + handler.trigger(), taken));
            for (Scene.Definition scene : slot.plugin.scenes()) {
                Stream.concat(scene.steps().stream(), scene.everyStep().stream())
                        .forEach(step -> name(
                                step.trigger().middleware(), "scene " + scene.name() + " " + step.trigger(), taken));
            }
        }
    }

    private static void name(List<Middleware> middleware, String place, Map<String, Integer> taken) {
        for (Middleware each : middleware) {
            if (NamedMiddleware.unwrap(each) instanceof UserRateLimit limit
                    && limit.storedAs == null
                    && limit.period.compareTo(LONGEST_UNSTORED_PERIOD) > 0) {
                String name = KEY_PREFIX + limit.updates + " in " + limit.period + " on " + place;
                limit.storedAs = name + " " + taken.merge(name, 1, Integer::sum);
            }
        }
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
        Refusal refusal =
                sender == null || !update.isRepeatable() || context.mayBeRepeat() ? null : count(context, sender);
        if (refusal == null) {
            next.proceed();
        } else if (context.replies.isForPress() || (refusal.isFirst() && context.isTalkingToBot())) {
            long seconds = Math.max(1, refusal.delay().plusMillis(999).toSeconds());
            context.replies.tell(context.translate("lifecycle.limited", seconds, (seconds + 59) / 60), false);
        }
    }

    /** What the storage has of a user is read first, since another process may have counted more. */
    private @Nullable Refusal count(DefaultUpdateContext context, Sender sender) {
        IncomingUpdate update = context.update();
        String name = storedAs;
        String key = name == null ? null : name + " user " + sender.id();
        String stored = key == null ? null : context.noteUnder(key);
        String userId = context.platform() + ":" + sender.id();
        Refusal refusal = take(
                userId,
                update.chat() == null ? "" : context.chat().id(),
                Objects.requireNonNullElse(update.albumId(), context.key()),
                context.sentAtMillis(),
                context.clock().millis(),
                stored == null ? 0 : Long.parseLong(stored));
        if (key != null && refusal == null) {
            store(context, key, userId);
        }
        return refusal;
    }

    /** Under the lock, so that a lower count cannot replace a higher one that another chat's update has just noted. */
    private synchronized void store(DefaultUpdateContext context, String key, String userId) {
        Allowance user = users.get(userId);
        long fullAt = user == null ? 0 : user.fullAt();
        context.keepNote(key, Long.toString(fullAt), Instant.EPOCH.plusNanos(fullAt));
    }

    /** Counts the update or album, and gives null if it may go on. */
    synchronized @Nullable Refusal take(
            String userId, String chatId, String update, long sentMillis, long nowMillis, long storedFullAtNanos) {
        long sentAt = TimeUnit.MILLISECONDS.toNanos(sentMillis);
        long now = TimeUnit.MILLISECONDS.toNanos(nowMillis);
        forgetIdleUsers(now);
        Allowance user = allowance(userId, sentAt, now);
        user.catchUp(storedFullAtNanos);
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
