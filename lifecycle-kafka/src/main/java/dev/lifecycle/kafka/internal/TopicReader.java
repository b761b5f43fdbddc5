package dev.lifecycle.kafka.internal;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * Moves the records of this node's partitions into their inboxes, and commits an offset once they are stored. It never
 * waits for a handler. Used by one thread, except where a method says otherwise.
 */
final class TopicReader implements ConsumerRebalanceListener {

    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(1);

    /**
     * An inbox forgets an id some time after it has stored the update, whose redeliveries can enter the topic for a day.
     * So a record that is older than the rest of that time may be a repeat that the inbox no longer recognizes.
     */
    private static final Duration OLDEST_SURELY_RECOGNIZED = QueueStore.ID_RETENTION.minusDays(1);

    private final LifecycleClock clock;
    private final Consumer<byte[], byte[]> consumer;
    private final ReadProgress progress;
    private final RecordCodec records;
    private final PartitionInboxes partitions;
    private boolean joined;
    private boolean keepInboxes;
    private volatile long lag;

    TopicReader(
            Consumer<byte[], byte[]> consumer,
            ReadProgress progress,
            RecordCodec records,
            PartitionInboxes partitions,
            LifecycleClock clock) {
        this.clock = clock;
        this.consumer = consumer;
        this.progress = progress;
        this.records = records;
        this.partitions = partitions;
        consumer.subscribe(List.of(records.topic()), this);
    }

    /** Stores the records that have arrived, or waits briefly for some. Tells whether this node is a member of the group. */
    boolean poll() {
        progress.seekLoaded(withOpenInbox());
        Map<Boolean, List<TopicPartition>> byReadable = consumer.assignment().stream()
                .collect(Collectors.partitioningBy(partition -> isOpen(partition) && progress.isPositioned(partition)));
        consumer.resume(byReadable.get(true));
        consumer.pause(byReadable.get(false));
        ConsumerRecords<byte[], byte[]> batch = consumer.poll(POLL);

        Map<TopicPartition, CompletableFuture<?>> writes = new HashMap<>();
        batch.partitions().forEach(partition -> writes.put(partition, store(partition, batch.records(partition))));
        Deadline deadline = Deadline.in(KafkaClients.CALL_TIMEOUT);
        writes.forEach((partition, write) -> {
            List<ConsumerRecord<byte[], byte[]>> offered = batch.records(partition);
            if (deadline.await(write) && !write.isCompletedExceptionally()) {
                progress.advance(partition, offered.get(offered.size() - 1).offset() + 1);
            } else {
                // If the write succeeds after all, the inbox drops the second copies by their ids.
                consumer.seek(partition, offered.get(0).offset());
            }
        });
        progress.commitIfDue();
        lag = consumer.assignment().stream().mapToLong(this::knownLag).sum();
        return joined;
    }

    /** Whether no record is left that an inbox would take. */
    boolean hasCaughtUp() {
        List<TopicPartition> open = withOpenInbox();
        return open.stream().allMatch(progress::isPositioned)
                && consumer.endOffsets(open, KafkaClients.CALL_TIMEOUT).entrySet().stream()
                        .allMatch(end -> consumer.position(end.getKey(), KafkaClients.CALL_TIMEOUT) >= end.getValue());
    }

    /** Thread-safe. */
    long lag() {
        return lag;
    }

    /** Leaves the group. The inboxes are handed over, unless they are to be kept for a drain. */
    void close(boolean keep) {
        keepInboxes = keep;
        consumer.close(CloseOptions.timeout(LEAVE_TIMEOUT));
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> gained) {
        joined = true;
        // The poll that is under way would otherwise fetch from them before their offsets are loaded.
        consumer.pause(gained);
        progress.load(gained);
        gained.forEach(partition -> partitions.assign(partition.partition(), records.partitions()));
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> revoked) {
        progress.commitNow(LEAVE_TIMEOUT);
        onPartitionsLost(revoked);
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> lost) {
        progress.forget(lost);
        if (!keepInboxes) {
            lost.forEach(partition -> partitions.revoke(partition.partition()));
        }
    }

    private List<TopicPartition> withOpenInbox() {
        return consumer.assignment().stream().filter(this::isOpen).toList();
    }

    private boolean isOpen(TopicPartition partition) {
        return partitions.open(partition.partition()) != null;
    }

    private long knownLag(TopicPartition partition) {
        return consumer.currentLag(partition).orElse(0);
    }

    private CompletableFuture<?> store(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> offered) {
        Inbox inbox = partitions.open(partition.partition());
        if (inbox == null) {
            return CompletableFuture.failedFuture(new IllegalStateException("The inbox is not open"));
        }
        long recognizedSince = clock.millis() - OLDEST_SURELY_RECOGNIZED.toMillis();
        List<IncomingUpdate> updates = new ArrayList<>(offered.size());
        Set<String> possibleRepeats = new HashSet<>();
        for (ConsumerRecord<byte[], byte[]> record : offered) {
            if (RecordCodec.replayedId(record) == null) {
                IncomingUpdate update = records.updateIn(record);
                updates.add(update);
                if (record.timestamp() < recognizedSince) {
                    possibleRepeats.add(update.id());
                }
            }
        }
        CompletableFuture<?> write = inbox.accept(updates, possibleRepeats);
        for (ConsumerRecord<byte[], byte[]> record : offered) {
            String id = RecordCodec.replayedId(record);
            if (id != null) {
                write = write.thenCompose(before -> inbox.replay(id));
            }
        }
        return write;
    }
}
