package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.message.Content;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Finds the contact, location or file in a message. */
final class ContentReader {

    private ContentReader() {}

    static @Nullable Content in(JsonNode message) {
        if (message.has("text") || !message.has("message_id")) {
            return null;
        }
        // An animation comes as a document too, so the order matters. A venue comes as a location too.
        for (String field : new String[] {"video", "video_note", "animation"}) {
            if (message.get(field) instanceof ObjectNode video) {
                return new Content.Video(id(video), size(video), seconds(video));
            }
        }
        if (message.get("photo") instanceof ArrayNode sizes) {
            return sizes.valueStream()
                    .map(photo -> new Content.Photo(
                            id(photo),
                            size(photo),
                            photo.path("width").asInt(),
                            photo.path("height").asInt()))
                    .max(Comparator.comparingLong(photo -> (long) photo.width() * photo.height()))
                    .orElse(null);
        }
        if (message.get("voice") instanceof ObjectNode voice) {
            return new Content.Voice(id(voice), size(voice), seconds(voice));
        }
        if (message.get("audio") instanceof ObjectNode audio) {
            return new Content.Audio(id(audio), size(audio), seconds(audio));
        }
        if (message.get("document") instanceof ObjectNode file) {
            return new Content.Document(
                    id(file),
                    size(file),
                    file.path("file_name").textValue(),
                    file.path("mime_type").textValue());
        }
        if (message.get("location") instanceof ObjectNode point) {
            return new Content.Location(
                    point.path("latitude").asDouble(), point.path("longitude").asDouble());
        }
        return message.get("contact") instanceof ObjectNode contact ? contact(contact) : null;
    }

    private static Content contact(JsonNode contact) {
        String name = contact.path("first_name").asText() + " "
                + contact.path("last_name").asText();
        return new Content.Contact(
                contact.path("phone_number").asText(),
                name.strip(),
                contact.path("user_id").asText(null));
    }

    private static String id(JsonNode file) {
        return file.path("file_id").asText();
    }

    private static long size(JsonNode file) {
        return file.path("file_size").asLong();
    }

    private static int seconds(JsonNode file) {
        return file.path("duration").asInt();
    }
}
