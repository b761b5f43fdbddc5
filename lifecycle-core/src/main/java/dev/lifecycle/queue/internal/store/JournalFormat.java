package dev.lifecycle.queue.internal.store;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.queue.spi.StoredEntry;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of one commit in a {@link Journal}: the count of finished positions, those positions, and then the entries
 * that arrived. Texts are UTF-16 code units behind their count, so that any Java string comes back as it was.
 */
final class JournalFormat {

    private static final int NO_TEXT = -1;
    private static final int FIXED_BYTES_PER_ENTRY = 2 * Long.BYTES + 4 * Integer.BYTES;

    private JournalFormat() {}

    /** How many bytes these entries take. */
    static long sizeOf(List<StoredEntry> entries) {
        long size = 0;
        for (StoredEntry entry : entries) {
            String lane = entry.lane();
            long characters = (long) entry.id().length() + (lane == null ? 0 : lane.length());
            size += FIXED_BYTES_PER_ENTRY + characters * Character.BYTES + entry.payload().length;
        }
        return size;
    }

    static byte[] encode(Collection<Long> finished, List<StoredEntry> arrived) {
        var out = ByteBuffer.allocate(
                Math.toIntExact(Integer.BYTES + (long) finished.size() * Long.BYTES + sizeOf(arrived)));
        out.putInt(finished.size());
        finished.forEach(out::putLong);
        for (StoredEntry entry : arrived) {
            out.putLong(entry.position());
            putText(out, entry.id());
            putText(out, entry.lane());
            out.putInt(entry.payload().length).put(entry.payload());
            out.putInt(entry.attempts()).putLong(entry.receivedAtMillis());
        }
        return out.array();
    }

    /** Makes the commit's changes to the unfinished entries, which are by position. */
    static void apply(byte[] changes, Map<Long, StoredEntry> unfinished) {
        var in = ByteBuffer.wrap(changes);
        for (int left = in.getInt(); left > 0; left--) {
            unfinished.remove(in.getLong());
        }
        while (in.hasRemaining()) {
            long position = in.getLong();
            String id = requireNonNull(getText(in));
            String lane = getText(in);
            byte[] payload = new byte[in.getInt()];
            in.get(payload);
            unfinished.put(position, new StoredEntry(position, id, lane, payload, in.getInt(), in.getLong()));
        }
    }

    private static void putText(ByteBuffer out, @Nullable String text) {
        if (text == null) {
            out.putInt(NO_TEXT);
            return;
        }
        out.putInt(text.length());
        for (int i = 0; i < text.length(); i++) {
            out.putChar(text.charAt(i));
        }
    }

    private static @Nullable String getText(ByteBuffer in) {
        int length = in.getInt();
        if (length == NO_TEXT) {
            return null;
        }
        char[] text = new char[length];
        for (int i = 0; i < length; i++) {
            text[i] = in.getChar();
        }
        return new String(text);
    }
}
