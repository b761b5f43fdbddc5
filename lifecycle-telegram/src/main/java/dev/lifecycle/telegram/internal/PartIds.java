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

    /** Followed by the {@code ephemeral_message_id}, a colon, and the id of the user who sees the message. */
    static final String EPHEMERAL = "ephemeral:";

    /** Comes before any other form, and marks a file among several parts, which an edit of the text leaves alone. */
    static final String FILE = "file:";

    private PartIds() {}

    /**
     * That of a message, or of any other object that names one; null if it names none.
     *
     * @param reader the user who sees it, if it is ephemeral
     */
    static @Nullable String of(JsonNode message, JsonNode reader) {
        if (message.has("inline_message_id")) {
            return INLINE + message.get("inline_message_id").asText();
        }
        long ephemeral = message.path("ephemeral_message_id").asLong();
        long id = message.path("message_id").asLong();
        if (ephemeral != 0) {
            return EPHEMERAL + ephemeral + ":" + reader.path("id").asLong();
        }
        return id == 0 ? null : Long.toString(id);
    }

    static String withoutFileMark(String id) {
        return id.startsWith(FILE) ? id.substring(FILE.length()) : id;
    }

    /** The {@code ephemeral_message_id} in the id of an ephemeral message. */
    static long ephemeralNumber(String id) {
        return field(id, 1);
    }

    /** The user in the id of an ephemeral message; 0 if Telegram did not name one. */
    static long readerOf(String id) {
        return field(id, 2);
    }

    private static long field(String id, int index) {
        String[] fields = id.split(":", -1);
        return index < fields.length ? number(fields[index]) : 0;
    }

    /** The {@code message_id}; 0 for a message that has none. */
    static long number(@Nullable String id) {
        String plain = id == null ? "" : withoutFileMark(id);
        return plain.matches("\\d{1,18}") ? Long.parseLong(plain) : 0;
    }
}
