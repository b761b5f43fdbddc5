package dev.lifecycle.test;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The files that a bot can download. Thread-safe. */
final class StoredFiles {

    private static final int DOWNLOAD_LIMIT = 20 << 20;
    private static final String FOLDER = "documents/";

    private final Map<String, byte[]> contents = new ConcurrentHashMap<>();
    private final AtomicInteger count = new AtomicInteger();

    String add(byte[] content) {
        String id = "file_" + count.incrementAndGet();
        contents.put(id, content);
        return id;
    }

    static ObjectNode reference(String id) {
        return FakeJson.object().put("file_id", id).put("file_unique_id", "unique_" + id);
    }

    Answer getFile(ApiCall call) {
        String id = call.parameters().path("file_id").asText();
        byte[] content = contents.get(id);
        if (content == null) {
            return Answer.badRequest("invalid file_id");
        }
        if (content.length > DOWNLOAD_LIMIT) {
            return Answer.badRequest("file is too big");
        }
        return Answer.ok(reference(id)
                .put("file_size", content.length)
                .put("file_path", FOLDER + id)
                .toString());
    }

    Answer download(ApiCall call) {
        String path = call.parameters().path("file_path").asText();
        byte[] content = path.startsWith(FOLDER) ? contents.get(path.substring(FOLDER.length())) : null;
        return content == null ? Answer.error(404, "Not Found") : Answer.raw(200, "application/octet-stream", content);
    }
}
