package dev.lifecycle.bot.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.UnreadableUpdate;
import dev.lifecycle.bot.delivery.InboxStatus;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.internal.DurableQueue;
import dev.lifecycle.queue.internal.Ending;
import dev.lifecycle.queue.internal.Job;
import dev.lifecycle.queue.internal.JobFactory;
import dev.lifecycle.queue.internal.NewEntry;
import dev.lifecycle.queue.internal.QueueLimits;
import dev.lifecycle.queue.internal.QueueParts;
import dev.lifecycle.queue.internal.QueueStatus;
import dev.lifecycle.queue.internal.QueueThreads;
import dev.lifecycle.queue.internal.StagingWriter;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** One account's durable queue of updates, or in a cluster that of one partition. Thread-safe. */
public final class Inbox implements UpdatePipeline {

    /** Begins the name of the lane in which a chat's urgent updates share memory, though they keep no order. */
    private static final String URGENT = "urgent in ";

    final String name;
    final Adapter adapter;
    final UpdateProcessor processor;
    final QueueThreads threads;
    final StagingWriter staging;
    final DurableQueue<IncomingUpdate> queue;
    final UncommittedSessions sessions = new UncommittedSessions();
    final SessionLocks sessionLocks;
    final ImmediateUpdates immediates;
    final @Nullable EventForwarder forwarder;

    /** By a group's new id its former one, while a notice of the change is in memory. */
    final Map<String, String> formerIds = new ConcurrentHashMap<>();

    /** Whether it takes what is staged for the account: the events of scenes. */
    private final boolean takesStaged;

    private volatile Runnable endAnnouncements = () -> {};
    private volatile Runnable onLock = () -> {};

    private final Map<Outcome, LongAdder> outcomes = new EnumMap<>(Outcome.class);

    /** Creates the account's only inbox. It touches no storage before {@link #start}. */
    public Inbox(InboxParts parts) {
        this(
                parts,
                parts.adapter().name(),
                parts.storage().inbox(accountOf(parts.adapter())),
                parts.limits(),
                true,
                null);
        onLock = () -> StrandedUpdates.warnOf(parts);
    }

    /** Creates an account's home inbox in a cluster, which passes the events of scenes on to that. */
    public Inbox(InboxParts parts, QueueStore home, UpdatePipeline cluster) {
        this(
                parts,
                parts.adapter().name(),
                home,
                parts.limits(),
                true,
                new EventForwarder(cluster, parts.adapter(), parts.clock()));
    }

    /** Creates the inbox of a partition, which the log calls by that name. */
    public Inbox(InboxParts parts, String name, QueueStore store, QueueLimits limits) {
        this(parts, name, store, limits, false, null);
    }

    private Inbox(
            InboxParts parts,
            String name,
            QueueStore store,
            QueueLimits limits,
            boolean home,
            @Nullable EventForwarder forwarder) {
        this.name = name;
        this.forwarder = forwarder;
        this.takesStaged = home && parts.processor().hasScenes();
        this.adapter = parts.adapter();
        this.processor = parts.processor();
        this.threads = parts.workers();
        this.staging = parts.staging();
        var queueParts = new QueueParts<>(
                "the inbox of " + name,
                "inbox",
                store,
                parts.storage().isDurable() || adapter.acknowledgesOnArrival(),
                parts.breaker(),
                threads,
                limits,
                new Deliveries());
        this.queue = takesStaged ? DurableQueue.fedByStaging(queueParts) : new DurableQueue<>(queueParts);
        this.sessionLocks = new SessionLocks(queue, threads.retry(), store.sharesSessions());
        this.immediates = new ImmediateUpdates(threads);
        for (Outcome outcome : Outcome.values()) {
            outcomes.put(outcome, new LongAdder());
        }
    }

    /** The key under which the storage keeps an adapter's data. */
    public static String accountOf(Adapter adapter) {
        return adapter.platform() + ":" + adapter.accountId();
    }

    /** The entries with their chat or sender as the key, also where an urgent update had a lane of its own. */
    public static List<FailedEntry> keyedByChat(List<FailedEntry> entries) {
        return entries.stream().map(Inbox::keyedByChat).toList();
    }

    private static FailedEntry keyedByChat(FailedEntry entry) {
        String lane = entry.key();
        return lane == null || !lane.startsWith(URGENT)
                ? entry
                : new FailedEntry(
                        entry.id(),
                        entry.failedAt(),
                        entry.errorType(),
                        entry.errorMessage(),
                        lane.substring(URGENT.length()),
                        entry.handler());
    }

    /** What the update keeps its order in: its chat or thread, else its sender, else nothing. */
    public static @Nullable String orderedBy(Adapter adapter, IncomingUpdate update) {
        Chat chat = update.chat();
        if (chat != null) {
            return chat.thread() != null && adapter.ordersThreadsApart()
                    ? chat.id() + " thread " + chat.thread()
                    : chat.id();
        }
        Sender sender = update.sender();
        return sender == null ? null : sender.id();
    }

    @Override
    public CompletableFuture<Void> start() {
        if (takesStaged) {
            endAnnouncements = staging.announceTo(accountOf(adapter), queue);
        }
        return queue.start();
    }

    @Override
    public void flow() {
        queue.flow();
    }

