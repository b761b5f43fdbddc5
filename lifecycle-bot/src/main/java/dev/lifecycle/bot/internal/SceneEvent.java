package dev.lifecycle.bot.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.queue.spi.StagingChange;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An update that the bot gives itself, so that a session ends, or its lifetime starts, in turn with its chat's updates. It is staged for the account's
 * inbox, and its payload is part of the storage's format.
 *
 * @param dueAtMillis when the session expires; 0 if this is no expiry
 * @param heldUntilMillis 0, unless this says that the session's question has gone. Then it is how long the session was to be kept.
 * @param cause the session's last update, whose place an expiry action answers in
 */
public record SceneEvent(
        String id,
        String scene,
        SessionOwner owner,
        long dueAtMillis,
        long heldUntilMillis,
        @Nullable IncomingUpdate cause)
        implements IncomingUpdate {

    /** Tells its payload from an adapter's. */
    private static final String MARK = "\0lifecycle.scene\0";

    private static final byte[] MARK_BYTES = MARK.getBytes(StandardCharsets.UTF_8);

    /** The expiry of the session under that key. */
    public static SceneEvent expiry(
            String key, String scene, SessionOwner owner, long dueAtMillis, IncomingUpdate last) {
        return new SceneEvent("expiry of " + key + " at " + dueAtMillis, scene, owner, dueAtMillis, 0, answered(last));
    }

    /** The news that the question of a session has gone, which was kept until that moment while the question waited. */
    public static SceneEvent asked(String scene, SessionOwner owner, long heldUntilMillis, IncomingUpdate last) {
        return new SceneEvent("question " + UUID.randomUUID(), scene, owner, 0, heldUntilMillis, answered(last));
    }

    /** A request to end a session. */
    public static SceneEvent end(String scene, SessionOwner owner) {
        return new SceneEvent("end of scene " + UUID.randomUUID(), scene, owner, 0, 0, null);
    }

    /** The platform's update that a reply to this update goes by. */
    public static @Nullable IncomingUpdate answered(IncomingUpdate update) {
        return update instanceof SceneEvent event ? event.cause : update;
    }

    /** Reads a payload of the inbox, which is either one of these or the adapter's. */
    public static IncomingUpdate decode(byte[] payload, Adapter adapter) throws Exception {
        int start = MARK_BYTES.length;
        if (payload.length < start || !Arrays.equals(payload, 0, start, MARK_BYTES, 0, start)) {
            return adapter.decode(payload);
        }
        JsonNode json = StoredJson.MAPPER.readTree(payload, start, payload.length - start);
        JsonNode chat = json.path("chat");
        JsonNode sender = json.path("sender");
        var owner = new SessionOwner(
                chat.isObject() ? readChat(chat) : null,
                sender.isObject() ? readSender(sender) : null,
                json.path("topic").textValue(),
                json.path("business").textValue());
        return new SceneEvent(
                json.path("id").asText(),
                json.path("scene").asText(),
                owner,
                json.path("dueAt").asLong(),
                json.path("heldUntil").asLong(),
                json.has("cause") ? adapter.decode(json.get("cause").binaryValue()) : null);
    }

    public boolean startsLifetime() {
        return heldUntilMillis != 0;
    }

    public boolean isExpiry() {
        return dueAtMillis != 0;
    }

    /** Stages it for the account's inbox, in place of what is staged under that name. */
    public StagingChange.Put staged(Adapter adapter, long atMillis, @Nullable String name) {
        return new StagingChange.Put(
                Inbox.accountOf(adapter),
                id,
                Inbox.orderedBy(adapter, this),
                payload(),
                StagingChange.Priority.NORMAL,
                atMillis,
                name);
    }

    @Override
    public String type() {
        if (startsLifetime()) {
            return "scene_question";
        }
        return isExpiry() ? "scene_expiry" : "scene_end";
    }

    @Override
    public @Nullable Chat chat() {
        return owner.chat();
    }

    @Override
    public @Nullable Sender sender() {
        return owner.sender();
    }

    @Override
    public @Nullable String text() {
        return null;
    }

    @Override
    public @Nullable String topicId() {
        return owner.topicId();
    }

    @Override
    public @Nullable String onBehalfOf() {
        return owner.onBehalfOf();
    }

    @Override
    public byte[] payload() {
        ObjectNode json = StoredJson.MAPPER
                .createObjectNode()
                .put("id", id)
                .put("scene", scene)
                .put("dueAt", dueAtMillis)
                .put("heldUntil", heldUntilMillis)
                .put("topic", topicId())
                .put("business", onBehalfOf());
        Chat chat = chat();
        if (chat != null) {
            json.putObject("chat")
                    .put("id", chat.id())
                    .put("thread", chat.thread())
                    .put("type", chat.type() == null ? null : chat.type().name());
        }
        Sender sender = sender();
        if (sender != null) {
            json.putObject("sender")
                    .put("id", sender.id())
                    .put("name", sender.name())
                    .put("language", sender.language())
                    .put("anonymous", sender.anonymous());
        }
        if (cause != null) {
            json.put("cause", cause.payload());
        }
        return (MARK + json).getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public String toString() {
        return id;
    }

    private static Chat readChat(JsonNode chat) {
        String type = chat.path("type").textValue();
        return new Chat(
                chat.path("id").asText(),
                type == null ? null : Chat.Type.valueOf(type),
                chat.path("thread").textValue());
    }

    private static Sender readSender(JsonNode sender) {
        return new Sender(
                sender.path("id").asText(),
                sender.path("name").asText(),
                sender.path("language").textValue(),
                sender.path("anonymous").asBoolean());
    }
}
