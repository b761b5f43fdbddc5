package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.UnreadableUpdate;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads updates one by one, so that an odd one spoils no other. Bytes become text first, as Telegram passes on callback
 * data that is not valid UTF-8.
 */
public final class UpdateReader {

    private static final ObjectReader TREES = TelegramJson.mapper().readerFor(JsonNode.class);

    private UpdateReader() {}

    /**
     * Reads an answer to {@code getUpdates}.
     *
     * @throws IOException if it is cut off, or is not a list of things with an {@code update_id}
     */
    public static List<IncomingUpdate> batch(byte[] answer) throws IOException {
        String json = new String(answer, StandardCharsets.UTF_8);
        try (JsonParser parser = TREES.createParser(json.toCharArray())) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                boolean isResult = "result".equals(parser.currentName());
                if (parser.nextToken() == JsonToken.START_ARRAY && isResult) {
                    List<IncomingUpdate> updates = new ArrayList<>();
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        updates.add(next(parser, json));
                    }
                    return updates;
                }
                parser.skipChildren();
            }
        }
        throw new IOException("The answer holds no list of updates");
    }

    /**
     * Reads a webhook's body or a stored payload.
     *
     * @throws IOException if it is not one JSON object with an {@code update_id}
     */
    public static IncomingUpdate single(byte[] body) throws IOException {
        String json = new String(body, StandardCharsets.UTF_8);
        try (JsonParser parser = TREES.createParser(json.toCharArray())) {
            parser.nextToken();
            IncomingUpdate update = next(parser, json);
            if (parser.nextToken() != null) {
                throw new IOException("More follows the update");
            }
            return update;
        }
    }

    private static IncomingUpdate next(JsonParser parser, String json) throws IOException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw new IOException("An update is not a JSON object");
        }
        int start = (int) parser.currentTokenLocation().getCharOffset();
        JsonNode tree = TREES.readValue(parser);
        int end = (int) parser.currentLocation().getCharOffset();
        JsonNode id = tree.path("update_id");
        if (!id.isIntegralNumber() || !id.canConvertToLong()) {
            throw new IOException("An update has no update_id");
        }
        return understand(id.asText(), tree, json.substring(start, end).getBytes(StandardCharsets.UTF_8));
    }

    private static IncomingUpdate understand(String id, JsonNode tree, byte[] payload) {
        for (Map.Entry<String, JsonNode> field : tree.properties()) {
            if (field.getValue().isObject()) {
                var update = new TelegramUpdate(id, field.getKey(), field.getValue(), payload);
                boolean mistyped = update.chat() == null
                        || (update.text() == null && field.getValue().has("text"));
                return mistyped && IncomingUpdate.MESSAGE.equals(update.type())
                        ? new UnreadableUpdate(id, payload, new IOException("The message's chat or text is mistyped"))
                        : update;
            }
        }
        return new UnreadableUpdate(id, payload, new IOException("The update holds no object beside its id"));
    }
}