    @Override
    public CompletableFuture<Void> accept(List<? extends IncomingUpdate> updates) {
        return accept(updates, Set.of());
    }

    /** As {@link #accept(List)}. The updates with those ids, unless they are dropped as known, are marked as possible repeats. */
    public CompletableFuture<Void> accept(List<? extends IncomingUpdate> updates, Set<String> possibleRepeats) {
        long now = threads.clock().millis();
        List<NewEntry<IncomingUpdate>> entries = new ArrayList<>(updates.size());
        updates.forEach(update -> entries.add(entryOf(update, possibleRepeats.contains(update.id()) ? 1 : 0, now)));
        return queue.offer(entries);
    }

    @Override
    public CompletableFuture<Void> whenOpen() {
        return queue.whenOpen();
    }

    @Override
    public CompletableFuture<Void> whenLockLost() {
        return queue.whenLockLost();
    }

    /** Whether {@link #accept} is worth calling now. */
    public boolean isOpen() {
        return queue.isOpen();
    }

    @Override
    public boolean holdsLock() {
        return queue.holdsLock();
    }

    /** Fails unless this process holds the lock. */
    @Override
    public CompletableFuture<List<FailedEntry>> failed(int limit) {
        return queue.request(store -> store.failed(limit));
    }

    /** Fails unless this process holds the lock. */
    @Override
    public CompletableFuture<Boolean> replay(String id) {
        return queue.replay(id);
    }

    @Override
    public InboxStatus status() {
        boolean holdsExpiry = forwarder == null && queue.holdsBackDue();
        // Read first: an update is counted before it leaves the queue's status, so none is missing from both.
        QueueStatus status = queue.status();
        // Expiries that wait for the adapter count as one, so that the inbox does not look idle.
        long stored = status.stored() + (holdsExpiry ? 1 : 0);
        Map<Outcome, Long> counts = new EnumMap<>(Outcome.class);
        outcomes.forEach((outcome, count) -> counts.put(outcome, count.sum()));
        return new InboxStatus(status.state(), stored, status.inMemory(), status.oldestAge(), counts, queue.slow());
    }

    @Override
    public CompletableFuture<Void> drain() {
        return queue.drain();
    }

    @Override
    public CompletableFuture<Void> halt() {
        return queue.halt();
    }

    @Override
    public void abandon() {
        queue.abandon();
    }

    @Override
    public CompletableFuture<Void> close() {
        endAnnouncements.run();
        return queue.close();
    }

    void count(Ending how, Outcome ifDone, int updates) {
        Outcome outcome = switch (how) {
            case DONE -> ifDone;
            case CANCELLED -> Outcome.CANCELLED;
            case FAILED -> Outcome.FAILED;
            case DUPLICATE -> Outcome.DUPLICATE;
        };
        requireNonNull(outcomes.get(outcome)).add(updates);
    }

    /** What cannot be read becomes an update that fails. */
    IncomingUpdate decode(StoredEntry row) {
        try {
            return SceneEvent.decode(row.payload(), adapter);
        } catch (Exception | Error cause) {
            return unreadable(row.id(), row.payload(), cause);
        }
    }

    private NewEntry<IncomingUpdate> entryOf(IncomingUpdate update, int attempts, long now) {
        try {
            String key = orderedBy(adapter, update);
            boolean urgent = isUrgent(update);
            String lane = urgent && key != null ? URGENT + key : key;
            return new NewEntry<>(
                    new StoredEntry(0, update.id(), lane, update.payload(), attempts, now), update, urgent);
        } catch (RuntimeException | Error cause) {
            return entryOf(unreadable(update.id(), update.payload(), cause), attempts, now);
        }
    }

    private boolean isUrgent(IncomingUpdate update) {
        return update.isUrgent() || update.isStopRequest() || processor.isImmediate(update);
    }

    /** What stands for an update whose adapter has thrown. A full heap is not the update's fault, and is thrown on. */
    public static IncomingUpdate unreadable(String id, byte[] payload, Throwable cause) {
        if (cause instanceof OutOfMemoryError full) {
            throw full;
        }
        return new UnreadableUpdate(
                id, payload, cause instanceof Exception exception ? exception : new IllegalArgumentException(cause));
    }

    private final class Deliveries implements JobFactory<IncomingUpdate> {

        @Override
        public Job newJob(StoredEntry row, @Nullable IncomingUpdate known) {
            IncomingUpdate update = known == null ? decode(row) : known;
            try {
                String key = orderedBy(adapter, update);
                String lane = row.lane();
                boolean urgent = lane == null ? isUrgent(update) : !lane.equals(key) && lane.equals(URGENT + key);
                return new Delivery(Inbox.this, row, update, key, urgent, known == null);
            } catch (RuntimeException | Error cause) {
                return new Delivery(
                        Inbox.this, row, unreadable(row.id(), row.payload(), cause), null, false, known == null);
            }
        }

        /** An expiry must not overtake an answer that still waits at the platform. */
        @Override
        public boolean holdsTimedEntries() {
            return adapter.isCatchingUp();
        }

        @Override
        public void tookLock() {
            processor.tookOver();
            onLock.run();
        }

        @Override
        public void dropped(Ending how, int entries) {
            count(how, Outcome.UNHANDLED, entries);
        }
    }
}
