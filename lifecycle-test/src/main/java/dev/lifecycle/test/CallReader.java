package dev.lifecycle.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Gathers a call's parameters from wherever Telegram accepts them: the query, JSON, a form or a multipart body. */
final class CallReader {

    /** Text in these stays text, even where it looks like JSON. */
    private static final Set<String> FREE_TEXT =
            Set.of("text", "caption", "question", "explanation", "title", "description", "name", "payload");

    private CallReader() {}

    static Future<ApiCall> read(String method, HttpServerRequest request) {
        ObjectNode parameters = FakeJson.object();
        addFields(request.params(), parameters);
        String type = String.valueOf(request.getHeader("Content-Type"));
        if (!type.startsWith("multipart/form-data") && !type.startsWith("application/x-www-form-urlencoded")) {
            return request.body().map(body -> {
                if (type.startsWith("application/json") && FakeJson.parse(body.toString()) instanceof ObjectNode json) {
                    parameters.setAll(json);
                }
                return new ApiCall(method, parameters, Map.of());
            });
        }
        Map<String, UploadedFile> files = new HashMap<>();
        request.setExpectMultipart(true).uploadHandler(upload -> {
            Buffer content = Buffer.buffer();
            upload.handler(content::appendBuffer)
                    .endHandler(ended ->
                            files.put(upload.name(), new UploadedFile(decoded(upload.filename()), content.getBytes())));
        });
        return request.end().map(ended -> {
            addFields(request.formAttributes(), parameters);
            return new ApiCall(method, parameters, files);
        });
    }

    /** As Telegram reads a file's name: a percent sign with two hex digits is a byte, and any other is itself. */
    private static String decoded(String fileName) {
        return URLDecoder.decode(fileName.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
    }

    private static void addFields(MultiMap fields, ObjectNode parameters) {
        for (Map.Entry<String, String> field : fields) {
            JsonNode parsed = FakeJson.parse(field.getValue());
            if (parsed.isContainerNode() && !FREE_TEXT.contains(field.getKey())) {
                parameters.set(field.getKey(), parsed);
            } else {
                parameters.put(field.getKey(), field.getValue());
            }
        }
    }
}
