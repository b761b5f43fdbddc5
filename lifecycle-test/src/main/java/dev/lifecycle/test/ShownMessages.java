package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The messages that the fake has seen, as they now stand, and the changes that Telegram refuses for them. A message that it has never
 * seen is taken to allow anything. Thread-safe.
 */
final class ShownMessages {

    static final int MOST_ENTITIES = 100;
    static final List<String> FILES = List.of("photo", "video", "animation", "audio", "voice", "document");

    private static final int MOST_IN_A_ROW = 12;
    private static final int MOST_BUTTONS = 300;
    private static final List<String> TEXT = List.of("text", "entities", "link_preview_options");
    private static final List<String> CAPTION = List.of("caption", "caption_entities");

    private record Place(long chat, int id) {}

    /** A message, and how it was asked for. The fake parses no markup, so only the request tells whether that has changed. */
    private record Shown(
            ObjectNode message, boolean fromBot, @Nullable String parseMode) {}

    private final Map<Place, Shown> standing = new HashMap<>();
    private final Set<Place> deleted = new HashSet<>();

    /** Copies what the request says into the message, less what Telegram drops. */
    static void copyContent(JsonNode request, ObjectNode message) {
        for (List<String> fields : List.of(TEXT, CAPTION)) {
            fields.stream()
                    .filter(request::hasNonNull)
                    .forEach(field -> message.set(field, request.get(field).deepCopy()));
        }
        for (String field : List.of("entities", "caption_entities")) {
            while (message.get(field) instanceof ArrayNode entities && entities.size() > MOST_ENTITIES) {
                entities.remove(entities.size() - 1);
            }
        }
        for (List<JsonNode> row : rowsOf(request.path("reply_markup").path("inline_keyboard"))) {
            message.withObjectProperty("reply_markup")
                    .withArrayProperty("inline_keyboard")
                    .addArray()
                    .addAll(row);
        }
    }

    /** The rows of buttons or keys that Telegram keeps. */
    static List<List<JsonNode>> rowsOf(JsonNode keyboard) {
        List<List<JsonNode>> rows = new ArrayList<>();
        int room = MOST_BUTTONS;
        for (JsonNode row : keyboard) {
            List<JsonNode> kept =
                    row.valueStream().limit(Math.min(room, MOST_IN_A_ROW)).toList();
            room -= kept.size();
            if (!kept.isEmpty()) {
                rows.add(kept);
            }
        }
        return rows;
    }

    synchronized void clear() {
        standing.clear();
        deleted.clear();
    }

    synchronized void sent(int id, ApiCall call, ObjectNode message) {
        var place = new Place(call.chatId(), id);
        standing.put(place, new Shown(message, true, call.param("parse_mode")));
        deleted.remove(place);
    }

    /** Learns of a message from an update. One that is too old for a bot to see tells nothing. */
    synchronized void seen(JsonNode message, boolean fromBot) {
        var place = new Place(
                message.path("chat").path("id").asLong(),
                message.path("message_id").asInt());
        Shown known = standing.get(place);
        boolean readable = place.id() != 0 && message.path("date").asLong() != 0;
        if (readable && message instanceof ObjectNode whole && (known == null || (fromBot && !known.fromBot()))) {
            standing.put(place, new Shown(whole, fromBot, null));
        }
    }

    synchronized @Nullable ObjectNode find(long chat, int id) {
        Shown shown = standing.get(new Place(chat, id));
        return shown == null || !shown.fromBot() ? null : shown.message().deepCopy();
    }

    synchronized @Nullable String refusalOfQuote(ApiCall call) {
        JsonNode quote = call.parameters().path("reply_parameters");
        return deleted.contains(new Place(
                                call.chatId(), quote.path("message_id").asInt()))
                        && !quote.path("allow_sending_without_reply").asBoolean()
                ? "message to be replied not found"
                : null;
    }

    /** Deletes the message, or gives the reason why not. */
    synchronized @Nullable String delete(long chat, int id, boolean botIsAdmin) {
        var place = new Place(chat, id);
        Shown shown = standing.get(place);
        if (shown != null && !shown.fromBot() && chat < 0 && !botIsAdmin) {
            return "message can't be deleted";
        }
        return id != 0 && deleted.add(place) ? null : "message to delete not found";
    }

    /**
     * Makes the edit, or gives the reason why not.
     *
     * @param wanted the message as the call alone describes it
     */
    synchronized @Nullable String edit(int id, ApiCall call, ObjectNode wanted) {
        var place = new Place(call.chatId(), id);
        Shown shown = standing.get(place);
        if (deleted.contains(place)) {
            return "message to edit not found";
        }
        if (shown == null) {
            return null;
        }
        String what = call.method().toLowerCase(Locale.ROOT).replaceFirst(".*message", "");
        String refusal = shown.fromBot() ? refusalOfKind(what, shown.message()) : "message can't be edited";
        if (refusal != null) {
            return refusal;
        }
        List<List<String>> replaced = switch (what) {
            case "text" -> List.of(TEXT);
            case "caption" -> List.of(CAPTION);
            case "media" -> List.of(TEXT, CAPTION, FILES);
            default -> List.of();
        };
        ObjectNode edited = shown.message().deepCopy();
        Stream.concat(replaced.stream().flatMap(List::stream), Stream.of("reply_markup"))
                .forEach(field -> {
                    edited.remove(field);
                    if (wanted.has(field)) {
                        edited.set(field, wanted.get(field));
                    }
                });
        String parseMode = replaced.isEmpty() ? shown.parseMode() : call.param("parse_mode");
        boolean compared = !replaced.isEmpty() || what.equals("replymarkup");
        if (compared && edited.equals(shown.message()) && Objects.equals(parseMode, shown.parseMode())) {
            return "message is not modified: specified new message content and reply markup are exactly the same as a"
                    + " current content and reply markup of the message";
        }
        standing.put(place, new Shown(edited.put("edit_date", Instant.now().getEpochSecond()), true, parseMode));
        return null;
    }

    private static @Nullable String refusalOfKind(String what, JsonNode message) {
        if (what.equals("text") && FILES.stream().anyMatch(message::has)) {
            return "there is no text in the message to edit";
        }
        if (what.equals("caption") && message.has("text")) {
            return "there is no caption in the message to edit";
        }
        return what.equals("media") && message.has("voice") ? "message media can't be edited" : null;
    }
}
