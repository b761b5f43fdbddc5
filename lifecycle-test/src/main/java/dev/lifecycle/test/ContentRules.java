package dev.lifecycle.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What Telegram refuses in a call whatever has happened before. Each method gives the reason, or null. */
final class ContentRules {

    private static final Pattern LINK = Pattern.compile("(?i)(tg|ton|tonsite):.+|(https?://)?[^/?#]*[.\\[].*");
    private static final Pattern COMMAND = Pattern.compile("/?[a-z0-9_]{1,32}");
    private static final int MOST_ENTITY_BYTES = 9500;

    /** About what an entity takes beside its URL. */
    private static final int ENTITY_BYTES = 12;

    private ContentRules() {}

    /** For a call that sends or edits a message. */
    static @Nullable String ofMessage(ApiCall call) {
        return first(
                call,
                List.of(
                        ContentRules::ofAddress,
                        ContentRules::ofText,
                        ContentRules::ofAlbum,
                        ContentRules::ofUploads,
                        ContentRules::ofMarkup));
    }

    /** For any other call. */
    static @Nullable String ofAction(ApiCall call) {
        JsonNode parameters = call.parameters();
        if (call.is("answerCallbackQuery") && isTooLong(parameters, "text", 200)) {
            return "MESSAGE_TOO_LONG";
        }
        if (call.is("sendMessageDraft")) {
            if (call.chatId() <= 0) {
                return "TEXTDRAFT_PEER_INVALID";
            }
            if (parameters.path("draft_id").asLong() == 0) {
                return "RANDOM_ID_INVALID";
            }
            return isTooLong(parameters, "text", 4096) ? "message is too long" : null;
        }
        JsonNode commands = parameters.path("commands");
        if (call.is("setMyCommands") && commands.size() > 100) {
            return "BOT_COMMANDS_TOO_MUCH";
        }
        boolean badCommand = commands.valueStream()
                .anyMatch(command ->
                        !COMMAND.matcher(command.path("command").asText()).matches()
                                || command.path("description").asText().isBlank()
                                || isTooLong(command, "description", 256));
        return call.is("setMyCommands") && badCommand ? "BOT_COMMAND_INVALID" : null;
    }

    private static @Nullable String ofAddress(ApiCall call) {
        if (call.param("inline_message_id") != null) {
            return call.files().isEmpty() ? null : "invalid message content specified";
        }
        String chat = call.param("chat_id");
        if (chat == null || chat.isEmpty()) {
            return "chat_id is empty";
        }
        if (call.chatId() == 0 && !chat.startsWith("@")) {
            return "chat not found";
        }
        return call.chatId() < 0 && "1".equals(call.param("message_thread_id")) ? "message thread not found" : null;
    }

    private static @Nullable String ofText(ApiCall call) {
        JsonNode parameters = call.parameters();
        if ((call.is("sendMessage") || call.is("editMessageText"))
                && parameters.path("text").asText("").isBlank()) {
            return "message text is empty";
        }
        if (isTooLong(parameters, "text", 4096)) {
            return "message is too long";
        }
        if (parameters.findParents("caption").stream().anyMatch(holder -> isTooLong(holder, "caption", 1024))) {
            return "message caption is too long";
        }
        boolean tooManyBytes = Stream.of("entities", "caption_entities")
                .flatMap(field -> parameters.findValues(field).stream())
                .anyMatch(entities -> bytesOf(entities) > MOST_ENTITY_BYTES);
        return tooManyBytes ? "ENTITIES_TOO_LONG" : null;
    }

    private static int bytesOf(JsonNode entities) {
        return entities.valueStream()
                .limit(ShownMessages.MOST_ENTITIES)
                .mapToInt(entity -> ENTITY_BYTES + entity.path("url").asText().getBytes(UTF_8).length)
                .sum();
    }

    private static @Nullable String ofAlbum(ApiCall call) {
        if (!call.is("sendMediaGroup")) {
            return null;
        }
        JsonNode items = call.parameters().path("media");
        if (items.isEmpty() || items.size() > 10) {
            return items.isEmpty() ? "there are no messages to send" : "too many messages to send as an album";
        }
        Set<String> kinds =
                items.valueStream().map(item -> item.path("type").asText()).collect(Collectors.toSet());
        boolean mixed = kinds.size() > 1 && (kinds.contains("document") || kinds.contains("audio"));
        return mixed || kinds.contains("animation") ? "the media can't be sent together as an album" : null;
    }

    private static @Nullable String ofUploads(ApiCall call) {
        int most = call.is("sendPhoto") ? 10 << 20 : 50 << 20;
        return call.files().values().stream().anyMatch(file -> file.content().length > most) ? "file is too big" : null;
    }

    private static @Nullable String ofMarkup(ApiCall call) {
        JsonNode markup = call.parameters().path("reply_markup");
        if (call.isEdit()
                && Stream.of("keyboard", "remove_keyboard", "force_reply").anyMatch(markup::has)) {
            return "inline keyboard expected";
        }
        if (call.chatId() <= 0) {
            if (markup.findValue("web_app") != null) {
                return "BUTTON_TYPE_INVALID";
            }
            if (markup.findValues("request_contact").stream().anyMatch(JsonNode::asBoolean)) {
                return "phone number can be requested in private chats only";
            }
            if (markup.findValues("request_location").stream().anyMatch(JsonNode::asBoolean)) {
                return "location can be requested in private chats only";
            }
        }
        if (markup.findValues("web_app").stream()
                .anyMatch(app -> !app.path("url").asText().startsWith("https://"))) {
            return "Web App URL is invalid: Only HTTPS links are allowed";
        }
        if (markup.findValuesAsText("url").stream()
                .anyMatch(url -> !LINK.matcher(url).matches())) {
            return "inline keyboard button URL is invalid: Wrong HTTP URL";
        }
        if (markup.path("inline_keyboard")
                .valueStream()
                .flatMap(JsonNode::valueStream)
                .anyMatch(key -> key.size() < 2)) {
            return "can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard";
        }
        boolean badData = markup.findValuesAsText("callback_data").stream()
                .anyMatch(data -> data.isEmpty() || data.getBytes(UTF_8).length > 64);
        return badData ? "BUTTON_DATA_INVALID" : null;
    }

    /** Markup is not parsed here, so text that has it is held only to the cap on its raw size. */
    private static boolean isTooLong(JsonNode holder, String field, int codePoints) {
        String text = holder.path(field).asText("");
        return holder.hasNonNull("parse_mode")
                ? text.getBytes(UTF_8).length > 32_768
                : text.codePointCount(0, text.length()) > codePoints;
    }

    private static @Nullable String first(ApiCall call, List<Function<ApiCall, @Nullable String>> rules) {
        return rules.stream()
                .map(rule -> rule.apply(call))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
