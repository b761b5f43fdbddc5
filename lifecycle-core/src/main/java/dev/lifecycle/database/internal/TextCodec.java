package dev.lifecycle.database.internal;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes any Java string storable in a text column. A text that the database can hold is stored as it is, which is also
 * how schema version 1 stored it. Any other is stored as a marker followed by ASCII, with a backslash and four hex digits
 * for each other character.
 *
 * @param charset the database's
 * @param holdsNul whether its texts can contain the character 0
 */
record TextCodec(Charset charset, boolean holdsNul) {

    static final TextCodec SQLITE = new TextCodec(StandardCharsets.UTF_8, true);

    private static final String MARKER = "\033escaped:";
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-9a-f]{4})");
    private static final char LAST_ASCII = 127;

    /** The codec for a value of PostgreSQL's {@code server_encoding}. */
    static TextCodec forPostgres(String encoding) {
        String name = switch (encoding) {
            // SQL_ASCII keeps the driver's UTF-8 bytes unconverted.
            case "UTF8", "SQL_ASCII" -> "UTF-8";
            case "LATIN7" -> "ISO-8859-13";
            case "WIN866" -> "IBM866";
            default ->
                encoding.replace("WIN", "windows-").replace("KOI8", "KOI8-").replace('_', '-');
        };
        return new TextCodec(Charset.isSupported(name) ? Charset.forName(name) : StandardCharsets.US_ASCII, false);
    }

    String encode(String text) {
        if (isStorable(text) && !text.startsWith(MARKER)) {
            return text;
        }
        var escaped = new StringBuilder(MARKER);
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == 0 || next == '\\' || next > LAST_ASCII) {
                escaped.append('\\').append(HexFormat.of().toHexDigits(next));
            } else {
                escaped.append(next);
            }
        }
        return escaped.toString();
    }

    String decode(String stored) {
        if (!stored.startsWith(MARKER)) {
            return stored;
        }
        return ESCAPE.matcher(stored.substring(MARKER.length()))
                .replaceAll(escape ->
                        Matcher.quoteReplacement(String.valueOf((char) HexFormat.fromHexDigits(escape.group(1)))));
    }

    private boolean isStorable(String text) {
        if (!holdsNul && text.indexOf('\0') >= 0) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > LAST_ASCII) {
                return new String(text.getBytes(charset), charset).equals(text);
            }
        }
        return true;
    }
}
