package dev.lifecycle.webchat.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.message.Media;
import java.nio.file.Files;
import java.util.List;

/** The files of a message. A page fetches and stores an upload, and shows a URL from where it is. */
public final class PageFiles {

    private static final int MOST_BYTES = 20 * 1024 * 1024;

    private PageFiles() {}

    /** Throws an {@link IllegalArgumentException} for a file that the page could not show. */
    public static void check(List<Media> files) {
        for (Media file : files) {
            if (file.source() instanceof Media.Remote remote) {
                if (!remote.idOrUrl().matches("(?i)https?://\\S+")) {
                    throw new IllegalArgumentException(
                            "The web chat has no file ids: send the file's content or its HTTP URL");
                }
            } else if (sizeOf(file) > MOST_BYTES) {
                throw new IllegalArgumentException("The web chat takes files of up to 20 MB: send a URL instead");
            }
        }
    }

    private static long sizeOf(Media file) {
        if (file.source() instanceof Media.Local local) {
            if (!Files.isRegularFile(local.file()) || !Files.isReadable(local.file())) {
                throw new IllegalArgumentException("The file " + local.file() + " cannot be read");
            }
            return local.file().toFile().length();
        }
        return ((Media.Bytes) file.source()).content().length;
    }

    static ObjectNode describe(Media file) {
        ObjectNode json = PageJson.object().put("kind", PageJson.nameOf(file.kind()));
        if (file.source() instanceof Media.Remote remote) {
            return json.put("url", remote.idOrUrl());
        }
        return json.put(
                "name",
                file.source() instanceof Media.Local local
                        ? String.valueOf(local.file().getFileName())
                        : ((Media.Bytes) file.source()).fileName());
    }
}
