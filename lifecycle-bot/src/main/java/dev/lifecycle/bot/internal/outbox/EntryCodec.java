package dev.lifecycle.bot.internal.outbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.EncodedCall;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.SendProgress;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.internal.HookMarks;
import dev.lifecycle.queue.spi.StagingChange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the entries of an outbox, and reads them again. An entry is either a message or a follow-up. */
public final class EntryCodec {

    private static final String SIZE_APART = "sizeApart";
    private static final String FOLLOW_UP = "followUp";
    private static final String PROGRESS = "progress";

    private EntryCodec() {}

    /** A whole message. It reads the message's files. */
    static byte[] message(Envelope envelope, Body body) {
        EntryFormat.Writer entry = begin(envelope);
        if (body instanceof Body.Call call) {
            writeCall(call.call(), entry);
        } else if (body instanceof Body.Deletion deletion) {
            deletion.partIds().forEach(entry.json.putArray("delete")::add);
            writeCause(deletion.cause(), entry);
        } else if (body instanceof Body.Shown shown) {
            writeMessage(shown.message(), entry);
        }
        if (body instanceof Body.Edit edit) {
            edit.partIds().forEach(entry.json.putArray("edit")::add);
        }
        return entry.toBytes();
    }

    /** What stands in the queue for a message of that many bytes that is stored apart. */
    static byte[] reference(Envelope envelope, int size) {
        EntryFormat.Writer entry = begin(envelope);
        entry.json.put(SIZE_APART, size);
        return entry.toBytes();
    }

    /** An entry that sends nothing, and makes the change when its turn comes. A {@code Put} is made due at once. */
    static byte[] followUp(StagingChange change) {
        var entry = new EntryFormat.Writer();
        ObjectNode json = entry.json.putObject(FOLLOW_UP).put("queue", change.queue());
        if (change instanceof StagingChange.Put put) {
            entry.attach(json.put("id", put.id()).put("lane", put.lane()), "payload", put.payload());
        } else {
            json.put("remove", ((StagingChange.Remove) change).name());
        }
        return entry.toBytes();
    }

    /** The change of a follow-up; null for a message. */
    static @Nullable StagingChange followUpOf(EntryFormat.Reader entry) {
        JsonNode json = entry.json.get(FOLLOW_UP);
        if (json == null) {
            return null;
        }
        String queue = json.required("queue").asText();
        return json.has("remove")
                ? new StagingChange.Remove(queue, json.get("remove").asText())
                : new StagingChange.Put(
                        queue,
                        json.required("id").asText(),
                        json.path("lane").textValue(),
                        entry.attachment(json.required("payload")),
                        StagingChange.Priority.NORMAL);
    }

