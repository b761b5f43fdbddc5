package dev.lifecycle.telegram.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Parameters with uploads, as a stream of known length. Vert.x's own form encoder will not do: it reads files on the
 * event loop and reports no progress, so a slow upload could not be told from a dead one.
 */
final class Multipart implements RequestBody {

    /** Bytes that can be read again for each attempt. */
    record Content(long length, Source source) {
        static Content of(byte[] bytes) {
            return new Content(bytes.length, () -> new ByteArrayInputStream(bytes));
        }
    }

    interface Source {
        InputStream open() throws IOException;
    }

    record Upload(String partName, String fileName, Content content) {}

    /** The server percent-decodes a file's name. These would else be decoded, or end the header's value. */
    private static final Pattern NOT_IN_NAME = Pattern.compile("[%\";\\\\\\p{Cntrl}]");

    private final String boundary = UUID.randomUUID().toString();
    private final List<Content> pieces = new ArrayList<>();

    Multipart(JsonNode parameters, List<Upload> uploads) {
        for (Map.Entry<String, JsonNode> field : parameters.properties()) {
            JsonNode value = field.getValue();
            addText(partStart(field.getKey()) + "\r\n\r\n" + (value.isTextual() ? value.asText() : value) + "\r\n");
        }
        for (Upload upload : uploads) {
            String fileName = NOT_IN_NAME
                    .matcher(upload.fileName())
                    .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
            addText(partStart(upload.partName()) + "; filename=\"" + fileName
                    + "\"\r\nContent-Type: application/octet-stream\r\n\r\n");
            pieces.add(upload.content());
            addText("\r\n");
        }
        addText("--" + boundary + "--\r\n");
    }

    String contentType() {
        return "multipart/form-data; boundary=" + boundary;
    }

    long length() {
        return pieces.stream().mapToLong(Content::length).sum();
    }

    InputStream open() throws IOException {
        List<InputStream> opened = new ArrayList<>();
        try {
            for (Content piece : pieces) {
                opened.add(piece.source().open());
            }
        } catch (IOException e) {
            new SequenceInputStream(Collections.enumeration(opened)).close();
            throw e;
        }
        return new SequenceInputStream(Collections.enumeration(opened));
    }

    private String partStart(String name) {
        return "--" + boundary + "\r\nContent-Disposition: form-data; name=\"" + name + "\"";
    }

    private void addText(String text) {
        pieces.add(Content.of(text.getBytes(UTF_8)));
    }
}
