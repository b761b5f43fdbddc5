package dev.lifecycle.kafka.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.UnreadableUpdate;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** A throw from here would have the same update offered, or the same record read, for ever. */
class RecordCodecTests {

    private static final byte[] PAYLOAD = {1, 2, 3};

    private final RecordCodec records = new RecordCodec(brokenBut(Adapter.class, Map.of()), "topic", 12);

    private static <T> T brokenBut(Class<T> type, Map<String, Object> answers) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (!answers.containsKey(method.getName())) {
                        throw new NoClassDefFoundError("a/parser/Of/RareUpdates");
                    }
                    return answers.get(method.getName());
                }));
    }

    @Test
    void anUpdateWhoseChatCannotBeReadIsWrittenUnderItsId() {
        var record = records.of(brokenBut(IncomingUpdate.class, Map.of("id", "7", "payload", PAYLOAD)));

        assertThat(record.key()).asString().isEqualTo("7");
        assertThat(record.value()).isEqualTo(PAYLOAD);
    }

    @Test
    void aRecordWhoseDecodingThrowsAnErrorIsAnUnreadableUpdate() {
        IncomingUpdate update = records.updateIn(new ConsumerRecord<>("topic", 3, 40, null, PAYLOAD));

        assertThat(update).isInstanceOf(UnreadableUpdate.class);
        assertThat(update.id()).isEqualTo("record-3-40");
    }
}
