package dev.lifecycle.kafka.internal;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.InboxParts;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.internal.Deadline;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Prepares an account's topic, then keeps asking whether Kafka can be used and how many nodes there are. Thread-safe. */
final class BrokerMonitor implements Runnable {

    private static final Logger log = LoggerFactory.getLogger(BrokerMonitor.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final Duration PURGE_INTERVAL = Duration.ofSeconds(30);

    /**
     * How long Kafka may be unreachable before this node gives up its locks. If only this node is cut off, it is not
     * told that its partitions have moved, and their new owners wait for those locks.
     */
    private static final Duration SUSPEND_AFTER = Duration.ofSeconds(10);

    /** Completes after the first attempt. It fails if that shows that trying again is of no use. */
    final CompletableFuture<Void> firstContact = new CompletableFuture<>();

    /** Completes once the topic is there. */
    final CompletableFuture<RecordCodec> prepared = new CompletableFuture<>();

    private final InboxParts parts;
    private final int wantedPartitions;
    private final KafkaClients clients;
    private final PartitionInboxes partitions;
    private final String name;
    private volatile @Nullable Throwable problem = new IllegalStateException("Kafka has not answered yet");
    private volatile @Nullable TopicWriter writer;
    private volatile Uuid topicId = Uuid.ZERO_UUID;
    private volatile int nodes = 1;

    // Only the monitor's thread uses these.
    private @Nullable TopicAdmin topic;
    private Deadline suspendAt = Deadline.in(SUSPEND_AFTER);
    private long nextPurgeNanos;

    BrokerMonitor(
            InboxParts parts, String name, int wantedPartitions, KafkaClients clients, PartitionInboxes partitions) {
        this.parts = parts;
        this.wantedPartitions = wantedPartitions;
        this.clients = clients;
        this.partitions = partitions;
        this.name = name;
        this.nextPurgeNanos = parts.clock().nanos();
    }

    /** Runs until its thread is interrupted. */
    @Override
    public void run() {
        try {
            while (!firstContact.isCompletedExceptionally()) {
                attempt();
                firstContact.complete(null);
                var due = new CountDownLatch(1);
                parts.clock().schedule(parts.workers().timer(), INTERVAL, due::countDown);
                due.await();
            }
        } catch (InterruptedException | InterruptException stopped) {
            Thread.interrupted();
        } finally {
            Optional.ofNullable(writer).ifPresent(TopicWriter::close);
            Optional.ofNullable(topic).ifPresent(TopicAdmin::close);
        }
    }

    /** Null until the topic is there. */
    @Nullable
    TopicWriter writer() {
        return writer;
    }

    /** Why Kafka cannot be used, or null. */
    @Nullable
    Throwable problem() {
        return problem;
    }

    /** The id that the topic had at the last check. */
    Uuid topicId() {
        return topicId;
    }

    int nodes() {
        return nodes;
    }

    /** Stops the intake until the next check has gone well. */
    void failed(Throwable cause) {
        Throwable before = problem;
        problem = cause;
        if (before == null || !firstContact.isDone()) {
            log.error("The topic {} cannot be used, so intake pauses and keeps trying: {}", name, cause.toString());
        }
    }

    private void attempt() throws InterruptedException {
        try {
            inspect();
            suspendAt = Deadline.in(SUSPEND_AFTER);
            partitions.resume();
        } catch (InterruptException stopped) {
            throw stopped;
        } catch (ExecutionException | RuntimeException failure) {
            Throwable cause = Objects.requireNonNullElse(
                    failure instanceof ExecutionException ? failure.getCause() : null, failure);
            failed(cause);
            if (suspendAt.hasPassed()) {
                partitions.suspend();
            }
            if (cause instanceof SetupException) {
                firstContact.completeExceptionally(cause);
            } else if (cause instanceof AuthenticationException || cause instanceof AuthorizationException) {
                firstContact.completeExceptionally(new SetupException(
                        "Kafka refuses the bot: " + cause.getMessage() + ".",
                        "Check the Kafka credentials (spring.kafka), and their rights on the topic and group " + name
                                + ".",
                        cause));
            }
        }
    }

    private void inspect() throws InterruptedException, ExecutionException {
        if (topic == null) {
            topic = new TopicAdmin(name, clients.admin());
        }
        if (!prepared.isDone()) {
            ValueStore values = parts.storage().values(Inbox.accountOf(parts.adapter()));
            var records = new RecordCodec(parts.adapter(), name, topic.prepare(wantedPartitions, values));
            topicId = topic.check(records.partitions());
            writer = new TopicWriter(clients.producer(), records);
            prepared.complete(records);
        } else {
            topicId = topic.check(prepared.join().partitions());
        }
        int counted = topic.nodes();
        if (counted != nodes) {
            parts.adapter().shareLimits(counted);
            nodes = counted;
        }
        if (problem != null) {
            problem = null;
            log.info("Updates of {} pass through the topic {}", parts.adapter().name(), name);
        }
        if (partitions.holdsLock() && parts.clock().nanos() - nextPurgeNanos >= 0) {
            nextPurgeNanos = parts.clock().nanos() + PURGE_INTERVAL.toNanos();
            topic.purge(topicId);
        }
    }
}
