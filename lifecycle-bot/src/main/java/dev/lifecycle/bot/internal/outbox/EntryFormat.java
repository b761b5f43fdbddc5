package dev.lifecycle.bot.internal.outbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.internal.StoredJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The bytes of an outbox entry: a version, the length of a JSON object, that object, and the attachments that it points to.
 * A reader passes over fields that it does not know, so an optional field needs no new version.
 */
final class EntryFormat {

    private static final byte VERSION = 1;
    private static final int HEAD = 1 + Integer.BYTES;

    private EntryFormat() {}

    /** Collects one entry. Not thread-safe. */
    static final class Writer {

        final ObjectNode json = StoredJson.MAPPER.createObjectNode();
        private final List<byte[]> attachments = new ArrayList<>(1);
        private int attached;

        /** A writer that starts with all of that entry. */
        static Writer copyOf(Reader original) {
            var copy = new Writer();
            copy.json.setAll((ObjectNode) original.json);
            copy.attachments.add(Arrays.copyOfRange(original.entry, original.attachmentsAt, original.entry.length));
            copy.attached = original.entry.length - original.attachmentsAt;
            return copy;
        }

        /** Adds the bytes, and puts their place into the field. */
        void attach(ObjectNode parent, String field, byte[] bytes) {
            parent.putArray(field).add(attached).add(bytes.length);
            attachments.add(bytes);
            attached += bytes.length;
        }

        byte[] toBytes() {
            byte[] text;
            try {
                text = StoredJson.MAPPER.writeValueAsBytes(json);
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
            ByteBuffer entry = ByteBuffer.allocate(HEAD + text.length + attached)
                    .put(VERSION)
                    .putInt(text.length)
                    .put(text);
            attachments.forEach(entry::put);
            return entry.array();
        }
    }

    /** One entry, with its JSON read. */
    static final class Reader {

        final JsonNode json;
        private final byte[] entry;
        private final int attachmentsAt;

        Reader(byte[] entry) throws IOException {
            if (entry.length < HEAD || entry[0] != VERSION) {
                throw new IOException("The entry is damaged, or a newer release of Lifecycle has stored it");
            }
            int length = ByteBuffer.wrap(entry).getInt(1);
            this.json = StoredJson.MAPPER.readTree(entry, HEAD, length);
            this.entry = entry;
            this.attachmentsAt = HEAD + length;
        }

        /** The bytes at the place that {@link Writer#attach} wrote. */
        byte[] attachment(JsonNode place) {
            int from = attachmentsAt + place.required(0).asInt();
            int length = place.required(1).asInt();
            Objects.checkFromIndexSize(from, length, entry.length);
            return Arrays.copyOfRange(entry, from, from + length);
        }
    }
}
