package dev.lifecycle.bot.message;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Packs texts into bytes, each as a length byte and its UTF-8. */
final class PackedFields {

    private PackedFields() {}

    static byte[] pack(List<String> fields) {
        var bytes = new ByteArrayOutputStream();
        for (String field : fields) {
            byte[] utf8 = field.getBytes(StandardCharsets.UTF_8);
            bytes.write(utf8.length);
            bytes.writeBytes(utf8);
        }
        return bytes.toByteArray();
    }

    /** The texts from that index on; none if the bytes are not in this form. */
    static List<String> unpack(byte[] bytes, int from) {
        List<String> fields = new ArrayList<>();
        for (int at = from; at < bytes.length; at += 1 + bytes[at]) {
            if (bytes[at] < 0 || at + bytes[at] >= bytes.length) {
                return List.of();
            }
            fields.add(new String(bytes, at + 1, bytes[at], StandardCharsets.UTF_8));
        }
        return fields;
    }
}
