package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.bot.adapter.SendTerms;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.queue.internal.DurableQueue;
import dev.lifecycle.queue.internal.Job;
import dev.lifecycle.queue.internal.JobFactory;
import dev.lifecycle.queue.internal.QueueLimits;
import dev.lifecycle.queue.internal.QueueParts;
import dev.lifecycle.queue.internal.QueueStatus;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An account's stored messages at work, from one start to one stop. Each chat is a lane. Thread-safe. */
final class OutboxQueue implements JobFactory<Void> {

    private static final Logger log = LoggerFactory.getLogger(OutboxQueue.class);
    private static final QueueLimits LIMITS = new QueueLimits(10_000, Long.MAX_VALUE, null, "");

    /** How long a stop goes on sending messages that need not wait. */
    private static final Duration LAST_SENDS = Duration.ofSeconds(3);

    /** The least time that each step of a stop gets, even when its deadline has passed. */
    private static final Duration GRACE = Duration.ofMillis(1500);

    private static final AtomicLong TENURES = new AtomicLong();

    /** The job whose turn it is in each chat. */
    private final Map<String, SendJob> current = new ConcurrentHashMap<>();

    /** The position of each chat's last reply. The bulk messages before it go as replies do. */
    private final Map<String, Long> lastReplies = new ConcurrentHashMap<>();

    /** By chat, the commit of the latest change to its held messages, which the next job must find in the storage. */
    private final Map<String, CompletableFuture<Void>> uncommittedHolds = new ConcurrentHashMap<>();

    /** The positions of replayed messages. They go as bulk, even if they once were replies. */
    private final Set<Long> replays = ConcurrentHashMap.newKeySet();

    private final Set<SendJob> unreportedFailures = ConcurrentHashMap.newKeySet();
    private final ByteBudget memoryForReplies = new ByteBudget();
    private final ByteBudget memoryForBulk = new ByteBudget();
    private final CompletableFuture<Void> firstDeferral = new CompletableFuture<>();
    private final Outbox outbox;
    private final DurableQueue<Void> queue;
    private volatile CompletableFuture<Void> firstContact = new CompletableFuture<>();
    private volatile Runnable endAnnouncements = () -> {};
    private volatile boolean hurrying;
    private volatile long tenure;

    OutboxQueue(Outbox outbox) {
        OutboxParts parts = outbox.parts;
        this.outbox = outbox;
        this.queue = DurableQueue.fedByStaging(new QueueParts<>(
                "the outbox of " + outbox.adapter.name(),
                "queue",
                // An inbox, since that kind of store can write the receipts.
                parts.storage().inbox(outbox.store().queue()),
                parts.storage().isDurable(),
                parts.breaker(),
                parts.threads(),
                LIMITS,
                this));
    }

    void start() {
        endAnnouncements = outbox.parts.staging().announceTo(outbox.store().queue(), queue);
        queue.flow();
        firstContact = queue.start();
        firstContact.exceptionally(unusable -> {
            log.error("The outbox of {} cannot use the storage: {}", outbox.adapter.name(), unusable.getMessage());
            return null;
        });
    }

    /** Differs for each unbroken time in which this process holds the lock; 0 while it does not. */
    long tenure() {
        return tenure;
    }

    QueueStatus status() {
        return queue.status();
    }

    /**
     * Sends for a moment what need not wait, awaits the requests that are under way, and gives up the lock. It blocks. A
     * storage that ends with the process is emptied first, for as long as the deadline allows.
     *
     * @return whether no message may repeat or be lost
     */
    boolean stop(Deadline deadline) {
        boolean durable = outbox.parts.storage().isDurable();
        Deadline sendUntil =
                durable && deadline.remaining().compareTo(LAST_SENDS) > 0 ? Deadline.in(LAST_SENDS) : deadline;
        if (durable) {
            hurry();
        }
        sendUntil.await(firstContact);
        sendUntil.await(CompletableFuture.anyOf(queue.drain(), firstDeferral));
        CompletableFuture<Void> halted = queue.halt();
        hurry();
        boolean ended = deadline.withAtLeast(GRACE).await(halted);
        queue.abandon();
        endAnnouncements.run();
        CompletableFuture<Void> closed = queue.close();
        if (!deadline.withAtLeast(GRACE).await(closed)) {
            closed.cancel(true);
        }
        tenure = 0;
        unreportedFailures.forEach(this::reportFailure);
        return ended && (durable || queue.status().stored() == 0);
    }

