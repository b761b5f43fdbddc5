package dev.lifecycle.kafka.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.delivery.InboxStatus;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.InboxParts;
import dev.lifecycle.bot.internal.UpdatePipeline;
import dev.lifecycle.bot.store.PartitionedStore;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.internal.Retry;
import dev.lifecycle.kafka.ClusterStatus;
import dev.lifecycle.queue.FailedEntry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One account on one node of a cluster. The updates that its adapter receives go to the topic, and the records that
 * the consumer group assigns to this node go to the inboxes of their partitions. Thread-safe.
 */
final class KafkaPipeline implements UpdatePipeline {

    private static final Duration OPEN_CHECK_INTERVAL = Duration.ofMillis(100);

    private final CompletableFuture<Void> mayFlow = new CompletableFuture<>();
    private final InboxParts parts;
    private final String topic;
    private final PartitionedStore store;
    private final PartitionInboxes partitions;
    private final BrokerMonitor broker;
    private final ConsumerLoop consumer;
    private volatile CompletableFuture<Void> watching = CompletableFuture.completedFuture(null);
    private volatile boolean stopping;

    KafkaPipeline(InboxParts parts, String topic, int partitionCount, KafkaClients clients) {
        this.parts = parts;
        this.topic = topic;
        this.store = parts.storage().partitioned(Inbox.accountOf(parts.adapter()));
        this.partitions = new PartitionInboxes(parts, store, this);
        ValueStore values = parts.storage().values(Inbox.accountOf(parts.adapter()));
        this.broker = new BrokerMonitor(parts, topic, partitionCount, clients, partitions);
        this.consumer = new ConsumerLoop(parts, clients, partitions, new StoredOffsets(values), broker::topicId);
    }

    /** Opens the storage before Kafka, so that no topic is created for a storage that is refused. */
    @Override
    public CompletableFuture<Void> start() {
        mayFlow.thenAcceptBoth(broker.prepared, (nothing, records) -> unlessStopping(() -> consumer.start(records)));
        var firstContact = new CompletableFuture<Void>();
        partitions
                .start()
                .thenRun(() -> unlessStopping(() -> watching = parts.workers().spawn("broker", broker)))
                .thenCompose(nothing -> broker.firstContact)
                .handle((nothing, failure) -> failure == null
                        ? firstContact.complete(null)
                        : firstContact.completeExceptionally(Failures.unwrap(failure)));
        return firstContact;
    }

    @Override
    public void flow() {
        partitions.flow();
        mayFlow.complete(null);
    }

    @Override
    public CompletableFuture<Void> accept(List<? extends IncomingUpdate> updates) {
        return publish(writer -> writer.publish(updates));
    }

    @Override
    public CompletableFuture<Void> whenOpen() {
        var open = new CompletableFuture<Void>();
        // The checks end at the stop, and the result then stays incomplete.
        CompletableFuture<Void> checks = new Retry(
                        parts.clock(), parts.workers().timer())
                .until(() -> CompletableFuture.completedFuture(stopping || isOpen()), attempt -> OPEN_CHECK_INTERVAL);
        checks.thenRun(() -> {
            if (!stopping) {
                open.complete(null);
            }
        });
        return Futures.cancelling(open, checks);
    }

    @Override
    public CompletableFuture<Void> whenLockLost() {
        return new Retry(parts.clock(), parts.workers().timer())
                .until(() -> CompletableFuture.completedFuture(!holdsLock()), attempt -> OPEN_CHECK_INTERVAL);
    }

    @Override
    public boolean holdsLock() {
        return partitions.holdsLock();
    }

    @Override
    public CompletableFuture<List<FailedEntry>> failed(int limit) {
        return read(() -> store.failed(limit));
    }

    /** The request goes through the topic, to whichever node has the update's chat. */
    @Override
    public CompletableFuture<Boolean> replay(String id) {
        return read(() -> Optional.ofNullable(store.failedPayload(id)))
                .thenCompose(payload -> payload.isEmpty()
                        ? CompletableFuture.completedFuture(false)
                        : publish(writer -> writer.requestReplay(id, payload.get()))
                                .thenApply(nothing -> true));
    }

    @Override
    public InboxStatus status() {
        return partitions.status();
    }

    ClusterStatus describe() {
        Throwable problem = broker.problem();
        return new ClusterStatus(
                parts.adapter().name(),
                topic,
                broker.nodes(),
                partitions.lockedPartitions(),
                consumer.lag(),
                holdsLock(),
                problem == null ? consumer.problem() : problem);
    }

    @Override
    public CompletableFuture<Void> drain() {
        stop();
        TopicWriter writer = broker.writer();
        CompletableFuture<Void> published = writer == null || broker.problem() != null
                ? CompletableFuture.completedFuture(null)
                : writer.whenSettled();
        ConsumerLoop.Exit exit = broker.nodes() > 1 || broker.problem() != null
                ? ConsumerLoop.Exit.HAND_OVER
                : ConsumerLoop.Exit.AS_LAST_NODE;
        return published.thenCompose(nothing -> consumer.leave(exit)).thenCompose(nothing -> {
            if (exit == ConsumerLoop.Exit.AS_LAST_NODE) {
                return partitions.drain();
            }
            // Gives up the account's lock now, so that a slow handler here does not stop all polling.
            partitions.revoke(PartitionInboxes.HOME);
            return CompletableFuture.completedFuture(null);
        });
    }

    @Override
    public CompletableFuture<Void> halt() {
        consumer.leave(ConsumerLoop.Exit.HAND_OVER);
        return partitions.halt();
    }

    @Override
    public void abandon() {
        partitions.abandon();
    }

    @Override
    public CompletableFuture<Void> close() {
        stop();
        CompletableFuture<Void> consuming = consumer.leave(ConsumerLoop.Exit.HAND_OVER);
        watching.cancel(true);
        CompletableFuture<Void> closed = partitions.close();
        return Futures.cancelling(Futures.cancelling(CompletableFuture.allOf(closed, consuming), closed), consuming);
    }

    private synchronized void stop() {
        stopping = true;
    }

    private synchronized void unlessStopping(Runnable start) {
        if (!stopping) {
            start.run();
        }
    }

    private boolean isAccepting() {
        return mayFlow.isDone() && !stopping && store.isShared() && broker.problem() == null;
    }

    private boolean isOpen() {
        return isAccepting() && partitions.open(PartitionInboxes.HOME) != null;
    }

    /** Synchronized with {@link #stop}, so that a drain waits for every write that began before it. */
    private synchronized CompletableFuture<Void> publish(Function<TopicWriter, CompletableFuture<Void>> write) {
        if (!isAccepting()) {
            return CompletableFuture.failedFuture(new IllegalStateException(
                    "The topic " + topic
                            + " is not open: the bot is stopped or stands by, or Kafka or the storage is unreachable",
                    broker.problem()));
        }
        return write.apply(requireNonNull(broker.writer())).whenComplete((nothing, failure) -> {
            if (failure != null && !stopping) {
                broker.failed(Failures.unwrap(failure));
            }
        });
    }

    private <T> CompletableFuture<T> read(Supplier<T> query) {
        return CompletableFuture.supplyAsync(
                () -> parts.breaker().call(query), parts.workers().callbacks());
    }
}
