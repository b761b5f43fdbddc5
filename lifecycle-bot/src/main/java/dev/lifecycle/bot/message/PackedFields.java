package dev.lifecycle.bot.message;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Packs texts into bytes, each as its length and its UTF-8. A length past 127 takes two bytes, the first with its top bit set. */
final class PackedFields {

    private static final int LONG_FORM = 0x80;

    private PackedFields() {}

    /** Each text must take less than 32 KiB. */
    static byte[] pack(List<String> fields) {
        var bytes = new ByteArrayOutputStream();
        for (String field : fields) {
            byte[] utf8 = field.getBytes(StandardCharsets.UTF_8);
            if (utf8.length >= LONG_FORM) {
                bytes.write(LONG_FORM | (utf8.length >> Byte.SIZE));
            }
            bytes.write(utf8.length);
            bytes.writeBytes(utf8);
        }
        return bytes.toByteArray();
    }

    /** The texts from that index on; none if the bytes are not in this form. */
    static List<String> unpack(byte[] bytes, int from) {
        List<String> fields = new ArrayList<>();
        int at = from;
        while (at < bytes.length) {
            int length = Byte.toUnsignedInt(bytes[at++]);
            if (length >= LONG_FORM && at < bytes.length) {
                length = ((length - LONG_FORM) << Byte.SIZE) | Byte.toUnsignedInt(bytes[at++]);
            }
            if (at + length > bytes.length) {
                return List.of();
            }
            fields.add(new String(bytes, at, length, StandardCharsets.UTF_8));
            at += length;
        }
        return fields;
    }
}
