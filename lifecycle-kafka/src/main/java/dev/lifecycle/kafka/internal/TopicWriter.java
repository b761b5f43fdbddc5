package dev.lifecycle.kafka.internal;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.internal.KeyedExecutor;
import dev.lifecycle.internal.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Writes updates to the topic. Thread-safe; no call blocks.
 *
 * <p>A chat's update is sent only once Kafka has acknowledged the one before it, and not at all if an earlier one of
 * its batch has failed. So a batch that is offered again adds repeats, which the inbox drops, and never changes the order.
 */
final class TopicWriter {

    private final ThreadPoolExecutor sender = Threads.pool(1, Threads.named("publisher"));
    private final KeyedExecutor<String> chats = new KeyedExecutor<>(sender, 1);
    private final Producer<byte[], byte[]> producer;
    private final RecordCodec records;

    TopicWriter(Producer<byte[], byte[]> producer, RecordCodec records) {
        this.producer = producer;
        this.records = records;
    }

    /** Completes when Kafka has them all. */
    CompletableFuture<Void> publish(List<? extends IncomingUpdate> updates) {
        var batch = new CompletableFuture<Void>();
        CompletableFuture<?>[] sent = updates.stream()
                .map(update -> queue(records.keyOf(update), records.of(update), batch))
                .toArray(CompletableFuture[]::new);
        CompletableFuture.allOf(sent).thenRun(() -> batch.complete(null));
        return batch;
    }

    CompletableFuture<Void> requestReplay(String id, byte[] payload) {
        var request = new CompletableFuture<Void>();
        queue(id, records.replayOf(id, payload), request).thenRun(() -> request.complete(null));
        return request;
    }

    /** Completes when nothing that was published so far is under way. */
    CompletableFuture<Void> whenSettled() {
        List<CompletableFuture<Void>> ends = new ArrayList<>();
        for (String key : chats.busyKeys()) {
            var end = new CompletableFuture<Void>();
            ends.add(end);
            chats.submit(key, () -> {
                end.complete(null);
                return null;
            });
        }
        return CompletableFuture.allOf(ends.toArray(CompletableFuture[]::new));
    }

    /** Fails what is unsent. The sender's thread ends by itself once it is idle. */
    void close() {
        producer.close(Duration.ZERO);
    }

    /** The result never fails. A failure goes to the batch, before the key's next record gets its turn. */
    private CompletableFuture<Void> queue(
            String key, ProducerRecord<byte[], byte[]> record, CompletableFuture<Void> batch) {
        var over = new CompletableFuture<Void>();
        chats.submit(key, () -> {
            try {
                if (batch.isDone()) {
                    over.complete(null);
                } else {
                    producer.send(record, (written, failure) -> {
                        if (failure != null) {
                            batch.completeExceptionally(failure);
                        }
                        over.complete(null);
                    });
                }
            } catch (RuntimeException failure) {
                batch.completeExceptionally(failure);
                over.complete(null);
            }
            return over;
        });
        return over;
    }
}
