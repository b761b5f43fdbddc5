package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One request that the fake received. A file download has the method {@code download} and a {@code file_path}. */
public final class ApiCall {

    private final String method;
    private final JsonNode parameters;
    private final Map<String, UploadedFile> files;

    ApiCall(String method, JsonNode parameters, Map<String, UploadedFile> files) {
        this.method = method;
        this.parameters = parameters;
        this.files = Map.copyOf(files);
    }

    /** The method as the client spelled it. Telegram ignores letter case, so compare with {@link #is}. */
    public String method() {
        return method;
    }

    /** Whether this is a call of that method, in any letter case. */
    public boolean is(String name) {
        return method.equalsIgnoreCase(name);
    }

    boolean isEdit() {
        return method.regionMatches(true, 0, "edit", 0, "edit".length());
    }

    /** A parameter as text (an object or array as its JSON), or null if it was not sent. */
    public @Nullable String param(String name) {
        if (!parameters.hasNonNull(name)) {
            return null;
        }
        JsonNode value = parameters.get(name);
        return value.isContainerNode() ? value.toString() : value.asText();
    }

    /** All parameters. Of a form, objects and arrays are parsed and the other values are text. */
    public JsonNode parameters() {
        return parameters;
    }

    /** The uploaded files, by the name of their part. */
    public Map<String, UploadedFile> files() {
        return files;
    }

    /** The numeric {@code chat_id}, or 0 if there is none. */
    public long chatId() {
        return parameters.path("chat_id").asLong();
    }

    @Override
    public String toString() {
        return method + parameters + (files.isEmpty() ? "" : " " + files);
    }
}
