package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to answer an ephemeral message, or a press on one, so that no other member of the group sees the answer.
 *
 * @param userId who wrote or pressed
 * @param messageId the {@code ephemeral_message_id}, or 0 if Telegram left it out
 * @param pressId the id of the press, or null for a message
 * @param chatUsername empty if the group has none
 */
record EphemeralContext(
        long userId, long messageId, @Nullable String pressId, String chatId, String chatUsername) {

    /** Reads an update's object and its message, which is the same object unless it is a press. Null if all can see it. */
    static @Nullable EphemeralContext of(JsonNode body, JsonNode message, boolean press) {
        // A press on a message that is no longer accessible shows only that the message has no id in the chat.
        boolean ephemeral = message.has("ephemeral_message_id")
                || (press
                        && message.path("message_id").asLong(-1) == 0
                        && message.path("chat").path("id").asLong() < 0);
        if (!ephemeral) {
            return null;
        }
        return new EphemeralContext(
                body.path("from").path("id").asLong(),
                message.path("ephemeral_message_id").asLong(),
                press ? body.path("id").asText() : null,
                message.path("chat").path("id").asText(),
                message.path("chat").path("username").asText());
    }

    static @Nullable EphemeralContext of(@Nullable IncomingUpdate cause) {
        return cause instanceof TelegramUpdate update ? update.ephemeral : null;
    }

    /** Whether that {@code chat_id} of a call names the update's group. */
    boolean isIn(String chat) {
        return chat.equals(chatId) || chat.equalsIgnoreCase("@" + chatUsername);
    }

    /**
     * Gives a copy of a new message's parameters that only the user will see.
     *
     * @param asAnswer whether it names the user's message or press. That lets any bot answer, but for 15 seconds only.
     *     Without it only an administrator may send, at any time.
     */
    ObjectNode addressed(ObjectNode message, boolean asAnswer) {
        ObjectNode parameters = message.deepCopy();
        ObjectNode address =
                parameters.putObject("ephemeral_message_parameters").put("receiver_user_id", userId);
        if (asAnswer && pressId != null) {
            address.put("callback_query_id", pressId);
        } else if (asAnswer) {
            parameters.putObject("reply_parameters").put("ephemeral_message_id", messageId);
        }
        // Bot API 10.2 reads these at the top level. It would ignore the object, and post to the whole group.
        return parameters.setAll(address);
    }
}
