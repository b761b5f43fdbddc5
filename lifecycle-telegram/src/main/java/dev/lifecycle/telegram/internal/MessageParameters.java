package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.ReplyKey;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes the parts of a message as Bot API parameters. */
final class MessageParameters {

    /** Telegram drops the entities past the hundredth, and refuses a message with more than about 9,500 bytes of them. */
    static final Text.Limits TEXT_LIMITS = new Text.Limits(4096, 100, 8500);

    static final Text.Limits CAPTION_LIMITS = new Text.Limits(1024, TEXT_LIMITS.spans(), TEXT_LIMITS.spanBytes());

    /** A forum's first topic. Telegram refuses its number, and posts there whatever names no topic. */
    private static final String GENERAL_TOPIC = "1";

    /** Begins the thread of a channel's direct messages, whose topics have a parameter of their own. */
    static final String DIRECT_TOPIC = "direct:";

    private MessageParameters() {}

    /** Begins with what keeps a call in the chat's thread, and in the business chat of the update that it answers. */
    static ObjectNode inPlaceOf(Chat chat, @Nullable IncomingUpdate cause) {
        ObjectNode parameters = TelegramJson.parameters();
        Chat asked = cause == null ? null : cause.chat();
        String thread = chat.thread() == null && asked != null ? asked.thread() : chat.thread();
        if (thread != null && thread.startsWith(DIRECT_TOPIC)) {
            parameters.put("direct_messages_topic_id", Long.parseLong(thread.substring(DIRECT_TOPIC.length())));
        } else if (thread != null && !(thread.equals(GENERAL_TOPIC) && chat.id().startsWith("-"))) {
            parameters.put("message_thread_id", Long.parseLong(thread));
        }
        if (cause != null && cause.onBehalfOf() != null) {
            parameters.put("business_connection_id", cause.onBehalfOf());
        }
        return parameters;
    }

    /** All but the content. */
    static ObjectNode ofNewMessage(MessagePart part) {
        Reply reply = part.reply();
        ObjectNode parameters =
                withButtons(inPlaceOf(part.message().chat(), part.message().cause()), part);
        TelegramUpdate cause = part.message().cause() instanceof TelegramUpdate update ? update : null;
        // An answer shows among a post's comments only as a reply to one of them.
        long repliedTo = cause != null && cause.place.amongReplies() ? PartIds.number(cause.messageId()) : 0;
        String quoted = reply.quoted();
        if (quoted != null && part.first()) {
            repliedTo = PartIds.number(quoted.isEmpty() && cause != null ? cause.messageId() : quoted);
        }
        if (part.last() && reply.input() != Reply.Input.UNCHANGED) {
            ObjectNode markup = withInput(parameters.putObject("reply_markup"), reply);
            // Telegram singles out a member by the message that is replied to.
            long asker = cause == null ? 0 : cause.ownMessageInGroup();
            if (asker != 0 && (repliedTo == 0 || repliedTo == asker)) {
                markup.put("selective", true);
                repliedTo = asker;
            }
        }
        if (repliedTo != 0) {
            parameters
                    .putObject("reply_parameters")
                    .put("message_id", repliedTo)
                    .put("allow_sending_without_reply", true);
        }
        return reply.isSilent() ? parameters.put("disable_notification", true) : parameters;
    }

    /** The part's text, and what it previews. */
    static ObjectNode withText(ObjectNode parameters, MessagePart part) {
        URI link = part.reply().previewedLink();
        if (link != null && part.last()) {
            parameters.putObject("link_preview_options").put("url", link.toASCIIString());
        } else if (link != null || !part.reply().previewsLinks()) {
            parameters.putObject("link_preview_options").put("is_disabled", true);
        }
        return withText(parameters, part.text());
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

    private static ObjectNode withInput(ObjectNode markup, Reply reply) {
        if (reply.keys().isEmpty()) {
            return markup.put(reply.input() == Reply.Input.FORCE_REPLY ? "force_reply" : "remove_keyboard", true);
        }
        for (List<ReplyKey> row : reply.keys()) {
            ArrayNode keys = markup.withArrayProperty("keyboard").addArray();
            row.forEach(key -> writeKey(key, keys.addObject()));
        }
        return markup.put("resize_keyboard", true).put("one_time_keyboard", reply.input() == Reply.Input.ONE_TIME_KEYS);
    }

    private static void writeKey(ReplyKey key, ObjectNode written) {
        written.put("text", key.label());
        URI url = key.url();
        if (url != null) {
            written.putObject("web_app").put("url", url.toASCIIString());
        } else if (key.kind() != ReplyKey.Kind.TEXT) {
            written.put(key.kind() == ReplyKey.Kind.CONTACT ? "request_contact" : "request_location", true);
        }
    }

    /** Adds the message's buttons, if this part carries them. */
    static ObjectNode withButtons(ObjectNode parameters, MessagePart part) {
        if (!part.last()) {
            return parameters;
        }
        for (List<Button> row : part.reply().keyboard()) {
            ArrayNode buttons = parameters
                    .withObjectProperty("reply_markup")
                    .withArrayProperty("inline_keyboard")
                    .addArray();
            for (Button button : row) {
                ObjectNode written = buttons.addObject().put("text", button.label());
                if (button instanceof Button.Action action) {
                    written.put("callback_data", part.message().payloadType().encode(action.payload()));
                } else if (button instanceof Button.Link link) {
                    (link.webApp() ? written.putObject("web_app") : written)
                            .put("url", link.url().toASCIIString());
                }
            }
        }
        return parameters;
    }
}
