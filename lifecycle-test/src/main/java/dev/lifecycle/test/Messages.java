package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds users' messages, and checks and answers the bot's. Thread-safe. */
final class Messages {

    private static final Pattern COMMAND = Pattern.compile("(?<![\\w/<>])/\\w{1,64}(@\\w{3,32})?(?![\\w/<>])");
    private static final long NAMED_CHANNEL_ID = -1_000_000_000_001L;

    private final ShownMessages shown = new ShownMessages();
    private final Set<String> answeredGuests = ConcurrentHashMap.newKeySet();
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
        String fault = ContentRules.ofMessage(call);
        fault = fault == null ? shown.refusalOfQuote(call) : fault;
        if (fault != null) {
            return Answer.badRequest(fault);
        }
        transcript.accepted(call);
        JsonNode several = call.parameters().path(call.is("sendMediaGroup") ? "media" : "message_ids");
        if (!several.isArray()) {
            return Answer.ok(show(call, call.parameters()).toString());
        }
        ArrayNode messages = bot.arrayNode();
        several.forEach(each -> messages.add(show(call, each)));
        return Answer.ok(messages.toString());
    }

    Answer edit(ApiCall call) {
        String fault = ContentRules.ofMessage(call);
        if (fault != null) {
            return Answer.badRequest(fault);
        }
        if (call.param("inline_message_id") != null) {
            return Answer.TRUE;
        }
        boolean ephemeral = call.method().toLowerCase(Locale.ROOT).startsWith("editephemeral");
        int id = call.parameters()
                .path(ephemeral ? "ephemeral_message_id" : "message_id")
                .asInt();
        if (id == 0 || (ephemeral && receiverOf(call) == 0)) {
            return Answer.badRequest("message to edit not found");
        }
        String refusal = shown.edit(id, call, fromBot(id, call, contentOf(call)));
        if (refusal != null) {
            return Answer.badRequest(refusal);
        }
        var edited = new BotMessage(id, call);
        transcript.chats.add(call.chatId(), ChatLog.Kind.EDIT, edited);
        return ephemeral ? Answer.TRUE : Answer.ok(standing(edited).toString());
    }

    Answer delete(ApiCall call, boolean botIsAdmin) {
        JsonNode parameters = call.parameters();
        boolean several = call.is("deleteMessages");
        JsonNode one = parameters.path(parameters.has("message_id") ? "message_id" : "ephemeral_message_id");
        for (JsonNode id : several ? parameters.path("message_ids") : List.of(one)) {
            String refusal = shown.delete(call.chatId(), id.asInt(), botIsAdmin);
            if (refusal == null) {
                transcript.chats.add(call.chatId(), ChatLog.Kind.DELETION, new BotMessage(id.asInt(), call));
            } else if (!several) {
                return Answer.badRequest(refusal);
            }
        }
        return Answer.TRUE;
    }

    /** A guest query takes one answer. */
    Answer answerGuest(ApiCall call) {
        String query = call.parameters().path("guest_query_id").asText();
        return answeredGuests.add(query)
                ? Answer.ok(FakeJson.object()
                        .put("inline_message_id", "guest-" + query)
                        .toString())
                : Answer.badRequest("query is too old and response timeout expired or query ID is invalid");
    }

    /** Learns of the message in an update that is on its way to the bot. */
    void noteUpdate(String kind, String json) {
        if (kind.equals("message")) {
            shown.seen(FakeJson.parse(json), false);
        } else if (kind.equals("callback_query")) {
            shown.seen(FakeJson.parse(json).path("message"), true);
        }
    }

    void clear() {
        shown.clear();
        answeredGuests.clear();
    }

    /** The bot's message as it now stands. */
    ObjectNode standing(BotMessage message) {
        ApiCall call = message.call();
        ObjectNode known = shown.find(call.chatId(), message.id());
        if (known != null) {
            return known;
        }
        ObjectNode described = fromBot(message.id(), call, contentOf(call));
        return call.isEdit() ? described.put("edit_date", Instant.now().getEpochSecond()) : described;
    }

    private static JsonNode contentOf(ApiCall call) {
        return call.parameters().get("media") instanceof ObjectNode media ? media : call.parameters();
    }

    private ObjectNode show(ApiCall call, JsonNode content) {
        int id = lastId.incrementAndGet();
        ObjectNode message = fromBot(id, call, content);
        shown.sent(id, call, message);
        transcript.chats.add(call.chatId(), ChatLog.Kind.REPLY, new BotMessage(id, call));
        return message;
    }

    /** The content is the call's parameters, or an {@code InputMedia} among them. */
    private ObjectNode fromBot(int id, ApiCall call, JsonNode content) {
        JsonNode parameters = call.parameters();
        ObjectNode message = message(id, call.chatId() == 0 ? NAMED_CHANNEL_ID : call.chatId(), bot);
        if (receiverOf(call) != 0) {
            message.put("message_id", 0).put("ephemeral_message_id", id).set("receiver_user", user(receiverOf(call)));
        }
        ShownMessages.copyContent(parameters, message);
        if (parameters.hasNonNull("message_thread_id")) {
            message.put("message_thread_id", parameters.get("message_thread_id").asInt())
                    .put("is_topic_message", true);
        }
        for (String kind : ShownMessages.FILES) {
            if (call.is("send" + kind)) {
                putFile(message, kind, file(call, parameters.path(kind).asText(), kind));
            } else if (kind.equals(content.path("type").asText()) && content.has("media")) {
                ShownMessages.copyContent(content, message);
                putFile(message, kind, file(call, content.get("media").asText(), kind));
            }
        }
        return message;
    }

    private static void putFile(ObjectNode message, String kind, ObjectNode file) {
        switch (kind) {
            case "photo" -> message.putArray(kind).add(file.put("width", 1).put("height", 1));
            case "video", "animation" ->
                message.set(kind, file.put("width", 1).put("height", 1).put("duration", 1));
            case "audio", "voice" -> message.set(kind, file.put("duration", 1));
            default -> message.set(kind, file);
        }
    }

    /** The only user who sees the message that the call sends or edits, or 0 if the whole chat does. */
    private static long receiverOf(ApiCall call) {
        JsonNode parameters = call.parameters();
        JsonNode address =
                parameters.has("ephemeral_message_id") ? parameters : parameters.path("ephemeral_message_parameters");
        return address.path("receiver_user_id").asLong();
    }

    private ObjectNode file(ApiCall call, String value, String field) {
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
