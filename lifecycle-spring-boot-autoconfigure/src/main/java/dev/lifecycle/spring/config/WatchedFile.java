package dev.lifecycle.spring.config;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The watched file as a property source: its last good values. */
final class WatchedFile extends ChangingSource {

    static final String NAME = "lifecycleWatchedFile";

    /** Also the most that a Kubernetes ConfigMap holds. */
    private static final int MOST_BYTES = 1 << 20;

    private static final Pattern NOT_TEXT = Pattern.compile("[\\x{FFFD}\\p{Cc}&&[^\\t\\n\\f]]");

    /** Comes with text copied from a web page. It looks like a space, and no format takes it for one. */
    private static final char NO_BREAK_SPACE = '\u00A0';

    final Path path;
    private final Format format;

    @GuardedBy("this")
    private String goodText;

    WatchedFile(Path path) throws BadFileException {
        super(NAME);
        this.path = path;
        this.format = Format.of(path);
        this.goodText = read();
        this.values = parse(goodText);
    }

    /** The text, with plain line ends and no byte-order mark. Links are followed afresh each time. */
    String read() throws BadFileException {
        if (!Files.isRegularFile(path)) {
            throw new BadFileException(Files.exists(path) ? "it is not a regular file" : "it does not exist");
        }
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new BadFileException("it is larger than 1 MiB");
            }
            String text = new String(bytes, StandardCharsets.UTF_8)
                    .replace("\r\n", "\n")
                    .replace('\r', '\n');
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (IOException unreadable) {
            throw new BadFileException(
                    "it cannot be read (" + unreadable.getClass().getSimpleName() + ")");
        }
    }

    /** Takes the values of the text if it is sound, whole and valid, and returns those that they replace. */
    synchronized Values update(String text, Bindings bindings) throws BadFileException, InvalidValuesException {
        Values before = values;
        if (text.equals(goodText)) {
            return before;
        }
        if (text.isBlank() && !goodText.isBlank()) {
            throw new BadFileException("it is empty (to drop every value, leave a comment in it)");
        }
        Values parsed = parse(text);
        // Most beginnings of a file are well-formed, so the parser cannot tell that the rest is missing.
        boolean lostItsEnd = goodText.endsWith("\n") && !text.endsWith("\n");
        if (lostItsEnd && (!parsed.hasAllNamesOf(before) || (goodText.startsWith(text) && !parsed.sameAs(before)))) {
            throw BadFileException.atOffset(
                    text, text.length(), "looks cut off (if the file is whole, end it with a line break)");
        }
        bindings.change(this, parsed);
        goodText = text;
        return before;
    }

    private Values parse(String text) throws BadFileException {
        Matcher damage = NOT_TEXT.matcher(text);
        if (damage.find()) {
            throw BadFileException.atOffset(
                    text, damage.start(), "is not UTF-8 text, or holds a control character (save the file as UTF-8)");
        }
        Map<String, String> parsed;
        try {
            parsed = format.parse(text);
        } catch (BadFileException bad) {
            throw text.indexOf(NO_BREAK_SPACE) < 0
                    ? bad
                    : new BadFileException(bad.getMessage() + ", and "
                            + noBreakSpaceAt(text, text.indexOf(NO_BREAK_SPACE)).getMessage());
        }
        for (String name : parsed.keySet()) {
            int odd = name.indexOf(NO_BREAK_SPACE);
            if (odd >= 0) {
                // Only that part of the name, since YAML spreads the whole over several lines.
                int written = text.indexOf(name.substring(name.lastIndexOf('.', odd) + 1, odd + 1));
                throw noBreakSpaceAt(text, Math.max(written, text.indexOf(NO_BREAK_SPACE)));
            }
            if (name.startsWith("spring.config.") || name.startsWith("spring.profiles.")) {
                throw new BadFileException("it sets " + name + ", which works only in the application's own files");
            }
        }
        return new Values(parsed);
    }

    private static BadFileException noBreakSpaceAt(String text, int offset) {
        return BadFileException.atOffset(
                text, Math.max(0, offset), "has a no-break space (outside a value, type a plain one)");
    }
}
