package dev.lifecycle.slack.internal;

import static dev.lifecycle.slack.internal.SlackJson.object;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.slack.api.app_backend.interactive_components.payload.BlockActionPayload;
import com.slack.api.app_backend.slash_commands.payload.SlashCommandPayload;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.Sender;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An event, a slash command or an interaction, read from a payload that holds no credential. Immutable. */
public final class SlackUpdate implements IncomingUpdate {

    private static final String JOIN = "channel_join";

    /** The subtypes of a message that are handled as a new one. Any other is an update type of its own. */
    private static final Set<String> NEW_MESSAGES = Set.of("", "file_share", "thread_broadcast", "me_message", JOIN);

    private static final long MICROS_PER_SECOND = 1_000_000;

    private final JsonObject payload;
    private final String botUserId;
    private final JsonObject event;
    private final JsonObject action;

    /** The message that was posted, changed or pressed. */
    private final JsonObject message;

    private final String type;

    SlackUpdate(JsonObject payload, String botUserId) {
        this.payload = payload;
        this.botUserId = botUserId;
        this.event = object(payload, "event");
        this.action = SlackJson.first(payload, "actions");
        JsonObject holder = event.isEmpty() ? payload : event;
        JsonObject inner = object(holder, holder.has("message") ? "message" : "previous_message");
        this.message = inner.isEmpty() ? event : inner;
        this.type = readType();
    }

    /** Reads a {@link #payload()}. */
    public static SlackUpdate decode(byte[] stored) {
        JsonObject json = SlackJson.parse(new String(stored, UTF_8));
        if (!json.has("payload")) {
            throw new IllegalArgumentException("This is no stored update of Slack's");
        }
        return new SlackUpdate(object(json, "payload"), SlackJson.text(json, "bot_user_id"));
    }

    private String readType() {
        if (isNativeCommand() || isAction(MessageBlocks.KEY)) {
            return MESSAGE;
        }
        if (isAction(MessageBlocks.BUTTON)) {
            return BUTTON;
        }
        return typeOfEvent(SlackJson.text(event.isEmpty() ? payload : event, "type"), SlackJson.text(event, "subtype"));
    }

    static String typeOfEvent(String name, String subtype) {
        if (!name.equals("message") && !name.equals("app_mention")) {
            return name;
        }
        return NEW_MESSAGES.contains(subtype) ? MESSAGE : subtype;
    }

    private boolean isAction(String kind) {
        return SlackJson.text(action, "action_id").startsWith(kind);
    }

    private boolean isPost() {
        return type.equals(MESSAGE) && !event.isEmpty();
    }

    /** A bot's message, an answer to which could loop for ever, or the press of a link, which Slack reports too. */
    boolean isNoise() {
        // A file that the bot has shared may name only its user.
        boolean isOwn = isPost()
                && !isServiceMessage()
                && !botUserId.isEmpty()
                && SlackJson.text(message, "user").equals(botUserId);
        boolean byBot = isOwn || !SlackJson.text(message, "bot_id").isEmpty();
        return (byBot && !event.isEmpty()) || isAction(MessageBlocks.LINK);
    }

    @Override
    public String id() {
        if (isPost()) {
            // A mention comes as two events with different ids.
            return "message:" + messageId();
        }
        String own = SlackJson.text(payload, "event_id", "trigger_id");
        return own.isEmpty() ? UUID.nameUUIDFromBytes(payload()).toString() : own;
    }

    @Override
    public String type() {
        return type;
    }

    private String channel() {
        return Stream.of(
                        SlackJson.text(event, "channel", "channel_id"),
                        SlackJson.text(object(event, "item"), "channel"),
                        SlackJson.text(payload, "channel_id"),
                        SlackJson.text(object(payload, "channel"), "id"))
                .filter(id -> !id.isEmpty())
                .findFirst()
                .orElse("");
    }

    @Override
    public @Nullable Chat chat() {
        String channel = channel();
        if (channel.isEmpty()) {
            return null;
        }
        boolean direct = isDirect(channel);
        return new Chat(channel, direct ? Chat.Type.PRIVATE : Chat.Type.GROUP, thread(direct));
    }

    private @Nullable String thread(boolean direct) {
        String own = SlackJson.text(message, "ts");
        String root = SlackJson.text(message.isEmpty() ? object(payload, "container") : message, "thread_ts");
        // A message gains a thread_ts of its own when someone replies to it, but it stays where it was.
        if (!root.isEmpty() && !root.equals(own)) {
            return root;
        }
        boolean mentionsBot =
                isPost() && !isServiceMessage() && SlackJson.text(event, "text").contains("<@" + botUserId + ">");
        return mentionsBot && !direct ? own : null;
    }

    @Override
    public @Nullable Sender sender() {
        if (isNativeCommand()) {
            return sender(SlackJson.text(payload, "user_id"), SlackJson.text(payload, "user_name"));
        }
        if (event.isEmpty()) {
            JsonObject user = object(payload, "user");
            return sender(SlackJson.text(user, "id"), SlackJson.text(user, "name", "username"));
        }
        return sender(
                SlackJson.text(message, "user"),
                SlackJson.text(object(message, "user_profile"), "display_name", "real_name"));
    }