    private void hurry() {
        hurrying = true;
        current.values().forEach(SendJob::recall);
    }

    /** Whether a message must be given back rather than wait. */
    boolean isHurrying() {
        return hurrying;
    }

    /** Looks for bulk entries that a finish may have staged. */
    void noticeBulk() {
        queue.noticeStaged(StagingChange.Priority.BULK, 0);
    }

    /** Replaces the payload of an entry. It fails if the storage is unreachable, or the lock is lost. */
    CompletableFuture<?> rewrite(StoredEntry row, byte[] payload) {
        return queue.request(store -> {
            store.rewrite(row.position(), payload);
            return true;
        });
    }

    void metDeferral() {
        firstDeferral.complete(null);
    }

    void began(SendJob job) {
        String chat = chatOf(job.row());
        current.put(chat, job);
        if (job.reruns() == 0) {
            job.whenOver(() -> current.remove(chat, job));
        }
    }

    boolean isReplay(SendJob job) {
        return replays.contains(job.row().position());
    }

    boolean hasReplyBehind(SendJob job) {
        return lastReplies.getOrDefault(chatOf(job.row()), 0L) >= job.row().position();
    }

    ByteBudget memoryFor(SendTerms terms) {
        return terms.bulk() ? memoryForBulk : memoryForReplies;
    }

    void reportAtLatestOnClose(SendJob failed) {
        unreportedFailures.add(failed);
    }

    void changesHeld(SendJob job, CompletableFuture<Void> commit) {
        String chat = chatOf(job.row());
        uncommittedHolds.put(chat, commit);
        commit.thenRun(() -> uncommittedHolds.remove(chat, commit));
    }

    @Nullable
    CompletableFuture<?> uncommittedHoldBefore(SendJob job) {
        CompletableFuture<Void> commit = uncommittedHolds.get(chatOf(job.row()));
        return commit == null ? null : commit.copy();
    }

    void committed(SendJob job) {
        replays.remove(job.row().position());
        lastReplies.remove(chatOf(job.row()), job.row().position());
        reportFailure(job);
    }

    private void reportFailure(SendJob job) {
        if (unreportedFailures.remove(job)) {
            job.reportFailure();
        }
    }

    private static String chatOf(StoredEntry row) {
        return Objects.toString(row.lane(), "");
    }

    @Override
    public Job newJob(StoredEntry row, @Nullable Void item) {
        if (tenure == 0) {
            // The storage is back, and no other process has had the lock.
            tookLock();
        }
        return new SendJob(this, outbox, row);
    }

    @Override
    public void tookLock() {
        tenure = TENURES.incrementAndGet();
    }

    @Override
    public void suspended() {
        tenure = 0;
        lastReplies.clear();
        replays.clear();
        current.values().forEach(SendJob::recall);
    }

    @Override
    public void admitted(StoredEntry row, StagingChange.Priority priority) {
        if (priority == StagingChange.Priority.NORMAL) {
            lastReplies.put(chatOf(row), row.position());
            SendJob ahead = current.get(chatOf(row));
            if (ahead != null) {
                ahead.promote();
            }
        } else if (row.attempts() > 0) {
            replays.add(row.position());
        }
    }

    @Override
    public boolean mayCrashProcess() {
        return false;
    }

    @Override
    public boolean ordersAcrossPriorities() {
        return true;
    }
}
