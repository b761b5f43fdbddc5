package dev.lifecycle.bot.internal.run;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.bot.message.Content;
import java.io.IOException;
import java.io.InputStream;

/** Reads a user's file into memory, up to a limit. */
final class FileReading {

    private static final int KILOBYTE = 1 << 10;
    private static final int MEGABYTE = 1 << 20;

    private FileReading() {}

    /** The stated size may be missing or wrong, so the bytes are counted too. */
    static byte[] read(Adapter adapter, Content.File file, int maxBytes, UpdateContext context) throws IOException {
        if (maxBytes < 1) {
            throw new IllegalArgumentException("The limit on a file's size must be positive, not " + maxBytes);
        }
        if (file.size() <= maxBytes) {
            try (InputStream content = adapter.openFile(file)) {
                byte[] bytes = content.readNBytes(maxBytes);
                if (content.read() < 0) {
                    return bytes;
                }
            }
        }
        throw new UserError(context.translate("lifecycle.file.large", roundedDown(maxBytes)));
    }

    private static String roundedDown(int bytes) {
        if (bytes % MEGABYTE == 0 || bytes > 10 * MEGABYTE) {
            return bytes / MEGABYTE + " MB";
        }
        return bytes < KILOBYTE ? bytes + " B" : bytes / KILOBYTE + " kB";
    }
}
