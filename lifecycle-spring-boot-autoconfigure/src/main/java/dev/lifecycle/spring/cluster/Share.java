package dev.lifecycle.spring.cluster;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.delivery.InboxStatus;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.InboxParts;
import dev.lifecycle.bot.internal.UpdatePipeline;
import dev.lifecycle.bot.store.PartitionedStore;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.queue.FailedEntry;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One node's share of an account. What its adapter receives goes to the topic, and what the consumer group gives it
 * goes to the inboxes of its partitions. Thread-safe.
 */
final class Share implements UpdatePipeline {

    private static final long REOPEN_MILLIS = 100;

    private final CompletableFuture<Void> mayFlow = new CompletableFuture<>();
    private final InboxParts parts;
    private final String topic;
    private final PartitionedStore store;
    private final Partitions partitions;
    private final BrokerWatch broker;
    private final Consumption consumption;
    private volatile CompletableFuture<Void> watching = CompletableFuture.completedFuture(null);
    private volatile CompletableFuture<Void> consuming = CompletableFuture.completedFuture(null);
    private volatile boolean stopping;

    Share(InboxParts parts, ClusterProperties properties, Clients clients) {
        this.parts = parts;
        this.topic = properties.topicOf(parts.adapter());
        this.store = parts.storage().partitioned(Inbox.accountOf(parts.adapter()));
        this.partitions = new Partitions(parts, store);
        this.broker = new BrokerWatch(parts, properties, clients, partitions);
        this.consumption = new Consumption(clients, partitions);
    }

    /** The storage comes first, so that one that is refused leaves no topic behind. */
    @Override
    public CompletableFuture<Void> start() {
        mayFlow.thenAcceptBoth(
                broker.prepared,
                (nothing, records) -> unlessStopping(
                        () -> consuming = parts.workers().spawn("consumer", () -> consumption.run(records))));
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
        return publish(publisher -> publisher.publish(updates));
    }

    @Override
    public CompletableFuture<Void> whenOpen() {
        var open = new CompletableFuture<Void>();
        completeWhenOpen(open);
        return open;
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
                        : publish(publisher -> publisher.requestReplay(id, payload.get()))
                                .thenApply(nothing -> true));
    }

    @Override
    public InboxStatus status() {
        return partitions.status();
    }

    ShareStatus describe() {
        Throwable problem = broker.problem();
        return new ShareStatus(
                parts.adapter().name(),
                topic,
                broker.nodes(),
                partitions.atWork(),
                consumption.lag(),
                holdsLock(),
                problem == null ? consumption.problem() : problem);
    }

    @Override
    public CompletableFuture<Void> drain() {
        stop();
        Publisher publisher = broker.publisher();
        CompletableFuture<Void> published = publisher == null || broker.problem() != null
                ? CompletableFuture.completedFuture(null)
                : publisher.whenSettled();
        Consumption.Exit exit = broker.nodes() > 1 || broker.problem() != null
                ? Consumption.Exit.HAND_OVER
                : Consumption.Exit.AS_LAST_NODE;
        return published
                .thenCompose(nothing -> {
                    consumption.leave(exit);
                    return consuming;
                })
                .thenCompose(nothing -> {
                    if (exit == Consumption.Exit.AS_LAST_NODE) {
                        return partitions.drain();
                    }
                    // Now, so that a slow handler here does not keep the whole cluster from polling.
                    partitions.revoke(Partitions.HOME);
                    return CompletableFuture.completedFuture(null);
                });
    }

    @Override
    public CompletableFuture<Void> halt() {
        consumption.leave(Consumption.Exit.HAND_OVER);
        return partitions.halt();
    }

    @Override
    public void abandon() {
        partitions.abandon();
    }

    @Override
    public CompletableFuture<Void> close() {
        stop();
        consumption.leave(Consumption.Exit.HAND_OVER);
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

    private void completeWhenOpen(CompletableFuture<Void> open) {
        if (isAccepting() && partitions.open(Partitions.HOME) != null) {
            open.complete(null);
        } else if (!stopping && !open.isDone()) {
            parts.workers().timer().schedule(() -> completeWhenOpen(open), REOPEN_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** Under the lock, so that a drain waits for all that was let in before it. */
    private synchronized CompletableFuture<Void> publish(Function<Publisher, CompletableFuture<Void>> write) {
        if (!isAccepting()) {
            return CompletableFuture.failedFuture(new IllegalStateException(
                    "The topic " + topic
                            + " is not open: the bot is stopped or stands by, or Kafka or the storage is unreachable",
                    broker.problem()));
        }
        return write.apply(requireNonNull(broker.publisher())).whenComplete((nothing, failure) -> {
            if (failure != null && !stopping) {
                broker.failed(Failures.unwrap(failure));
            }
        });
    }

    private <T> CompletableFuture<T> read(Supplier<T> query) {
        return CompletableFuture.supplyAsync(
                () -> parts.guard().call(query), parts.workers().callbacks());
    }
}
