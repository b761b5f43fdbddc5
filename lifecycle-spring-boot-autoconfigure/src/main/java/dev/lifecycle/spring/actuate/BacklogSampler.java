package dev.lifecycle.spring.actuate;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.internal.Threads;
import dev.lifecycle.queue.internal.ManagedQueue;
import dev.lifecycle.queue.spi.QueueBacklog;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Reads a queue's backlog for meters and health, which must neither hang with the storage nor load it. One query runs
 * at a time, and its result serves for a moment. Thread-safe.
 */
final class BacklogSampler {

    private static final Duration FRESH_FOR = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofMillis(500);
    private static final Executor OWN_THREAD =
            query -> Threads.named("backlog").newThread(query).start();

    private record Sample(CompletableFuture<QueueBacklog> backlog, Deadline answerDue, Deadline stale) {}

    private final ManagedQueue queue;

    @GuardedBy("this")
    private Optional<Sample> last = Optional.empty();

    private BacklogSampler(ManagedQueue queue) {
        this.queue = queue;
    }

    /** One for the outbox of the bot's adapter, unless that is disabled. */
    static Optional<BacklogSampler> ofOutbox(Object bot, String adapter) {
        return bot instanceof ManagedQueue.Source source
                ? source.managedQueues().stream()
                        .filter(queue -> queue.name().equals("outbox:" + adapter))
                        .findFirst()
                        .map(BacklogSampler::new)
                : Optional.empty();
    }

    /** The backlog, or nothing if the storage is unreachable or slow. */
    Optional<QueueBacklog> read() {
        Sample sample = current();
        return sample.answerDue().await(sample.backlog()) && !sample.backlog().isCompletedExceptionally()
                ? Optional.of(sample.backlog().join())
                : Optional.empty();
    }

    private synchronized Sample current() {
        Sample sample = last.filter(
                        known -> !known.backlog().isDone() || !known.stale().hasPassed())
                .orElseGet(() -> new Sample(
                        CompletableFuture.supplyAsync(queue::backlog, OWN_THREAD),
                        Deadline.in(PATIENCE),
                        Deadline.in(FRESH_FOR)));
        last = Optional.of(sample);
        return sample;
    }
}
