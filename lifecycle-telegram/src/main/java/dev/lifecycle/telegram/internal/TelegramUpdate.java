package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.telegram.internal.client.LenientReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.telegram.telegrambots.meta.api.interfaces.BotApiObject;
import org.telegram.telegrambots.meta.api.objects.Update;
import org.telegram.telegrambots.meta.api.objects.message.Message;
import org.telegram.telegrambots.meta.api.objects.payments.RefundedPayment;
import org.telegram.telegrambots.meta.api.objects.payments.SuccessfulPayment;

/**
 * An update with the few fields that routing and replying need. The {@code telegrambots-meta} form is read only when a
 * handler asks for it, so a field that those classes cannot take harms no handler that does without.
 */
public final class TelegramUpdate implements IncomingUpdate {

    /**
     * Where in its chat a message is, so that a reply stays there. Zero and null mean "not in one".
     *
     * @param amongReplies whether it is in a thread of replies, or is the channel's post that begins one
     */
    record Place(
            long topic, long directMessagesTopic, @Nullable String businessConnection, boolean amongReplies) {
        static final Place MAIN = new Place(0, 0, null, false);

        @Nullable
        String thread() {
            if (directMessagesTopic != 0) {
                return MessageParameters.DIRECT_TOPIC + directMessagesTopic;
            }
            return topic == 0 ? null : Long.toString(topic);
        }
    }

    /**
     * A message that a reply can replace.
     *
     * @param id one of the {@link PartIds}
     * @param hasFile whether it is known to have a caption in place of a text
     */
    record Pressed(String id, boolean hasFile) {}

    /**
     * The fields of a message that a user can answer with. Telegram has no flag for a service message, and adds new kinds of
     * those far more often than new content. The last few are what the buttons of a reply keyboard send.
     */
    private static final List<String> CONTENT = List.of(
            "photo",
            "live_photo",
            "video",
            "video_note",
            "animation",
            "audio",
            "voice",
            "document",
            "sticker",
            "story",
            "paid_media",
            "rich_message",
            "checklist",
            "contact",
            "dice",
            "game",
            "poll",
            "venue",
            "location",
            "invoice",
            "giveaway",
            "media_group_id",
            "passport_data",
            "users_shared",
            "user_shared",
            "chat_shared",
            "web_app_data");

    private static final Set<String> VERBATIM = Set.of("code", "pre", "text_link");

    final Place place;

    /** The id of a button's press. */
    public final String pressId;

    final @Nullable Pressed pressed;

    /** Set if it comes from a chat that the bot is not in, and can be answered once. */
    final @Nullable String guestQuery;

    /** Set if only its sender can see the message, or the message of the pressed button. */
    final @Nullable EphemeralContext ephemeral;

    private final String id;
    private final String type;
    private final byte[] payload;
    private final @Nullable Chat chat;
    private final @Nullable Sender sender;
    private final @Nullable String text;
    private final @Nullable String buttonData;
    private final @Nullable String messageId;
    private final @Nullable String drawing;
    private final @Nullable String albumId;
    private final @Nullable String migratedTo;
    private final @Nullable String migratedFrom;
    private final @Nullable Integer stoppedDraft;
    private final @Nullable Content content;
    private final @Nullable MessageStamp stamp;
    private final List<Sender> newMembers;
    private final boolean urgent;
    private final @Nullable String markedCommand;
    private final boolean verbatim;
    private final boolean service;
    private final boolean payment;
    private final boolean refund;
    private volatile @Nullable Update parsed;

    TelegramUpdate(String id, String type, JsonNode body, byte[] payload) {
        boolean press = BUTTON.equals(type);
        JsonNode message = press ? body.path("message") : body;
        this.id = id;
        this.type = type;
        this.payload = payload;
        this.place = place(message);
        // A guest message's chat id may be that of an unrelated chat of this bot, where no reply must go.
        this.chat = "guest_message".equals(type) ? null : chat(message.path("chat"), place);
        this.sender = sender(body);
        this.text = body.path(body.has("text") ? "text" : "caption").textValue();
        JsonNode entities = body.path(body.has("text") ? "entities" : "caption_entities");
        int commandLength = lengthAtStart(entities, Set.of("bot_command"));
        this.markedCommand = text != null && commandLength > 0 && commandLength <= text.length()
                ? text.substring(0, commandLength)
                : null;
        this.verbatim = lengthAtStart(entities, VERBATIM) > 0;

        this.pressId = press ? body.path("id").asText() : "";
        this.guestQuery =
                "guest_message".equals(type) ? body.path("guest_query_id").textValue() : null;
        this.messageId =
                chat == null && !press ? null : PartIds.of(message.isMissingNode() ? body : message, body.path("from"));
        this.pressed = press && messageId != null
                ? new Pressed(
                        messageId,
                        message.path("date").asLong() != 0 && CONTENT.stream().anyMatch(message::has))
                : null;
        this.ephemeral = EphemeralContext.of(body, message, press);
        this.buttonData = press ? body.path("data").textValue() : null;
        this.drawing = buttonData == null ? null : drawing(message, buttonData);
        this.albumId = body.path("media_group_id").textValue();
        this.stoppedDraft = UpdateTypes.STOPPED_GENERATION.equals(type) && body.has("draft_id")
                ? body.get("draft_id").asInt()
                : null;
        this.migratedTo = text == null ? supergroupIn(body) : null;
        this.migratedFrom = migratedTo == null ? null : groupIn(body);
        this.service =
                text == null && body.has("message_id") && CONTENT.stream().noneMatch(body::has);
        this.content = ContentReader.in(body);
        this.stamp = stamp(message);
        this.newMembers = joined(type, body, chat)
                .map(TelegramUpdate::user)
                .filter(Objects::nonNull)
                .toList();
        // Each kind of query has a deadline of seconds. A press keeps its place in the chat, as it may answer a
        // question.
        this.urgent = (type.endsWith("_query") && !press) || ("chat_join_request".equals(type) && body.has("query_id"));
        this.refund = body.has("refunded_payment");
        this.payment = refund || body.has("successful_payment");
    }

