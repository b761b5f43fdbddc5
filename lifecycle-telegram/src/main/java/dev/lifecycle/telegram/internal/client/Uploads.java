package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.bot.message.Media;
import dev.lifecycle.telegram.internal.client.Multipart.Content;
import dev.lifecycle.telegram.internal.client.Multipart.Upload;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files met while one method is encoded. */
final class Uploads {

    private static final int STREAM_LIMIT = 50 << 20;

    private final List<Upload> found = new ArrayList<>();

    private final IdentityHashMap<InputStream, Content> alreadyRead = new IdentityHashMap<>(2);

    /** Files that {@link #readAll} has read. */
    static Uploads of(Map<String, Media.Bytes> files) {
        var uploads = new Uploads();
        files.forEach((part, file) -> uploads.found.add(new Upload(part, file.fileName(), Content.of(file.content()))));
        return uploads;
    }

    /** The content of each file, by the name of its part. */
    Map<String, Media.Bytes> readAll() throws IOException {
        if (found.stream().mapToLong(upload -> upload.content().length()).sum() > STREAM_LIMIT) {
            throw new IOException("the files of a stored call may take 50 MiB; make a larger call through TelegramApi");
        }
        Map<String, Media.Bytes> files = new LinkedHashMap<>();
        for (Upload upload : found) {
            try (InputStream content = upload.content().source().open()) {
                files.put(upload.partName(), new Media.Bytes(upload.fileName(), content.readAllBytes()));
            }
        }
        return files;
    }

    List<Upload> found() {
        return found;
    }

    /** Adds a file under a part name of its own, as file names may repeat, and returns the reference to it. */
    String attach(String fileName, @Nullable File file, @Nullable InputStream stream) throws IOException {
        String partName = "file" + found.size();
        add(partName, fileName, file, stream);
        return "attach://" + partName;
    }

    void add(String partName, @Nullable String fileName, @Nullable File file, @Nullable InputStream stream)
            throws IOException {
        found.add(new Upload(
                partName, fileName == null ? partName : fileName, file != null ? onDisk(file) : inMemory(stream)));
    }

    private static Content onDisk(File file) throws IOException {
        if (!file.isFile() || !file.canRead()) {
            throw new IOException(file + " is not a readable file");
        }
        return new Content(file.length(), () -> new FileInputStream(file));
    }

    /** A stream can be read only once, and a retry needs it again. */
    private Content inMemory(@Nullable InputStream stream) throws IOException {
        if (stream == null) {
            throw new IOException("an upload has neither a file nor a stream");
        }
        Content content = alreadyRead.get(stream);
        if (content == null) {
            byte[] bytes = stream.readNBytes(STREAM_LIMIT + 1);
            if (bytes.length > STREAM_LIMIT) {
                throw new IOException("a stream to upload may hold 50 MiB; give a larger upload as a File");
            }
            content = Content.of(bytes);
            alreadyRead.put(stream, content);
        }
        return content;
    }
}
