package dev.lifecycle.webchat.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.ReplyKey;
import java.util.List;
import java.util.Objects;

/**
 * A new message, an edit or a deletion, which a page stores and then acknowledges.
 *
 * @param id the same for each attempt, so that the page knows a repeat
 * @param files those that the page may fetch until it acknowledges
 */
public record ChatChange(String id, JsonNode json, List<Media> files) {

    /** Gives the message that content. It is a new message if both ids are the same. */
    public static ChatChange show(String id, String messageId, OutgoingMessage message) {
        Reply reply = message.content();
        ObjectNode json = PageJson.of(reply.content())
                .put("id", id)
                .put("type", id.equals(messageId) ? "message" : "edit")
                .put("message", messageId)
                .put("input", PageJson.nameOf(reply.input()))
                .put("quoted", reply.quoted());
        IncomingUpdate cause = message.cause();
        if (cause != null) {
            json.put("cause", cause.id());
            if ("".equals(reply.quoted())) {
                json.put("quoted", cause.messageId());
            }
        }
        ArrayNode buttons = json.putArray("buttons");
        for (List<Button> row : reply.keyboard()) {
            ArrayNode shown = buttons.addArray();
            row.forEach(button -> shown.add(jsonOf(button, message.payloadType())));
        }
        ArrayNode keys = json.putArray("keys");
        for (List<ReplyKey> row : reply.keys()) {
            ArrayNode shown = keys.addArray();
            row.forEach(key -> shown.addObject()
                    .put("label", key.label())
                    .put("kind", PageJson.nameOf(key.kind()))
                    .put("url", Objects.toString(key.url(), null)));
        }
        ArrayNode files = json.putArray("files");
        reply.files().forEach(file -> files.add(PageFiles.describe(file)));
        return new ChatChange(id, json, reply.files());
    }

    public static ChatChange delete(String id, String messageId) {
        return new ChatChange(
                id, PageJson.object().put("id", id).put("type", "delete").put("message", messageId), List.of());
    }

    private static ObjectNode jsonOf(Button button, PayloadType encoding) {
        ObjectNode json = PageJson.object().put("label", button.label());
        return button instanceof Button.Action action
                ? json.put("data", encoding.encode(action.payload()))
                : json.put("url", ((Button.Link) button).url().toString());
    }
}