    private static Stream<JsonNode> joined(String type, JsonNode body, @Nullable Chat chat) {
        if (!MEMBER_CHANGE.equals(type)) {
            return body.path("new_chat_members").valueStream();
        }
        JsonNode member = body.path("new_chat_member");
        boolean inGroup = chat != null && chat.type() == Chat.Type.GROUP;
        return inGroup && isInChat(member) && !isInChat(body.path("old_chat_member"))
                ? Stream.of(member.path("user"))
                : Stream.empty();
    }

    /** Restrictions outlast leaving, so that status alone does not tell. */
    private static boolean isInChat(JsonNode member) {
        return switch (member.path("status").asText()) {
            case "creator", "administrator", "member" -> true;
            default -> member.path("is_member").asBoolean();
        };
    }

    /** The length of the entity of one of those types with which the text begins, or 0. */
    private static int lengthAtStart(JsonNode entities, Set<String> types) {
        for (JsonNode entity : entities) {
            if (entity.path("offset").asInt(-1) == 0
                    && types.contains(entity.path("type").asText())) {
                return entity.path("length").asInt();
            }
        }
        return 0;
    }

    private static @Nullable Chat chat(JsonNode chat, Place place) {
        if (!chat.path("id").isIntegralNumber()) {
            return null;
        }
        Chat.Type type = switch (chat.path("type").asText()) {
            case "private" -> Chat.Type.PRIVATE;
            case "group", "supergroup" -> Chat.Type.GROUP;
            case "channel" -> Chat.Type.CHANNEL;
            default -> null;
        };
        return new Chat(chat.path("id").asText(), type, place.thread());
    }

    private static @Nullable Sender sender(JsonNode body) {
        // Beside such a chat, "from" is a placeholder that all anonymous senders share.
        for (String field : List.of("sender_chat", "actor_chat", "voter_chat")) {
            JsonNode chat = body.path(field);
            if (chat.isObject()) {
                return new Sender(chat.path("id").asText(), chat.path("title").asText(), null, true);
            }
        }
        return user(body.path(body.has("from") ? "from" : "user"));
    }

    /** An ephemeral message has no id, and one that is too old for the bot to see has no date. */
    private static @Nullable MessageStamp stamp(JsonNode message) {
        long number = message.path("message_id").asLong();
        boolean edited = message.has("edit_date");
        long changedAt = message.path(edited ? "edit_date" : "date").asLong();
        return number == 0 || changedAt == 0 ? null : new MessageStamp(number, changedAt, edited);
    }

    static @Nullable Sender user(JsonNode user) {
        if (!user.path("id").isIntegralNumber()) {
            return null;
        }
        return new Sender(
                user.path("id").asText(),
                user.path("first_name").asText(),
                user.path("language_code").textValue(),
                false);
    }

    /** Telegram reports that a group has become a supergroup once in each of the two. */
    private static @Nullable String supergroupIn(JsonNode body) {
        JsonNode id = body.has("migrate_from_chat_id") ? body.path("chat").path("id") : body.path("migrate_to_chat_id");
        return id.isIntegralNumber() ? id.asText() : null;
    }

    private static String groupIn(JsonNode body) {
        return body.has("migrate_from_chat_id")
                ? body.path("migrate_from_chat_id").asText()
                : body.path("chat").path("id").asText();
    }

    private static Place place(JsonNode message) {
        // A plain thread of replies has a message_thread_id too, but Telegram refuses to send to it.
        long topic = message.path("is_topic_message").asBoolean()
                ? message.path("message_thread_id").asLong()
                : 0;
        long direct = message.path("direct_messages_topic").path("topic_id").asLong();
        String business = message.path("business_connection_id").textValue();
        boolean amongReplies = topic == 0 && (message.has("message_thread_id") || message.has("is_automatic_forward"));
        return topic == 0 && direct == 0 && business == null && !amongReplies
                ? Place.MAIN
                : new Place(topic, direct, business, amongReplies);
    }