    private static @Nullable Sender sender(String id, String name) {
        return id.isEmpty() ? null : new Sender(id, name.isEmpty() ? id : name, null, false);
    }

    @Override
    public @Nullable String text() {
        if (isNativeCommand()) {
            return (SlackJson.text(payload, "command") + " " + SlackText.toPlain(SlackJson.text(payload, "text")))
                    .strip();
        }
        if (isAction(MessageBlocks.KEY)) {
            return SlackJson.text(action, "value");
        }
        String text = event.isEmpty() || isServiceMessage() ? "" : SlackJson.text(message, "text");
        String address = "<@" + botUserId + ">";
        if (text.isEmpty()) {
            return null;
        }
        return SlackText.toPlain(
                text.startsWith(address) ? text.substring(address.length()).stripLeading() : text);
    }

    @Override
    public @Nullable Content content() {
        JsonObject file = SlackJson.first(event, "files");
        String id = SlackJson.text(file, "id");
        if (id.isEmpty()) {
            return null;
        }
        long size = SlackJson.number(SlackJson.text(file, "size"));
        int width = (int) SlackJson.number(SlackJson.text(file, "original_w"));
        int seconds = (int) (SlackJson.number(SlackJson.text(file, "duration_ms")) / 1000);
        String mediaType = SlackJson.text(file, "mimetype");
        if (mediaType.startsWith("image/") && width > 0) {
            return new Content.Photo(id, size, width, (int) SlackJson.number(SlackJson.text(file, "original_h")));
        }
        if (SlackJson.text(file, "subtype").equals("slack_audio")) {
            return new Content.Voice(id, size, seconds);
        }
        if (mediaType.startsWith("audio/")) {
            return new Content.Audio(id, size, seconds);
        }
        return mediaType.startsWith("video/")
                ? new Content.Video(id, size, seconds)
                : new Content.Document(id, size, SlackJson.text(file, "name"), mediaType);
    }

    @Override
    public boolean isNativeCommand() {
        return payload.has("command");
    }

    /** Only its user sees a slash command, or the buttons of a private answer. In a direct message there is nobody else. */
    @Override
    public boolean isEphemeralIn(Chat chat) {
        return !isDirect(chat.id())
                && (isNativeCommand() || SlackJson.isTrue(object(payload, "container"), "is_ephemeral"))
                && chat.id().equals(channel());
    }

    private static boolean isDirect(String channel) {
        return channel.startsWith("D");
    }

    @Override
    public boolean isServiceMessage() {
        return SlackJson.text(event, "subtype").equals(JOIN);
    }

    @Override
    public List<Sender> newMembers() {
        Sender sender = sender();
        return isServiceMessage() && sender != null ? List.of(sender) : List.of();
    }

    @Override
    public @Nullable String buttonData() {
        return type.equals(BUTTON) ? SlackJson.text(action, "value") : null;
    }

    @Override
    public @Nullable String messageId() {
        Chat chat = chat();
        if (type.equals(BUTTON) && chat != null && isEphemeralIn(chat)) {
            return SlackSender.privatePartId(SlackJson.text(object(payload, "container"), "message_ts"));
        }
        String ts = SlackJson.text(message, "ts");
        return ts.isEmpty() || isAction(MessageBlocks.KEY) ? null : SlackSender.partId(channel(), ts);
    }

    @Override
    public @Nullable MessageStamp messageStamp() {
        String sent = isAction(MessageBlocks.KEY) ? SlackJson.text(action, "action_ts") : SlackJson.text(message, "ts");
        String edited = SlackJson.text(object(message, "edited"), "ts");
        return sent.isEmpty()
                ? null
                : new MessageStamp(
                        micros(sent), micros(edited.isEmpty() ? sent : edited) / MICROS_PER_SECOND, !edited.isEmpty());
    }

    /** When it happened, in microseconds by Slack's clock. It is zero for a command, which does not say. */
    long happenedAt() {
        return micros(event.isEmpty() ? SlackJson.text(action, "action_ts") : SlackJson.text(event, "event_ts", "ts"));
    }

    /** A timestamp is seconds with six decimals. */
    private static long micros(String ts) {
        return SlackJson.number(ts.replace(".", ""));
    }

    @Override
    public @Nullable String drawing() {
        return type.equals(BUTTON) && message.has("blocks")
                ? Integer.toHexString((message.get("blocks") + " " + message.get("edited")).hashCode())
                : null;
    }

    @Override
    public byte[] payload() {
        var stored = new JsonObject();
        stored.addProperty("bot_user_id", botUserId);
        stored.add("payload", payload);
        return stored.toString().getBytes(UTF_8);
    }

    @Override
    public <T> @Nullable T unwrap(Class<T> form) {
        if (form == JsonObject.class) {
            return form.cast(payload.deepCopy());
        }
        if (SlackTypes.isEvent(form)) {
            return SlackTypes.updateTypeOf(form).equals(type) && !event.isEmpty()
                    ? SlackJson.GSON.fromJson(event, form)
                    : null;
        }
        boolean fits = (form == SlashCommandPayload.class && isNativeCommand())
                || (form == BlockActionPayload.class && !action.isEmpty());
        return fits ? SlackJson.GSON.fromJson(payload, form) : IncomingUpdate.super.unwrap(form);
    }

    @Override
    public String toString() {
        return type + " " + id();
    }
}
