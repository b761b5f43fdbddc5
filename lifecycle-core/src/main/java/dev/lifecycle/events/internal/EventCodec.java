package dev.lifecycle.events.internal;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import dev.lifecycle.internal.Failures;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The stored form of an event: its header as a line of JSON, and then its payload as JSON. The mappers are Lifecycle's
 * own, so that no setting of the application's changes what a stored event means. Thread-safe.
 */
final class EventCodec {

    private final JsonMapper json = JsonMapper.builder()
            .findAndAddModules()
            // Otherwise a field that has no getter would be lost without a word.
            .changeDefaultVisibility(visible -> visible.withFieldVisibility(JsonAutoDetect.Visibility.ANY))
            // An event that was stored before its class gained a field must stay readable.
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
            .build();

    private final HeaderCodec headers = new HeaderCodec();
    private final Map<Class<?>, ObjectReader> readers = new ConcurrentHashMap<>();

    /** For the classes whose every value is known to come back as it was. */
    private final Map<Class<?>, ObjectWriter> proven = new ConcurrentHashMap<>();

    private final int maxPayloadBytes;

    EventCodec(int maxPayloadBytes) {
        this.maxPayloadBytes = maxPayloadBytes;
    }

    /**
     * The payload's JSON.
     *
     * @throws IllegalArgumentException if that is too large, or does not give back such a payload
     */
    byte[] write(Object payload, Class<?> type) {
        byte[] body;
        Object copy;
        try {
            var output = new LimitedOutput(maxPayloadBytes);
            ObjectWriter writer = proven.get(type);
            if (writer != null) {
                writer.writeValue(output, payload);
                return output.toByteArray();
            }
            json.writeValue(output, payload);
            body = output.toByteArray();
            copy = read(body, type);
        } catch (JacksonException | TooLarge failure) {
            throw refusal(type, failure);
        }
        if (payload.equals(copy)) {
            if (PayloadClasses.isPlainRecord(type)) {
                proven.put(type, json.writerFor(type));
            }
        } else {
            Set<Class<?>> lost = PayloadClasses.within(payload);
            lost.removeAll(PayloadClasses.within(copy));
            if (!lost.isEmpty()) {
                throw new IllegalArgumentException(("A %s cannot be stored: the %s in it would come back as another "
                                + "class. Use a record whose components declare their exact types.")
                        .formatted(type.getName(), lost.iterator().next().getName()));
            }
        }
        return body;
    }

    private IllegalArgumentException refusal(Class<?> type, RuntimeException failure) {
        if (Failures.chain(failure).anyMatch(TooLarge.class::isInstance)) {
            return new IllegalArgumentException(("A %s cannot be stored: its JSON has more than %d bytes. Put an id in "
                            + "the event instead of the data, or raise lifecycle.events.max-payload-size.")
                    .formatted(type.getName(), maxPayloadBytes));
        }
        return new IllegalArgumentException(
                "A %s cannot be stored as JSON and read back: %s".formatted(type.getName(), failure.getMessage()),
                failure);
    }

    Object read(byte[] body, Class<?> type) {
        return readers.computeIfAbsent(type, json::readerFor).readValue(body);
    }

    byte[] join(EventHeader header, byte[] body) {
        byte[] line = headers.write(header);
        byte[] entry = Arrays.copyOf(line, line.length + 1 + body.length);
        entry[line.length] = '\n';
        System.arraycopy(body, 0, entry, line.length + 1, body.length);
        return entry;
    }

    EventHeader headerOf(byte[] entry) {
        return headers.read(entry, endOfHeader(entry));
    }

    @Nullable
    EventHeader headerIfReadable(byte[] entry) {
        try {
            return headerOf(entry);
        } catch (RuntimeException malformed) {
            return null;
        }
    }

    static byte[] bodyOf(byte[] entry) {
        return Arrays.copyOfRange(entry, endOfHeader(entry) + 1, entry.length);
    }

    private static int endOfHeader(byte[] entry) {
        for (int i = 0; i < entry.length; i++) {
            if (entry[i] == '\n') {
                return i;
            }
        }
        throw new IllegalArgumentException("The entry is not a stored event: it has no header");
    }

    private static final class TooLarge extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** Ends the writing at the limit, so that a huge payload costs no more than a large one. */
    private static final class LimitedOutput extends ByteArrayOutputStream {

        private final int limit;

        LimitedOutput(int limit) {
            this.limit = limit;
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            if (length > limit - count) {
                throw new TooLarge();
            }
            super.write(bytes, offset, length);
        }
    }
}
