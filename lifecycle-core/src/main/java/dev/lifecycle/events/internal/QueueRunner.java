package dev.lifecycle.events.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.internal.Backoff;
import dev.lifecycle.queue.QueueState;
import dev.lifecycle.queue.internal.DurableQueue;
import dev.lifecycle.queue.internal.Job;
import dev.lifecycle.queue.internal.JobFactory;
import dev.lifecycle.queue.internal.QueueLimits;
import dev.lifecycle.queue.internal.QueueParts;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one queue of events or schedules in this process, whenever it gets the queue's lock. While entries wait for
 * something that this process lacks, it offers the lock to other replicas now and then. Thread-safe.
 */
final class QueueRunner {

    private static final Logger log = LoggerFactory.getLogger(QueueRunner.class);
    private static final QueueLimits LIMITS = new QueueLimits(4096, Long.MAX_VALUE, null, "its timeout");
    private static final Backoff BETWEEN_OFFERS = new Backoff(Duration.ofSeconds(2), Duration.ofMinutes(5));

    /** A process that stands by asks for the lock twice in this time. */
    private static final Duration OFFER = Duration.ofMillis(500);

    /** Beyond this many keys in back-off, further ones wait outside memory, so that it has room for others. */
    private static final int MOST_BACK_OFFS = 256;

    final String name;
    final WaitingEntries waiting = new WaitingEntries();

    /** The jobs that are the first of their lanes, until their ends are committed. */
    final Set<EventJob> leading = ConcurrentHashMap.newKeySet();

    private final AtomicInteger backOffs = new AtomicInteger();
    private final EventParts parts;
    private final BiFunction<QueueRunner, StoredEntry, Job> jobs;
    private volatile DurableQueue<Void> queue;

    @GuardedBy("this")
    private Runnable stopListening = () -> {};

    @GuardedBy("this")
    private boolean halted;

    @GuardedBy("this")
    private int offers;

    @GuardedBy("this")
    private long nextOfferNanos;

    QueueRunner(String name, EventParts parts, BiFunction<QueueRunner, StoredEntry, Job> jobs) {
        this.name = name;
        this.parts = parts;
        this.jobs = jobs;
        this.queue = newQueue();
        this.nextOfferNanos = parts.clock().nanos();
    }

    private DurableQueue<Void> newQueue() {
        return DurableQueue.fedByStaging(new QueueParts<Void>(
                "the queue " + name,
                "queue",
                name.equals(StoredScheduler.QUEUE)
                        ? parts.storage().queue(name)
                        : parts.storage().queueRunInPlace(name),
                true,
                parts.breaker(),
                parts.threads(),
                LIMITS,
                new JobFactory<>() {
                    @Override
                    public Job newJob(StoredEntry row, @Nullable Void item) {
                        return jobs.apply(QueueRunner.this, row);
                    }

                    @Override
                    public boolean keepsFailed() {
                        return true;
                    }
                }));
    }

    /** As {@link DurableQueue#start}. */
    synchronized CompletableFuture<Void> start() {
        stopListening = parts.writer().announceTo(name, queue);
        queue.flow();
        return queue.start();
    }

    /** As {@link DurableQueue#request}. */
    <R> CompletableFuture<R> request(Function<QueueStore, R> call) {
        return queue.request(call);
    }

    /** As {@link DurableQueue#rest}. */
    void rest(Job first, long untilMillis, CompletableFuture<Void> inMemory) {
        queue.rest(first, untilMillis, inMemory);
    }

    /** Completes at that time. Cancelling it ends the wait. */
    CompletableFuture<Void> backOffUntil(long millis) {
        backOffs.incrementAndGet();
        CompletableFuture<Void> due =
                parts.threads().after(Duration.ofMillis(millis - parts.clock().millis()));
        due.whenComplete((nothing, cancelled) -> backOffs.decrementAndGet());
        return due;
    }

    boolean isCrowdedByBackOffs() {
        return backOffs.get() >= MOST_BACK_OFFS;
    }

    /** Loads the queue anew if an operator has discarded entries that wait here. Any process may have done that. */
    void forgetDiscarded() {
        queue.reloadIfAnyIsGone(waiting.firstPositions());
    }

    /** Whether nothing here runs or could start now. It blocks for the queue's thread. */
    boolean isIdle() {
        return request(store -> store.stagedDue().normalMillis() > parts.clock().millis()
                        && leading.stream().allMatch(EventJob::isAtRest))
                .exceptionally(notHeld -> true)
                .join();
    }

    QueueState state() {
        return queue.status().state();
    }

    /** Offers the lock if that is due. It waits for a moment at which no handler runs, so that none holds the queue up. */
    synchronized void offerIfLacking() {
        long overdue = parts.clock().nanos() - nextOfferNanos;
        if (halted || overdue < 0 || waiting.size() == 0 || !queue.holdsLock()) {
            offers = overdue > BETWEEN_OFFERS.longest().toNanos() ? 0 : offers;
            return;
        }
        if (queue.startedJobs().stream().anyMatch(job -> job.state().isRunning())) {
            return;
        }
        log.warn(
                "Entries of {} wait for {}, which this process lacks. Another may take over.", name, waiting.missing());
        nextOfferNanos = parts.clock().nanos() + BETWEEN_OFFERS.after(++offers).toNanos();
        DurableQueue<Void> leaving = queue;
        stopListening.run();
        leaving.halt()
                .thenCompose(nothing -> leaving.close())
                .thenCompose(nothing -> parts.threads().after(OFFER))
                .thenRun(() -> replace(leaving));
    }

    private synchronized void replace(DurableQueue<Void> closed) {
        if (!halted && queue.equals(closed)) {
            queue = newQueue();
            start();
        }
    }

    /** As {@link DurableQueue#halt}, and for good. */
    synchronized CompletableFuture<Void> halt() {
        halted = true;
        stopListening.run();
        return queue.halt();
    }

    /** Interrupts what still runs, and gives up the lock. Call it after {@link #halt}. */
    CompletableFuture<Void> close() {
        queue.abandon();
        return queue.close();
    }
}
