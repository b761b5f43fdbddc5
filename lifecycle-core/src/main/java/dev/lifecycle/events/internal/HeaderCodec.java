package dev.lifecycle.events.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The first line of a stored event, which is its header as JSON. Without a trace or baggage, all new events of one name and class have
 * the same line for a handler, so those lines are converted once. Thread-safe.
 */
final class HeaderCodec {

    /** An application may make up names without end. */
    private static final int MOST_KEPT = 1000;

    private final JsonMapper json = JsonMapper.builder()
            .changeDefaultPropertyInclusion(included -> included.withValueInclusion(JsonInclude.Include.NON_DEFAULT))
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();
    private final Map<List<@Nullable String>, byte[]> lines = new ConcurrentHashMap<>();
    private final Map<String, EventHeader> headers = new ConcurrentHashMap<>();

    /** The line, without its end. The caller must not change it. */
    byte[] write(EventHeader header) {
        if (!header.isUsual()) {
            return json.writeValueAsBytes(header);
        }
        List<@Nullable String> key = Arrays.asList(header.event(), header.type(), header.handler());
        byte[] line = lines.get(key);
        if (line == null) {
            line = json.writeValueAsBytes(header);
            keep(lines, key, line);
        }
        return line;
    }

    /** Reads the line with which the entry begins. */
    EventHeader read(byte[] entry, int length) {
        String key = new String(entry, 0, length, ISO_8859_1);
        EventHeader header = headers.get(key);
        if (header == null) {
            header = json.readValue(entry, 0, length, EventHeader.class);
            if (header.isUsual()) {
                keep(headers, key, header);
            }
        }
        return header;
    }

    private static <K, V> void keep(Map<K, V> kept, K key, V value) {
        if (kept.size() >= MOST_KEPT) {
            kept.clear();
        }
        kept.put(key, value);
    }
}
