package dev.lifecycle.kafka.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.internal.Deadline;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How far the records of one consumer's partitions are in the inboxes. It records that in Kafka and in the
 * {@link StoredOffsets}, and starts a newly assigned partition at the later of the two. Used by the consumer's thread.
 */
final class ReadProgress {

    private static final Logger log = LoggerFactory.getLogger(ReadProgress.class);

    /** After a crash the records since the last commit are read again, and the inboxes drop them by their ids. */
    private static final Duration COMMIT_INTERVAL = Duration.ofMillis(500);

    private static final long UNKNOWN = -1;

    private final Map<TopicPartition, CompletableFuture<Map<Integer, Long>>> loading = new HashMap<>();
    private final Map<TopicPartition, Long> next = new HashMap<>();
    private final Map<TopicPartition, Long> saved = new HashMap<>();
    private final Consumer<?, ?> consumer;
    private final StoredOffsets offsets;
    private final Uuid topicId;
    private CompletableFuture<Void> saving = CompletableFuture.completedFuture(null);
    private Deadline nextCommit = Deadline.in(Duration.ZERO);
    private boolean commitDue;

    ReadProgress(Consumer<?, ?> consumer, StoredOffsets offsets, Uuid topicId) {
        this.consumer = consumer;
        this.offsets = offsets;
        this.topicId = topicId;
    }

    /** Begins to load the offsets of newly assigned partitions. */
    void load(Collection<TopicPartition> partitions) {
        if (!partitions.isEmpty()) {
            CompletableFuture<Map<Integer, Long>> load = offsets.load(topicId);
            partitions.forEach(partition -> loading.put(partition, load));
        }
    }

    /**
     * Moves the consumer to where each of these partitions goes on, if that has been loaded since the last call.
     *
     * @throws CompletionException if the database could not be read
     */
    void seekLoaded(Collection<TopicPartition> partitions) {
        Set<TopicPartition> loaded = partitions.stream()
                .filter(partition ->
                        loading.containsKey(partition) && loading.get(partition).isDone())
                .collect(Collectors.toSet());
        if (loaded.isEmpty()) {
            return;
        }
        Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(loaded, KafkaClients.CALL_TIMEOUT);
        for (TopicPartition partition : loaded) {
            Map<Integer, Long> inDatabase =
                    requireNonNull(loading.remove(partition)).join();
            seek(partition, inDatabase.getOrDefault(partition.partition(), UNKNOWN), committed.get(partition));
        }
    }

    private void seek(TopicPartition partition, long inDatabase, @Nullable OffsetAndMetadata committed) {
        long inKafka = committed != null && StoredOffsets.belongsTo(topicId, committed) ? committed.offset() : UNKNOWN;
        long start = Math.max(inDatabase, inKafka);
        if (start == UNKNOWN) {
            consumer.seekToBeginning(List.of(partition));
        } else {
            consumer.seek(partition, start);
            saved.put(partition, inDatabase);
            advance(partition, start);
        }
    }

    /** Whether the partition may be read. */
    boolean isPositioned(TopicPartition partition) {
        return !loading.containsKey(partition);
    }

    /** Notes that all records before the offset are in the partition's inbox. */
    void advance(TopicPartition partition, long offset) {
        next.put(partition, offset);
        commitDue = true;
    }

    /** Records the progress in the background, at most once in an interval. */
    void commitIfDue() {
        if (next.isEmpty() || !nextCommit.hasPassed()) {
            return;
        }
        nextCommit = Deadline.in(COMMIT_INTERVAL);
        if (saving.isDone()) {
            save();
        }
        if (commitDue) {
            commitDue = false;
            consumer.commitAsync(toCommit(), (committed, failure) -> commitDue |= failure != null);
        }
    }

    /** Records the progress now, before partitions go to another node. A failure only makes that node read more. */
    void commitNow(Duration timeout) {
        save();
        try {
            consumer.commitSync(toCommit(), timeout);
        } catch (KafkaException failure) {
            log.debug("Could not commit the last offsets of {}", next.keySet(), failure);
        }
        Deadline.in(timeout).await(saving);
    }

    /** Forgets partitions that are no longer assigned. */
    void forget(Collection<TopicPartition> partitions) {
        loading.keySet().removeAll(partitions);
        next.keySet().removeAll(partitions);
        saved.keySet().removeAll(partitions);
    }

    private void save() {
        // After a failed write, or while one may still fail, it is not known what the database has.
        if (!saving.isDone() || saving.isCompletedExceptionally()) {
            saved.clear();
        }
        Map<Integer, Long> changed = new HashMap<>();
        next.forEach((partition, offset) -> {
            if (!offset.equals(saved.put(partition, offset))) {
                changed.put(partition.partition(), offset);
            }
        });
        if (!changed.isEmpty()) {
            saving = offsets.save(topicId, changed);
        }
    }

    private Map<TopicPartition, OffsetAndMetadata> toCommit() {
        return next.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> StoredOffsets.toCommit(topicId, entry.getValue())));
    }
}
