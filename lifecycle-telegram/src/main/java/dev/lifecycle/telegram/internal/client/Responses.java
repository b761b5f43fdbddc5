package dev.lifecycle.telegram.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.lifecycle.telegram.client.TelegramException;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Tells a success from each kind of failure. */
public final class Responses {

    private static final byte[] SUCCESS_START = "{\"ok\":true,".getBytes(UTF_8);

    /** The text of a 500 for a message that was posted, and deleted before Telegram could answer with it. */
    private static final String POSTED_AND_DELETED = "sent message was immediately deleted";

    private Responses() {}

    /** Whether the call's message was posted in spite of this failure. */
    public static boolean wasPosted(@Nullable Throwable failure) {
        return failure instanceof TelegramException error && error.description().contains(POSTED_AND_DELETED);
    }

    /**
     * Whether Telegram may have acted on the request that got this answer. It has not if a front end found no server
     * (502, 503) or sent the request elsewhere (3xx, 4xx), or if the server is restarting.
     */
    static boolean leavesOutcomeOpen(TelegramException failure) {
        int code = failure.errorCode();
        return failure instanceof TelegramException.Unreachable
                && (code < 300 || code >= 500)
                && code != 502
                && code != 503
                && !failure.description().endsWith(": restart");
    }

    /** The failure that an answer stands for, or null. A success as Telegram writes it is not parsed. */
    static @Nullable TelegramException failureIn(String method, int status, byte[] body, BotToken token) {
        if (status == 200
                && body.length > SUCCESS_START.length
                && Arrays.equals(body, 0, SUCCESS_START.length, SUCCESS_START, 0, SUCCESS_START.length)
                && body[body.length - 1] == '}') {
            return null;
        }
        JsonNode answer = parse(body);
        JsonNode ok = answer.path("ok");
        if (status == 200 && ok.booleanValue()) {
            return null;
        }
        if (ok.isBoolean() && !ok.booleanValue()) {
            String description = token.scrub(answer.path("description").asText());
            return refusal(method, answer.path("error_code").asInt(status), description, answer.path("parameters"));
        }
        // A front end's error page is a passing failure, except for 413: the request will be too large again.
        return status == 413
                ? new TelegramException.BadRequest(method, status, "the request is too large")
                : new TelegramException.Unreachable(method, status, "the answer is not the Bot API's JSON");
    }

    private static TelegramException refusal(String method, int code, String description, JsonNode parameters) {
        long newChatId = parameters.path("migrate_to_chat_id").asLong();
        if (newChatId != 0) {
            return new TelegramException.Migrated(method, code, description, newChatId);
        }
        return switch (code) {
            case 400, 413 -> new TelegramException.BadRequest(method, code, description);
            case 401 -> new TelegramException.Unauthorized(method, code, description);
            case 403 -> new TelegramException.Blocked(method, code, description);
            case 409 -> new TelegramException.Conflict(method, code, description);
            case 429 -> {
                int seconds = Math.max(1, parameters.path("retry_after").asInt());
                yield new TelegramException.RateLimited(method, code, description, Duration.ofSeconds(seconds));
            }
            default ->
                code >= 500 && !description.contains(POSTED_AND_DELETED)
                        ? new TelegramException.Unreachable(method, code, description)
                        : new TelegramException(method, code, description);
        };
    }

    private static JsonNode parse(byte[] body) {
        try {
            // Decoded first, because Telegram can send invalid UTF-8, which the parser would refuse.
            return TelegramJson.mapper().readTree(new String(body, UTF_8));
        } catch (JsonProcessingException notJson) {
            return MissingNode.getInstance();
        }
    }
}
