package dev.lifecycle.kafka.internal;

import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.internal.Threads;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;

/**
 * A copy of the consumer group's offsets in the bot's database. Kafka forgets the offsets of a group that has been
 * empty for a week. By then the inboxes have forgotten the ids of those records too, so they would run again.
 *
 * <p>Each offset, here and in Kafka, names the id of its topic. A topic that is deleted and created again has another
 * id, so old offsets never skip its records. Thread-safe; no call blocks.
 */
final class StoredOffsets {

    private static final String SPACE = "lifecycle cluster offsets";
    private static final char SEPARATOR = ':';

    /** One thread keeps the writes in order, and keeps a slow database from delaying the consumer. */
    private final Executor executor = Threads.pool(1, Threads.named("offsets"));

    private final ValueStore values;

    StoredOffsets(ValueStore values) {
        this.values = values;
    }

    /** An offset as it is committed to Kafka. */
    static OffsetAndMetadata toCommit(Uuid topicId, long offset) {
        return new OffsetAndMetadata(offset, topicId.toString());
    }

    /** Whether Kafka's offset is for that topic. One that names no id, such as one that an operator set, is trusted. */
    static boolean belongsTo(Uuid topicId, OffsetAndMetadata committed) {
        return committed.metadata().isEmpty() || committed.metadata().equals(topicId.toString());
    }

    /** The next offset to read, by partition. Empty where the broker gives topics no ids, as before Kafka 2.8. */
    CompletableFuture<Map<Integer, Long>> load(Uuid topicId) {
        if (Uuid.ZERO_UUID.equals(topicId)) {
            return CompletableFuture.completedFuture(Map.of());
        }
        String prefix = topicId.toString() + SEPARATOR;
        return CompletableFuture.supplyAsync(
                () -> {
                    Map<Integer, Long> offsets = new HashMap<>();
                    values.list(SPACE, "").forEach((partition, value) -> {
                        if (value.startsWith(prefix)) {
                            offsets.put(Integer.valueOf(partition), Long.valueOf(value.substring(prefix.length())));
                        }
                    });
                    return offsets;
                },
                executor);
    }

    /** Replaces the offsets of those partitions. */
    CompletableFuture<Void> save(Uuid topicId, Map<Integer, Long> offsets) {
        return CompletableFuture.runAsync(
                () -> offsets.forEach((partition, offset) ->
                        values.set(SPACE, partition.toString(), topicId.toString() + SEPARATOR + offset)),
                executor);
    }
}