    /** The entry of a message, or of its reference, with that progress in place of any other. */
    static byte[] withProgress(byte[] payload, SendProgress progress) {
        EntryFormat.Writer entry;
        try {
            entry = EntryFormat.Writer.copyOf(new EntryFormat.Reader(payload));
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
        ObjectNode json = entry.json
                .putObject(PROGRESS)
                .put("preview", progress.previewId())
                .put("steps", progress.steps());
        progress.partIds().forEach(json.putArray("parts")::add);
        for (Media file : progress.files()) {
            if (file.source() instanceof Media.Remote remote) {
                json.withArrayProperty("files")
                        .addObject()
                        .put("kind", file.kind().name())
                        .put("id", remote.idOrUrl());
            }
        }
        return entry.toBytes();
    }

    static SendProgress progressOf(EntryFormat.Reader entry) {
        JsonNode json = entry.json.get(PROGRESS);
        if (json == null) {
            return SendProgress.NONE;
        }
        List<Media> files = json.path("files")
                .valueStream()
                .map(file -> new Media(
                        Media.Kind.valueOf(file.required("kind").asText()),
                        new Media.Remote(file.required("id").asText())))
                .toList();
        return new SendProgress(
                json.path("preview").textValue(), json.required("steps").asInt(), texts(json.required("parts")), files);
    }

    /** The size of the message if it is stored apart, else 0. */
    static int sizeApart(EntryFormat.Reader entry) {
        return entry.json.path(SIZE_APART).asInt();
    }

    static Envelope envelopeOf(EntryFormat.Reader entry) {
        JsonNode json = entry.json;
        String type = json.path("chatType").textValue();
        return new Envelope(
                new Chat(
                        json.required("chat").asText(),
                        type == null ? null : Chat.Type.valueOf(type),
                        json.path("thread").textValue()),
                json.required("method").asText(),
                json.path("bulk").asBoolean(),
                HookMarks.valueOf(json.path("marks").asText(HookMarks.NONE.name())),
                json.path("awaited").asBoolean(),
                json.path("expiresAt").asLong(),
                json.path("tag").textValue());
    }

    static Body bodyOf(EntryFormat.Reader entry, Envelope envelope, Adapter adapter) throws Exception {
        JsonNode json = entry.json;
        if (json.has("call")) {
            Map<String, Media.Bytes> files = new LinkedHashMap<>();
            json.path("files")
                    .forEachEntry((name, file) -> files.put(name, (Media.Bytes) ReplyCodec.readSource(file, entry)));
            return new Body.Call(
                    new EncodedCall(envelope.method(), json.get("call").asText(), files));
        }
        IncomingUpdate cause = json.has("cause") ? adapter.decode(entry.attachment(json.get("cause"))) : null;
        if (json.has("delete")) {
            return new Body.Deletion(envelope.chat(), texts(json.get("delete")), cause);
        }
        var message = new OutgoingMessage(
                envelope.chat(),
                ReplyCodec.read(json.required("reply"), entry),
                cause,
                PayloadType.valueOf(json.required("payloadType").asText()));
        return json.has("edit") ? new Body.Edit(texts(json.get("edit")), message) : new Body.Message(message);
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    /** An entry for people to read, without its files. */
    public static String describe(byte[] payload) {
        try {
            return new EntryFormat.Reader(payload).json.toString();
        } catch (IOException | RuntimeException unreadable) {
            return unreadable.toString();
        }
    }

    private static EntryFormat.Writer begin(Envelope envelope) {
        var entry = new EntryFormat.Writer();
        ObjectNode json = entry.json.put("chat", envelope.chat().id()).put("method", envelope.method());
        Chat.Type type = envelope.chat().type();
        if (type != null) {
            json.put("chatType", type.name());
        }
        if (envelope.chat().thread() != null) {
            json.put("thread", envelope.chat().thread());
        }
        if (envelope.bulk()) {
            json.put("bulk", true);
        }
        if (envelope.marks() != HookMarks.NONE) {
            json.put("marks", envelope.marks().name());
        }
        if (envelope.awaited()) {
            json.put("awaited", true);
        }
        if (envelope.expiresAtMillis() != 0) {
            json.put("expiresAt", envelope.expiresAtMillis());
        }
        if (envelope.tag() != null) {
            json.put("tag", envelope.tag());
        }
        return entry;
    }

    private static void writeMessage(OutgoingMessage message, EntryFormat.Writer entry) {
        ReplyCodec.write(message.content(), entry.json.putObject("reply"), entry);
        entry.json.put("payloadType", message.payloadType().name());
        writeCause(message.cause(), entry);
    }

    private static void writeCause(@Nullable IncomingUpdate cause, EntryFormat.Writer entry) {
        if (cause != null) {
            // Whole, as only the adapter knows what of it keeps a reply in its thread and private.
            entry.attach(entry.json, "cause", cause.payload());
        }
    }

    private static void writeCall(EncodedCall call, EntryFormat.Writer entry) {
        entry.json.put("call", call.parameters());
        call.files()
                .forEach((name, file) -> ReplyCodec.writeSource(
                        file, entry.json.withObjectProperty("files").putObject(name), entry));
    }
}
