package dev.lifecycle.kafka.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bot.internal.InboxParts;
import dev.lifecycle.internal.Backoff;
import dev.lifecycle.internal.Retry;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a node in an account's consumer group until it leaves. It makes a new consumer after a failure, and when the
 * topic has been deleted and created again. Thread-safe.
 */
final class ConsumerLoop {

    private static final Logger log = LoggerFactory.getLogger(ConsumerLoop.class);

    /** How a node leaves the group. */
    enum Exit {
        /** At once: the other nodes go on with its partitions. */
        HAND_OVER,
        /** After it has emptied the topic, and with its inboxes left open, as no other node is there. */
        AS_LAST_NODE
    }

    private final CompletableFuture<Exit> exit = new CompletableFuture<>();
    private final AtomicInteger failuresInARow = new AtomicInteger();
    private final InboxParts parts;
    private final KafkaClients clients;
    private final PartitionInboxes partitions;
    private final StoredOffsets offsets;
    private final Supplier<Uuid> topicId;
    private volatile @Nullable TopicReader reader;
    private volatile @Nullable Throwable problem;

    @GuardedBy("this")
    private CompletableFuture<Void> running = CompletableFuture.completedFuture(null);

    ConsumerLoop(
            InboxParts parts,
            KafkaClients clients,
            PartitionInboxes partitions,
            StoredOffsets offsets,
            Supplier<Uuid> topicId) {
        this.parts = parts;
        this.clients = clients;
        this.partitions = partitions;
        this.offsets = offsets;
        this.topicId = topicId;
    }

    /** Joins the group in the background, unless the node has already left. */
    void start(RecordCodec records) {
        new Retry(parts.clock(), parts.workers().timer())
                .until(() -> spawnConsumer(records), attempt -> Backoff.NETWORK.after(failuresInARow.get()))
                .whenComplete((nothing, failure) -> {
                    if (failure != null && !exit.isDone()) {
                        problem = failure;
                        log.error("Gave up reading the topic {}", records.topic(), failure);
                    }
                });
    }

    /** Leaves the group; the first call decides how. Cancelling the future interrupts the consumer's thread. */
    synchronized CompletableFuture<Void> leave(Exit how) {
        exit.complete(how);
        return running;
    }

    /** Why the topic cannot be read, or null. */
    @Nullable
    Throwable problem() {
        return problem;
    }

    long lag() {
        TopicReader current = reader;
        return current == null ? 0 : current.lag();
    }

    /** The future completes when the consumer is closed, and tells whether the node has left. */
    private synchronized CompletableFuture<Boolean> spawnConsumer(RecordCodec records) {
        if (!exit.isDone()) {
            running = parts.workers().spawn("consumer", () -> consumeAndReport(records));
        }
        return running.thenApply(nothing -> exit.isDone());
    }

    private void consumeAndReport(RecordCodec records) {
        try {
            consume(records);
        } catch (RuntimeException | Error failure) {
            if (exit.isDone()) {
                log.warn("Could not leave the group {} in good order: {}", records.topic(), failure.toString());
                return;
            }
            if (failuresInARow.getAndIncrement() == 0) {
                log.error("Could not read the topic {}; trying again", records.topic(), failure);
            }
            problem = failure;
            partitions.revokeAll();
        }
    }

    private void consume(RecordCodec records) {
        Uuid id = topicId.get();
        Consumer<byte[], byte[]> consumer = clients.consumer(records.topic());
        var current =
                new TopicReader(consumer, new ReadProgress(consumer, offsets, id), records, partitions, parts.clock());
        reader = current;
        try {
            while (id.equals(topicId.get()) && shouldGoOn(current)) {
                if (current.poll()) {
                    problem = null;
                    failuresInARow.set(0);
                }
            }
        } finally {
            current.close(exit.getNow(Exit.HAND_OVER) == Exit.AS_LAST_NODE);
        }
    }

    private boolean shouldGoOn(TopicReader current) {
        return !exit.isDone() || (exit.join() == Exit.AS_LAST_NODE && !current.hasCaughtUp());
    }
}
