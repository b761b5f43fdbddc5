package dev.lifecycle.kafka.internal;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bot.delivery.InboxStatus;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.InboxParts;
import dev.lifecycle.bot.internal.UpdatePipeline;
import dev.lifecycle.bot.store.PartitionedStore;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.queue.QueueState;
import dev.lifecycle.queue.internal.QueueLimits;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The inboxes that a node runs for one account: the home inbox, whose lock decides who polls, and one for each of its
 * partitions. Kafka assigns a partition to a node, but its inbox starts only when it gets the lock, which the previous
 * owner keeps until its running handlers have ended. Thread-safe.
 */
final class PartitionInboxes {

    /** What stands for the home inbox among the partitions' numbers. */
    static final int HOME = -1;

    /** With less, one stuck chat could take all the memory of its partition. */
    private static final int MIN_QUEUE_CAPACITY = 8;

    private static final List<QueueState> WORST_FIRST = List.of(
            QueueState.UNREACHABLE,
            QueueState.FULL,
            QueueState.STALLED,
            QueueState.ACTIVE,
            QueueState.STANDING_BY,
            QueueState.CLOSED);

    @GuardedBy("this")
    private final Map<Integer, Supplier<Inbox>> assigned = new HashMap<>();

    private final Map<Integer, Inbox> inboxes = new ConcurrentHashMap<>();
    private final Set<Inbox> unclosed = ConcurrentHashMap.newKeySet();

    @GuardedBy("this")
    private final Map<Outcome, Long> outcomesOfClosed = new EnumMap<>(Outcome.class);

    private final InboxParts parts;
    private final PartitionedStore store;

    @GuardedBy("this")
    private boolean flowing;

    @GuardedBy("this")
    private boolean suspended;

    @GuardedBy("this")
    private boolean halted;

    PartitionInboxes(InboxParts parts, PartitionedStore store, UpdatePipeline cluster) {
        this.parts = parts;
        this.store = store;
        assigned.put(HOME, () -> new Inbox(parts, store.home(), cluster));
    }

    /** As {@link Inbox#start}, for the home inbox. */
    synchronized CompletableFuture<Void> start() {
        return begin(HOME);
    }

    synchronized void flow() {
        flowing = true;
        inboxes.values().forEach(Inbox::flow);
    }

    /** Each partition gets an equal part of the queue capacity, so the bound holds even if this node gets them all. */
    synchronized void assign(int number, int partitions) {
        QueueLimits node = parts.limits();
        QueueLimits limits = node.withMemoryCapacity(Math.max(MIN_QUEUE_CAPACITY, node.memoryCapacity() / partitions));
        String name = parts.adapter().name() + " partition " + number;
        assigned.put(number, () -> new Inbox(parts, name, store.partition(number), limits));
        begin(number);
    }

    synchronized void revoke(int number) {
        assigned.remove(number);
        handOver(number);
    }

    synchronized void revokeAll() {
        assigned.keySet().stream().filter(number -> number != HOME).toList().forEach(this::revoke);
    }

    /** Gives up every lock until {@link #resume}, so that other nodes can have them. */
    synchronized void suspend() {
        suspended = true;
        List.copyOf(inboxes.keySet()).forEach(this::handOver);
    }

    synchronized void resume() {
        if (suspended) {
            suspended = false;
            assigned.keySet().forEach(this::begin);
        }
    }

    private synchronized CompletableFuture<Void> begin(int number) {
        if (halted || suspended || inboxes.containsKey(number)) {
            return CompletableFuture.completedFuture(null);
        }
        Inbox inbox = requireNonNull(assigned.get(number)).get();
        inboxes.put(number, inbox);
        unclosed.add(inbox);
        if (flowing) {
            inbox.flow();
        }
        return inbox.start();
    }

    /** Lets what runs finish, in the background and for as long as a drain may take, and leaves the rest stored. */
    private void handOver(int number) {
        Inbox inbox = inboxes.remove(number);
        if (inbox == null) {
            return;
        }
        inbox.drain();
        CompletableFuture<Void> idle = inbox.halt();
        Runnable abandon = () -> {
            inbox.abandon();
            idle.complete(null);
        };
        Future<?> deadline =
                parts.workers().timer().schedule(abandon, parts.drainTimeout().toNanos(), TimeUnit.NANOSECONDS);
        idle.thenCompose(nothing -> {
                    deadline.cancel(false);
                    return inbox.close();
                })
                .whenComplete((nothing, failure) -> retire(inbox));
    }

    boolean holdsLock() {
        Inbox home = inboxes.get(HOME);
        return home != null && home.holdsLock();
    }

    /** The partition's inbox, if it takes updates now. */
    @Nullable
    Inbox open(int number) {
        Inbox inbox = inboxes.get(number);
        return inbox != null && inbox.isOpen() ? inbox : null;
    }

    List<Integer> lockedPartitions() {
        return inboxes.entrySet().stream()
                .filter(entry -> entry.getKey() != HOME && entry.getValue().holdsLock())
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /** Takes no further partition, and has the inboxes finish all that they have stored. */
    CompletableFuture<Void> drain() {
        return all(Inbox::drain);
    }

    CompletableFuture<Void> halt() {
        return all(Inbox::halt);
    }

    void abandon() {
        unclosed.forEach(Inbox::abandon);
    }

    CompletableFuture<Void> close() {
        return all(Inbox::close);
    }

    /** The sum of the inboxes, in the worst state that one of them is in. */
    synchronized InboxStatus status() {
        List<InboxStatus> each = unclosed.stream().map(Inbox::status).toList();
        Map<Outcome, Long> outcomes = new EnumMap<>(outcomesOfClosed);
        each.forEach(status -> add(status, outcomes));
        return new InboxStatus(
                each.stream()
                        .map(InboxStatus::state)
                        .min(Comparator.comparing(WORST_FIRST::indexOf))
                        .orElse(halted ? QueueState.CLOSED : QueueState.STANDING_BY),
                each.stream().mapToLong(InboxStatus::stored).sum(),
                each.stream().mapToInt(InboxStatus::inMemory).sum(),
                each.stream()
                        .map(InboxStatus::oldestAge)
                        .max(Comparator.naturalOrder())
                        .orElse(Duration.ZERO),
                outcomes,
                each.stream()
                        .flatMap(status -> status.slow().stream())
                        .distinct()
                        .toList());
    }

    private synchronized void retire(Inbox inbox) {
        unclosed.remove(inbox);
        add(inbox.status(), outcomesOfClosed);
    }

    private static void add(InboxStatus status, Map<Outcome, Long> sums) {
        status.outcomes().forEach((outcome, count) -> sums.merge(outcome, count, Long::sum));
    }

    private CompletableFuture<Void> all(Function<Inbox, CompletableFuture<Void>> step) {
        synchronized (this) {
            halted = true;
        }
        List<CompletableFuture<Void>> steps = unclosed.stream().map(step).toList();
        var all = CompletableFuture.allOf(steps.toArray(CompletableFuture[]::new));
        steps.forEach(each -> Futures.cancelling(all, each));
        return all;
    }
}
