package dev.lifecycle.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.util.function.Consumer;

/** What the fake does with a call. Immutable, so one answer can serve many calls. */
public final class Answer {

    static final Answer TRUE = ok("true");

    private static final String JSON = "application/json";

    private final Consumer<HttpServerRequest> writer;

    private Answer(Consumer<HttpServerRequest> writer) {
        this.writer = writer;
    }

    /** Success, with that JSON as the {@code result}. */
    public static Answer ok(String json) {
        return raw(200, JSON, ("{\"ok\":true,\"result\":" + json + "}").getBytes(UTF_8));
    }

    /** A refusal, such as {@code error(403, "Forbidden: bot was blocked by the user")}. */
    public static Answer error(int code, String description) {
        return raw(code, JSON, refusal(code, description).toString().getBytes(UTF_8));
    }

    /** A 429 that asks for that long a wait. */
    public static Answer tooManyRequests(int seconds) {
        ObjectNode body = refusal(429, "Too Many Requests: retry after " + seconds);
        body.putObject("parameters").put("retry_after", seconds);
        Answer plain = raw(429, JSON, body.toString().getBytes(UTF_8));
        return new Answer(request -> {
            request.response().putHeader("Retry-After", Integer.toString(seconds));
            plain.writeTo(request);
        });
    }

    /** The 400 of a group that has become that supergroup. */
    public static Answer migrated(long newChatId) {
        ObjectNode body = refusal(400, "Bad Request: group chat was upgraded to a supergroup chat");
        body.putObject("parameters").put("migrate_to_chat_id", newChatId);
        return raw(400, JSON, body.toString().getBytes(UTF_8));
    }

    /** Exactly these bytes, such as a front end's HTML page or JSON that is cut off. */
    public static Answer raw(int status, String contentType, byte[] body) {
        Buffer copy = Buffer.buffer(body);
        return new Answer(request -> request.response()
                .setStatusCode(status)
                .putHeader("Content-Type", contentType)
                .end(copy));
    }

    /** Drops the connection without a word. */
    public static Answer reset() {
        return new Answer(request -> request.connection().close());
    }

    /** Keeps the connection open and never answers. */
    public static Answer silence() {
        return new Answer(request -> {});
    }

    static Answer badRequest(String reason) {
        return error(400, "Bad Request: " + reason);
    }

    void writeTo(HttpServerRequest request) {
        writer.accept(request);
    }

    private static ObjectNode refusal(int code, String description) {
        return FakeJson.object().put("ok", false).put("error_code", code).put("description", description);
    }
}