    /** Telegram reports the message as it is when the press arrives, which may be later than what the user saw. */
    private static @Nullable String drawing(JsonNode message, String data) {
        JsonNode buttons = message.path("reply_markup");
        if (!buttons.findValuesAsText("callback_data").contains(data)) {
            return null;
        }
        String shown = message.path(message.has("text") ? "text" : "caption").asText() + buttons;
        return message.path("edit_date").asLong() + ":" + shown.hashCode();
    }

    /** The id of the message, if it is in a group and its sender is the one person whom an answer concerns; else 0. */
    long ownMessageInGroup() {
        if (!MESSAGE.equals(type) || stamp == null || chat == null || sender == null) {
            return 0;
        }
        boolean own = !sender.anonymous() && newMembers.stream().allMatch(sender::equals);
        return own && chat.type() == Chat.Type.GROUP ? stamp.number() : 0;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public String type() {
        return type;
    }

    @Override
    public String eventType() {
        return switch (type) {
            case "message", "channel_post", "business_message", "guest_message" -> "message";
            case "callback_query", "inline_query", "shipping_query", "pre_checkout_query", "chat_join_request" ->
                "request";
            default -> "notice";
        };
    }

    @Override
    public @Nullable Chat chat() {
        return chat;
    }

    @Override
    public @Nullable Sender sender() {
        return sender;
    }

    @Override
    public @Nullable String text() {
        return text;
    }

    @Override
    public @Nullable Content content() {
        return content;
    }

    @Override
    public List<Sender> newMembers() {
        return newMembers;
    }

    @Override
    public @Nullable MessageStamp messageStamp() {
        return stamp;
    }

    @Override
    public @Nullable String markedCommand() {
        return markedCommand;
    }

    @Override
    public boolean beginsVerbatim() {
        return verbatim;
    }

    @Override
    public boolean isUrgent() {
        return urgent;
    }

    @Override
    public @Nullable String buttonData() {
        return buttonData;
    }

    @Override
    public @Nullable String messageId() {
        return messageId;
    }

    @Override
    public @Nullable String drawing() {
        return drawing;
    }

    @Override
    public @Nullable Chat replyTarget() {
        if (guestQuery != null) {
            return Chat.of("guest:" + guestQuery);
        }
        return chat == null && pressed != null ? Chat.of(pressed.id()) : chat;
    }

    @Override
    public @Nullable String albumId() {
        return albumId;
    }

    @Override
    public @Nullable Integer stoppedDraft() {
        return stoppedDraft;
    }

    @Override
    public @Nullable String migratedTo() {
        return migratedTo;
    }

    @Override
    public @Nullable String migratedFrom() {
        return migratedFrom;
    }

    @Override
    public @Nullable String topicId() {
        long topic = place.directMessagesTopic() == 0 ? place.topic() : place.directMessagesTopic();
        return topic == 0 ? null : Long.toString(topic);
    }

    @Override
    public @Nullable String onBehalfOf() {
        return place.businessConnection();
    }

    @Override
    public boolean isEphemeralIn(Chat group) {
        return ephemeral != null && ephemeral.isIn(group.id());
    }

    @Override
    public boolean isStopRequest() {
        return UpdateTypes.STOPPED_GENERATION.equals(type);
    }

    @Override
    public boolean isRepeatable() {
        return "inline_query".equals(type) || IncomingUpdate.super.isRepeatable();
    }

    @Override
    public boolean isServiceMessage() {
        return service;
    }

    @Override
    public boolean isPayment() {
        return payment;
    }

    @Override
    public boolean isRefund() {
        return refund;
    }

    @Override
    public byte[] payload() {
        return payload;
    }

    /** Gives the {@code Update}, the object in it (such as its {@code Message}), its payment or refund, or its JSON
     * as a {@code JsonNode}. */
    @Override
    public <T> @Nullable T unwrap(Class<T> wanted) {
        if (wanted == JsonNode.class) {
            return read(wanted);
        }
        if (!BotApiObject.class.isAssignableFrom(wanted)) {
            return IncomingUpdate.super.unwrap(wanted);
        }
        Update update = parsed;
        if (update == null) {
            update = read(Update.class);
            parsed = update;
        }
        Object found = wanted.isInstance(update) ? update : UpdateTypes.contentOf(update, type);
        if (wanted == SuccessfulPayment.class && found instanceof Message message) {
            found = message.getSuccessfulPayment();
        } else if (wanted == RefundedPayment.class && found instanceof Message message) {
            found = message.getRefundedPayment();
        }
        return wanted.isInstance(found) ? wanted.cast(found) : null;
    }

    private <T> T read(Class<T> form) {
        try {
            return LenientReader.read(payload, form);
        } catch (IOException failure) {
            throw new UncheckedIOException("Update " + id + " does not fit " + form.getName(), failure);
        }
    }

    @Override
    public String toString() {
        return type + " update " + id;
    }
}
