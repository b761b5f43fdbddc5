package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.queue.internal.Job;
import dev.lifecycle.queue.internal.JobState;
import dev.lifecycle.queue.spi.FinishEffect;
import dev.lifecycle.queue.spi.StagingChange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The changes that an inbox's handlers have made to sessions and that the storage does not have yet. A change counts from
 * the end of its handler, though it is committed only with the update's finish. Urgent updates run beside their chat and
 * may finish out of turn, so this also sees to it that an earlier update never undoes a later one's change. Thread-safe.
 */
final class UncommittedSessions {

    /** One update's part in this. */
    static final class Share {
        private final Map<String, Change> changes = new LinkedHashMap<>(2);
        private final Set<String> overriddenKeys = new HashSet<>(0);
        private boolean overridden;
    }

    private static final class Change {
        final SessionChange value;
        final @Nullable StagingChange timer;
        boolean inTransaction;

        /** The change that has replaced this one. */
        @Nullable
        Change next;

        Change(SessionChange value, @Nullable StagingChange timer) {
            this.value = value;
            this.timer = timer;
        }

        boolean isReplacedInStorage() {
            for (Change later = next; later != null; later = later.next) {
                if (later.inTransaction) {
                    return true;
                }
            }
            return false;
        }
    }

    /** Changed only under this object's lock. */
    private final Map<String, Change> latest = new ConcurrentHashMap<>();

    @Nullable
    SessionChange latest(String key) {
        Change change = latest.get(key);
        return change == null ? null : change.value;
    }

    /** Drops whatever changes the update makes from now on. */
    synchronized void override(Delivery earlier) {
        shareOf(earlier).overridden = true;
    }

    /** As {@link Delivery#changeSessions}. */
    synchronized List<SessionChange> change(
            Delivery author, List<SessionChange> wanted, Map<String, StagingChange> timers, boolean commitWithFinish) {
        Share share = shareOf(author);
        List<SessionChange> counting = wanted.stream()
                .filter(change -> !share.overridden && !share.overriddenKeys.contains(change.key()))
                .toList();
        if (author.isUrgent()) {
            // Those that run now have read the sessions as they were.
            for (Job job : author.inbox.queue.startedJobs()) {
                if (job instanceof Delivery other && other.precedes(author)) {
                    counting.forEach(change -> shareOf(other).overriddenKeys.add(change.key()));
                }
            }
        }
        if (commitWithFinish && author.state() != JobState.FINISHED) {
            counting.forEach(change -> publish(new Change(change, timers.get(change.key())), share));
        }
        return counting;
    }

    /** The update's changes, less those whose replacement has gone into a transaction before them. */
    synchronized List<FinishEffect> toCommit(Delivery finished) {
        List<FinishEffect> effects = new ArrayList<>(2);
        for (Change change : shareOf(finished).changes.values()) {
            change.inTransaction = true;
            if (!change.isReplacedInStorage()) {
                effects.add(change.value);
                if (change.timer != null) {
                    effects.add(change.timer);
                }
            }
        }
        return effects;
    }

    /** The update's changes may never be stored now, so those that they have replaced count again. */
    synchronized void rolledBack(Delivery finished) {
        shareOf(finished).changes.values().forEach(change -> change.inTransaction = false);
    }

    synchronized void committed(Delivery finished) {
        shareOf(finished).changes.forEach(latest::remove);
    }

    private void publish(Change change, Share share) {
        share.changes.put(change.value.key(), change);
        Change replaced = latest.put(change.value.key(), change);
        if (replaced != null) {
            replaced.next = change;
        }
    }

    private static Share shareOf(Delivery delivery) {
        Share share = delivery.sessionShare;
        if (share == null) {
            share = new Share();
            delivery.sessionShare = share;
        }
        return share;
    }
}
