package dev.lifecycle.bot.internal.outbox;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.queue.QueueState;
import dev.lifecycle.queue.internal.QueueStatus;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when this process runs an account's stored messages. The process that holds the account's inbox always tries to, so
 * that one pacer sees all that is sent. Any other tries once it has stored something, and gives the lock up when the outbox
 * is empty. Thread-safe.
 */
final class OutboxRunner {

    private static final Logger log = LoggerFactory.getLogger(OutboxRunner.class);
    private static final Duration REVIEW_INTERVAL = Duration.ofSeconds(1);
    private static final Duration HAND_OVER_TIMEOUT = Duration.ofSeconds(30);

    private final Outbox outbox;
    private volatile @Nullable OutboxQueue queue;
    private volatile BooleanSupplier holdsInbox = () -> false;

    /** Whether it looks for the messages of other processes though it holds no inbox. */
    private volatile boolean adopts;

    /** Whether it may answer updates, and so must know what other processes have stored. */
    private volatile boolean replies;

    @GuardedBy("this")
    private boolean reviewing;

    @GuardedBy("this")
    private boolean usedSinceReview;

    @GuardedBy("this")
    private boolean stopping;

    @GuardedBy("this")
    private CompletableFuture<?> handOver = CompletableFuture.completedFuture(null);

    OutboxRunner(Outbox outbox) {
        this.outbox = outbox;
    }

    /**
     * Begins to send what earlier processes have left.
     *
     * @param inbox tells whether this process holds the account's inbox; null for a bot that only sends
     */
    synchronized void start(@Nullable BooleanSupplier inbox) {
        holdsInbox = inbox == null ? () -> false : inbox;
        adopts = inbox == null;
        replies = inbox != null;
        if (holdsInbox.getAsBoolean()) {
            run();
        }
        scheduleReview();
    }

    /** Runs the queue, unless it runs already or is being stopped. */
    synchronized void run() {
        usedSinceReview = true;
        if (queue == null && !stopping) {
            var started = new OutboxQueue(outbox);
            started.start();
            queue = started;
            scheduleReview();
        }
    }

    /** As {@link OutboxQueue#tenure}. */
    long tenure() {
        OutboxQueue running = queue;
        return running == null ? 0 : running.tenure();
    }

    QueueStatus status() {
        OutboxQueue running = queue;
        return running == null ? new QueueStatus(QueueState.CLOSED, 0, 0, Duration.ZERO) : running.status();
    }

    /** As {@link OutboxQueue#stop}. Unless it is for good, a later message runs the queue again. */
    boolean stop(Deadline deadline, boolean forGood) {
        OutboxQueue running;
        CompletableFuture<?> earlier;
        synchronized (this) {
            stopping = true;
            adopts = false;
            replies = false;
            holdsInbox = () -> false;
            running = queue;
            earlier = handOver;
        }
        boolean ended = (running == null || running.stop(deadline)) && deadline.await(earlier);
        synchronized (this) {
            queue = null;
            stopping = forGood;
        }
        return ended;
    }

    @GuardedBy("this")
    private void scheduleReview() {
        if (!reviewing) {
            reviewing = true;
            OutboxParts parts = outbox.parts;
            parts.threads()
                    .timer()
                    .schedule(
                            () -> parts.callbacks().execute(this::review),
                            REVIEW_INTERVAL.toMillis(),
                            TimeUnit.MILLISECONDS);
        }
    }

    private void review() {
        try {
            if (replies && outbox.parts.breaker().failure() == null) {
                outbox.backlogs.beginReading();
            }
            OutboxQueue running = queue;
            if (holdsInbox.getAsBoolean() || (running == null && adopts && (hasMessages() || hasDueEntries()))) {
                run();
            } else if (running != null && running.tenure() != 0 && !takeUse() && !hasMessages()) {
                handOver(running);
            }
        } catch (RuntimeException unreachable) {
            log.debug("Could not look into the outbox of {}: {}", outbox.adapter.name(), unreachable.toString());
        } finally {
            synchronized (this) {
                reviewing = false;
                scheduleReview();
            }
        }
    }

    private synchronized boolean takeUse() {
        boolean used = usedSinceReview;
        usedSinceReview = false;
        return used;
    }

    private synchronized void handOver(OutboxQueue idle) {
        if (!usedSinceReview && !stopping && idle.equals(queue)) {
            queue = null;
            handOver = outbox.parts.threads().spawn("stop", () -> idle.stop(Deadline.in(HAND_OVER_TIMEOUT)));
        }
    }

    private boolean hasMessages() {
        Set<String> chats =
                outbox.parts.storage().queues().busyLanes(outbox.store().queue(), 1);
        return chats == null || !chats.isEmpty();
    }

    /** Those that were staged for later, such as a deletion, keep no chat busy. */
    private boolean hasDueEntries() {
        OutboxParts parts = outbox.parts;
        return parts.storage()
                        .queues()
                        .backlog(outbox.store().queue(), parts.clock().instant())
                        .due()
                > 0;
    }
}
