package dev.lifecycle.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds users' messages, and checks and answers the bot's. Thread-safe. */
final class Messages {

    private static final Pattern COMMAND = Pattern.compile("(?<![\\w/<>])/\\w{1,64}(@\\w{3,32})?(?![\\w/<>])");
    private static final long NAMED_CHANNEL_ID = -1_000_000_000_001L;

    private final ObjectNode bot;
    private final Transcript transcript;
    private final StoredFiles files;
    private final AtomicInteger lastId = new AtomicInteger();

    Messages(ObjectNode bot, Transcript transcript, StoredFiles files) {
        this.bot = bot;
        this.transcript = transcript;
        this.files = files;
    }

    static ObjectNode user(long id) {
        return FakeJson.object().put("id", id).put("is_bot", false).put("first_name", "User " + id);
    }

    ObjectNode fromUser(long chatId, long userId, String text) {
        return withText(blank(chatId, user(userId)), text);
    }

    /** A user's new message that has no content yet. */
    ObjectNode blank(long chatId, ObjectNode user) {
        return message(lastId.incrementAndGet(), chatId, user);
    }

    static ObjectNode withText(ObjectNode message, String text) {
        message.put("text", text);
        Matcher command = COMMAND.matcher(text);
        while (command.find()) {
            message.withArray("entities")
                    .addObject()
                    .put("type", "bot_command")
                    .put("offset", command.start())
                    .put("length", command.end() - command.start());
        }
        return message;
    }

    Answer send(ApiCall call) {
        String fault = faultIn(call);
        if (fault != null) {
            return Answer.badRequest(fault);
        }
        transcript.accepted(call);
        JsonNode several = call.parameters().path(call.is("sendMediaGroup") ? "media" : "message_ids");
        if (!several.isArray()) {
            return Answer.ok(fromBot(shown(call), call).toString());
        }
        ArrayNode messages = bot.arrayNode();
        several.forEach(each -> messages.add(fromBot(shown(call), call)));
        return Answer.ok(messages.toString());
    }

    Answer edit(ApiCall call) {
        if (call.param("inline_message_id") != null) {
            return Answer.TRUE;
        }
        String fault = faultIn(call);
        if (fault != null) {
            return Answer.badRequest(fault);
        }
        boolean ephemeral = call.method().toLowerCase(Locale.ROOT).startsWith("editephemeral");
        int id = call.parameters()
                .path(ephemeral ? "ephemeral_message_id" : "message_id")
                .asInt();
        if (id == 0 || (ephemeral && receiverOf(call) == 0)) {
            return Answer.badRequest("message to edit not found");
        }
        transcript.chats.add(call.chatId(), ChatLog.Kind.EDIT, new BotMessage(id, call));
        return ephemeral
                ? Answer.TRUE
                : Answer.ok(fromBot(id, call)
                        .put("edit_date", Instant.now().getEpochSecond())
                        .toString());
    }

    private int shown(ApiCall call) {
        int id = lastId.incrementAndGet();
        transcript.chats.add(call.chatId(), ChatLog.Kind.REPLY, new BotMessage(id, call));
        return id;
    }

    private static @Nullable String faultIn(ApiCall call) {
        String chat = call.param("chat_id");
        if (chat == null || chat.isEmpty()) {
            return "chat_id is empty";
        }
        if (call.chatId() == 0 && !chat.startsWith("@")) {
            return "chat not found";
        }
        if ((call.is("sendMessage") || call.is("editMessageText"))
                && call.parameters().path("text").asText("").isBlank()) {
            return "message text is empty";
        }
        if (isTooLong(call, "text", 4096)) {
            return "message is too long";
        }
        if (isTooLong(call, "caption", 1024)) {
            return "message caption is too long";
        }
        if (call.chatId() < 0 && "1".equals(call.param("message_thread_id"))) {
            return "message thread not found";
        }
        boolean badButton = call.parameters().path("reply_markup").findValuesAsText("callback_data").stream()
                .anyMatch(data -> data.isEmpty() || data.getBytes(UTF_8).length > 64);
        return badButton ? "BUTTON_DATA_INVALID" : null;
    }

    /** Markup is not parsed here, so text that has it is held only to the cap on its raw size. */
    private static boolean isTooLong(ApiCall call, String field, int codePoints) {
        String text = call.parameters().path(field).asText("");
        return call.param("parse_mode") == null
                ? text.codePointCount(0, text.length()) > codePoints
                : text.getBytes(UTF_8).length > 32_768;
    }

    ObjectNode fromBot(int id, ApiCall call) {
        JsonNode parameters = call.parameters();
        ObjectNode message = message(id, call.chatId() == 0 ? NAMED_CHANNEL_ID : call.chatId(), bot);
        if (receiverOf(call) != 0) {
            message.put("message_id", 0).put("ephemeral_message_id", id).set("receiver_user", user(receiverOf(call)));
        }
        for (String echoed : List.of("text", "entities", "caption", "caption_entities")) {
            if (parameters.hasNonNull(echoed)) {
                message.set(echoed, parameters.get(echoed));
            }
        }
        if (parameters.path("reply_markup").has("inline_keyboard")) {
            message.set("reply_markup", parameters.get("reply_markup"));
        }
        if (parameters.hasNonNull("message_thread_id")) {
            message.put("message_thread_id", parameters.get("message_thread_id").asInt())
                    .put("is_topic_message", true);
        }
        if (call.is("sendDocument")) {
            message.set("document", file(call, "document"));
        } else if (call.is("sendPhoto")) {
            message.putArray("photo").add(file(call, "photo").put("width", 1).put("height", 1));
        }
        return message;
    }

    /** The only user who sees the message that the call sends or edits, or 0 if the whole chat does. */
    private static long receiverOf(ApiCall call) {
        JsonNode parameters = call.parameters();
        JsonNode address =
                parameters.has("ephemeral_message_id") ? parameters : parameters.path("ephemeral_message_parameters");
        return address.path("receiver_user_id").asLong();
    }

    private ObjectNode file(ApiCall call, String field) {
        String value = call.parameters().path(field).asText();
        UploadedFile upload = call.files().get(value.isEmpty() ? field : value.replace("attach://", ""));
        return upload == null
                ? StoredFiles.reference(value)
                : StoredFiles.reference(files.add(upload.content())).put("file_name", upload.fileName());
    }

    private static ObjectNode message(int id, long chatId, ObjectNode from) {
        ObjectNode message = FakeJson.object()
                .put("message_id", id)
                .put("date", Instant.now().getEpochSecond());
        message.set("from", from);
        ObjectNode chat = message.putObject("chat").put("id", chatId);
        if (chatId < 0) {
            chat.put("type", "supergroup").put("title", "Group " + chatId);
        } else {
            chat.put("type", "private").put("first_name", "User " + chatId);
        }
        return message;
    }
}
