package dev.lifecycle.telegram.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What to ask of Telegram.
 *
 * @param chat the target's id as a {@code Long}, its {@code @name}, or null
 * @param bodyForChat makes the body anew for the supergroup that the chat has become; null if it must not follow
 */
record ApiRequest(
        Endpoint endpoint,
        Transport.Pool pool,
        Duration timeout,
        RequestBody body,
        @Nullable Object chat,
        @Nullable LongFunction<RequestBody> bodyForChat,
        @Nullable Runnable onWritten) {

    /** With the default timeout this is 510 seconds. */
    private static final int TRANSFER_TIMEOUTS = 17;

    static ApiRequest of(ObjectNode parameters, Uploads uploads, Endpoint endpoint, Duration timeout) {
        RequestBody body = body(parameters, uploads);
        if (endpoint.name.equalsIgnoreCase("getUpdates")) {
            Duration parked =
                    Duration.ofSeconds(Math.max(0, parameters.path("timeout").asInt()));
            return new ApiRequest(endpoint, Transport.Pool.POLLS, timeout.plus(parked), body, null, null, null);
        }
        LongFunction<RequestBody> bodyForChat = canFollowMigration(parameters)
                // A reply's target does not exist in the new chat.
                ? chat -> body(
                        parameters.put("chat_id", chat).remove(List.of("reply_parameters", "reply_to_message_id")),
                        uploads)
                : null;
        return new ApiRequest(endpoint, Transport.Pool.SENDS, timeout, body, chatOf(parameters), bodyForChat, null);
    }

    /**
     * How long to wait for the answer once the request has been written. The server answers an upload only when it has
     * passed the file on, and gives that up to 500 seconds.
     */
    Duration answerTimeout() {
        boolean slow = pool == Transport.Pool.SENDS && (endpoint.movesFile || body instanceof Multipart);
        return slow ? timeout.multipliedBy(TRANSFER_TIMEOUTS) : timeout;
    }

    /** The key of the flood limit that it counts against in {@link ChatLimits}, or null if it has no chat. */
    @Nullable
    Object limitKey() {
        return chat != null && endpoint.showsTyping ? new ChatLimits.Typing(chat) : chat;
    }

    /** The request for the supergroup that its chat has become, or null if it must not follow. */
    @Nullable
    ApiRequest movedTo(long newChatId) {
        return bodyForChat != null && chat instanceof Long id && id < 0
                ? new ApiRequest(
                        endpoint, pool, timeout, bodyForChat.apply(newChatId), newChatId, bodyForChat, onWritten)
                : null;
    }

    /**
     * A message id would name another message in the supergroup. And where a call names two chats, Telegram does not
     * say which one has moved.
     */
    private static boolean canFollowMigration(JsonNode parameters) {
        return !parameters.has("message_id")
                && !parameters.has("message_ids")
                && !parameters.has("from_chat_id")
                && !parameters.path("reply_parameters").has("chat_id");
    }

    private static @Nullable Object chatOf(JsonNode parameters) {
        JsonNode chat = parameters.path("chat_id");
        if (chat.asLong() != 0) {
            return chat.asLong();
        }
        return chat.isTextual() ? chat.asText().toLowerCase(Locale.ROOT) : null;
    }

    private static RequestBody body(JsonNode parameters, Uploads uploads) {
        return uploads.found().isEmpty()
                ? new RequestBody.Parameters(TelegramJson.bytes(parameters))
                : new Multipart(parameters, uploads.found());
    }
}
