package dev.lifecycle.kafka.internal;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.SceneEvent;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * How updates are written to a topic. The value is the platform's own payload, and the key its chat, so that urgent
 * updates and cancellations reach the node that runs the chat.
 */
record RecordCodec(Adapter adapter, String topic, int partitions) {

    /** Marks the request to run a failed update again, and holds its id. */
    private static final String REPLAY = "lifecycle-replay";

    String keyOf(IncomingUpdate update) {
        try {
            return Objects.requireNonNullElse(Inbox.orderedBy(adapter, update), update.id());
        } catch (RuntimeException | Error cause) {
            // The inbox that gets it meets the same throw, and keeps it among the failed.
            return Inbox.unreadable(update.id(), update.payload(), cause).id();
        }
    }

    /** Chooses the partition itself, because Kafka's choice for a key changes when partitions are added. */
    ProducerRecord<byte[], byte[]> of(IncomingUpdate update) {
        byte[] key = keyOf(update).getBytes(StandardCharsets.UTF_8);
        return new ProducerRecord<>(topic, Utils.toPositive(Utils.murmur2(key)) % partitions, key, update.payload());
    }

    ProducerRecord<byte[], byte[]> replayOf(String id, byte[] payload) {
        ProducerRecord<byte[], byte[]> record = of(decode(id, payload));
        record.headers().add(REPLAY, id.getBytes(StandardCharsets.UTF_8));
        return record;
    }

    /** The id of the update to run again, or null if the record is an update. */
    static @Nullable String replayedId(ConsumerRecord<byte[], byte[]> record) {
        Header header = record.headers().lastHeader(REPLAY);
        return header == null || header.value() == null ? null : new String(header.value(), StandardCharsets.UTF_8);
    }

    /** Never fails: a record that is no update becomes an unreadable one, named after its place. */
    IncomingUpdate updateIn(ConsumerRecord<byte[], byte[]> record) {
        return decode(
                "record-" + record.partition() + "-" + record.offset(),
                Objects.requireNonNullElse(record.value(), new byte[0]));
    }

    private IncomingUpdate decode(String idIfUnreadable, byte[] payload) {
        try {
            return SceneEvent.decode(payload, adapter);
        } catch (Exception | Error cause) {
            return Inbox.unreadable(idIfUnreadable, payload, cause);
        }
    }
}
