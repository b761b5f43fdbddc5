package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * The forms of a message's {@code partIds}, which the outbox stores. An ordinary message is its {@code message_id}. Others have a
 * prefix, as Telegram has other calls for them.
 */
final class PartIds {

    /** Stands for a message that was posted but has no id in its chat. */
    static final String NONE = "0";

    static final String INLINE = "inline:";
    static final String EPHEMERAL = "ephemeral:";

    /** Comes before any other form, and marks a file among several parts, which an edit of the text leaves alone. */
    static final String FILE = "file:";

    private PartIds() {}

    /** That of a message, or of any other object that names one; null if it names none. */
    static @Nullable String of(JsonNode message) {
        if (message.has("inline_message_id")) {
            return INLINE + message.get("inline_message_id").asText();
        }
        long ephemeral = message.path("ephemeral_message_id").asLong();
        long id = message.path("message_id").asLong();
        if (ephemeral != 0) {
            return EPHEMERAL + ephemeral;
        }
        return id == 0 ? null : Long.toString(id);
    }

    static String withoutFileMark(String id) {
        return id.startsWith(FILE) ? id.substring(FILE.length()) : id;
    }

    /** The {@code message_id}; 0 for a message that has none. */
    static long number(@Nullable String id) {
        String plain = id == null ? "" : withoutFileMark(id);
        return plain.matches("\\d{1,18}") ? Long.parseLong(plain) : 0;
    }
}
