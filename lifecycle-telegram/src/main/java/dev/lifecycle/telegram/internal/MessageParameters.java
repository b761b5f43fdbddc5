package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes the parts of a message as Bot API parameters. */
final class MessageParameters {

    /** Telegram drops the entities past the hundredth, and refuses a message with more than about 9,500 bytes of them. */
    static final Text.Limits TEXT_LIMITS = new Text.Limits(4096, 100, 8500);

    static final Text.Limits CAPTION_LIMITS = new Text.Limits(1024, TEXT_LIMITS.spans(), TEXT_LIMITS.spanBytes());

    private MessageParameters() {}

    /** Begins with what keeps a message in the topic or business chat of the update that it answers. */
    static ObjectNode inPlaceOf(@Nullable IncomingUpdate cause) {
        ObjectNode parameters = TelegramJson.parameters();
        TelegramUpdate.Place place = cause instanceof TelegramUpdate update ? update.place : TelegramUpdate.Place.MAIN;
        if (place.directMessagesTopic() != 0) {
            parameters.put("direct_messages_topic_id", place.directMessagesTopic());
        } else if (place.topic() != 0) {
            parameters.put("message_thread_id", place.topic());
        }
        if (place.businessConnection() != null) {
            parameters.put("business_connection_id", place.businessConnection());
        }
        return parameters;
    }

    static ObjectNode withText(ObjectNode parameters, Text text) {
        return put(parameters, "text", "entities", text);
    }

    static ObjectNode withCaption(ObjectNode parameters, Text text) {
        return put(parameters, "caption", "caption_entities", text);
    }

    private static ObjectNode put(ObjectNode parameters, String textField, String entitiesField, Text text) {
        parameters.put(textField, text.toString());
        for (Text.Span span : text.spans()) {
            ObjectNode entity = parameters
                    .withArrayProperty(entitiesField)
                    .addObject()
                    .put("type", entityType(span.style()))
                    .put("offset", span.start())
                    .put("length", span.end() - span.start());
            if (!span.detail().isEmpty()) {
                entity.put(span.style() == Text.Style.LINK ? "url" : "language", span.detail());
            }
        }
        return parameters;
    }

    private static String entityType(Text.Style style) {
        return switch (style) {
            case CODE_BLOCK -> "pre";
            case QUOTE -> "blockquote";
            case LINK -> "text_link";
            default -> style.name().toLowerCase(Locale.ROOT);
        };
    }

    /** Telegram singles out a member by the message that is replied to. */
    private static void forceReply(ObjectNode parameters, @Nullable IncomingUpdate cause) {
        ObjectNode markup = parameters.putObject("reply_markup").put("force_reply", true);
        long asker = cause instanceof TelegramUpdate update ? update.ownMessageInGroup() : 0;
        if (asker != 0) {
            markup.put("selective", true);
            parameters.putObject("reply_parameters").put("message_id", asker).put("allow_sending_without_reply", true);
        }
    }

    static ObjectNode withKeyboard(ObjectNode parameters, OutgoingMessage message) {
        if (message.content().isForcingReply()) {
            forceReply(parameters, message.cause());
        }
        for (List<Button> row : message.content().keyboard()) {
            ArrayNode buttons = parameters
                    .withObjectProperty("reply_markup")
                    .withArrayProperty("inline_keyboard")
                    .addArray();
            for (Button button : row) {
                ObjectNode written = buttons.addObject().put("text", button.label());
                if (button instanceof Button.Action action) {
                    written.put("callback_data", message.payloadType().encode(action.payload()));
                } else if (button instanceof Button.Link link) {
                    written.put("url", link.url().toASCIIString());
                }
            }
        }
        return parameters;
    }
}
