package dev.lifecycle.bot.internal.outbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.ReplyKey;
import dev.lifecycle.bot.message.Text;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a {@link Reply} into an outbox entry, and reads it again. Whatever a reply can hold must be stored here. */
final class ReplyCodec {

    /** The most bytes of files in one message. */
    static final int MOST_FILE_BYTES = 50 << 20;

    private ReplyCodec() {}

    /** About how many bytes of files {@link #write} will read. */
    static long fileBytes(Reply reply) {
        return reply.files().stream().mapToLong(ReplyCodec::fileBytes).sum();
    }

    private static long fileBytes(Media file) {
        if (file.source() instanceof Media.Local local) {
            long length = local.file().toFile().length();
            return length > MOST_FILE_BYTES ? 0 : length;
        }
        return file.source() instanceof Media.Bytes bytes ? bytes.content().length : 0;
    }

    static void write(Reply reply, ObjectNode json, EntryFormat.Writer entry) {
        writeText(reply.content(), json);
        for (List<Button> row : reply.keyboard()) {
            ArrayNode buttons = json.withArrayProperty("keyboard").addArray();
            row.forEach(button -> writeButton(button, buttons.addObject()));
        }
        for (List<ReplyKey> row : reply.keys()) {
            ArrayNode keys = json.withArrayProperty("keys").addArray();
            row.forEach(key -> keys.addObject()
                    .put("label", key.label())
                    .put("kind", key.kind().name())
                    .put("url", Objects.toString(key.url(), null)));
        }
        for (Media file : reply.files()) {
            writeSource(
                    file.source(),
                    json.withArrayProperty("media")
                            .addObject()
                            .put("kind", file.kind().name()),
                    entry);
        }
        json.put(
                        "input",
                        reply.input() == Reply.Input.UNCHANGED
                                ? null
                                : reply.input().name())
                .put("replacing", trueOrNull(reply.isReplacing()))
                .put("silent", trueOrNull(reply.isSilent()))
                .put("noPreview", trueOrNull(!reply.previewsLinks()))
                .put("preview", Objects.toString(reply.previewedLink(), null))
                .put("quoted", reply.quoted())
                .put("lifetime", Objects.toString(reply.lifetime(), null))
                .removeNulls();
    }

    private static @Nullable Boolean trueOrNull(boolean value) {
        return value ? true : null;
    }

    /** The reply but for its expiry, which the envelope holds as an instant. */
    static Reply read(JsonNode json, EntryFormat.Reader entry) {
        Reply reply = Reply.of(readText(json))
                .with(json.path("media")
                        .valueStream()
                        .map(file -> new Media(
                                Media.Kind.valueOf(file.required("kind").asText()), readSource(file, entry)))
                        .toList());
        for (JsonNode row : json.path("keyboard")) {
            reply = reply.row(row.valueStream().map(ReplyCodec::readButton).toArray(Button[]::new));
        }
        for (JsonNode row : json.path("keys")) {
            reply = reply.keyRow(row.valueStream().map(ReplyCodec::readKey).toArray(ReplyKey[]::new));
        }
        reply = switch (Reply.Input.valueOf(json.path("input").asText(Reply.Input.UNCHANGED.name()))) {
            case UNCHANGED, KEYS -> reply;
            case ONE_TIME_KEYS -> reply.oneTimeKeys();
            case REMOVE_KEYS -> reply.removeKeys();
            case FORCE_REPLY -> reply.forceReply();
        };
        reply = json.has("replacing") ? reply.replacing() : reply;
        reply = json.has("silent") ? reply.silent() : reply;
        reply = json.has("noPreview") ? reply.withoutLinkPreview() : reply;
        reply = json.has("preview")
                ? reply.withLinkPreview(URI.create(json.get("preview").asText()))
                : reply;
        reply = json.has("quoted") ? reply.quoting(json.get("quoted").asText()) : reply;
        return json.has("lifetime")
                ? reply.deleteAfter(Duration.parse(json.get("lifetime").asText()))
                : reply;
    }

    private static ReplyKey readKey(JsonNode json) {
        return new ReplyKey(
                json.required("label").asText(),
                ReplyKey.Kind.valueOf(json.required("kind").asText()),
                json.hasNonNull("url") ? URI.create(json.get("url").asText()) : null);
    }

    private static void writeText(Text text, ObjectNode json) {
        json.put("text", text.toString());
        for (Text.Span span : text.spans()) {
            json.withArrayProperty("spans")
                    .addArray()
                    .add(span.style().name())
                    .add(span.start())
                    .add(span.end())
                    .add(span.detail());
        }
    }

    private static Text readText(JsonNode json) {
        return Text.of(
                json.required("text").asText(),
                json.path("spans")
                        .valueStream()
                        .map(span -> new Text.Span(
                                Text.Style.valueOf(span.required(0).asText()),
                                span.required(1).asInt(),
                                span.required(2).asInt(),
                                span.required(3).asText()))
                        .toList());
    }

    private static void writeButton(Button button, ObjectNode json) {
        json.put("label", button.label());
        if (button instanceof Button.Action action) {
            writePayload(action.payload(), json);
        } else if (button instanceof Button.Link link) {
            json.put("url", link.url().toString()).put("webApp", link.webApp());
        }
    }

    private static Button readButton(JsonNode json) {
        String label = json.required("label").asText();
        return json.has("url")
                ? new Button.Link(
                        label,
                        URI.create(json.get("url").asText()),
                        json.path("webApp").asBoolean())
                : new Button.Action(label, readPayload(json));
    }

    static void writePayload(ButtonPayload payload, ObjectNode json) {
        json.put("name", payload.name()).put("stepToken", payload.stepToken()).put("state", payload.state());
        payload.arguments().forEach(json.putArray("arguments")::add);
    }

    static ButtonPayload readPayload(JsonNode json) {
        return new ButtonPayload(
                json.required("name").asText(),
                json.path("arguments").valueStream().map(JsonNode::asText).toList(),
                json.path("stepToken").asInt(),
                json.path("state").asText());
    }

    static void writeSource(Media.Source source, ObjectNode json, EntryFormat.Writer entry) {
        Media.Source stored = source instanceof Media.Local local ? contentOf(local) : source;
        if (stored instanceof Media.Bytes bytes) {
            entry.attach(json.put("fileName", bytes.fileName()), "content", bytes.content());
        } else if (stored instanceof Media.Local local) {
            json.put("path", local.file().toAbsolutePath().toString());
        } else {
            json.put("remote", ((Media.Remote) stored).idOrUrl());
        }
    }

    static Media.Source readSource(JsonNode json, EntryFormat.Reader entry) {
        if (json.has("content")) {
            return new Media.Bytes(json.required("fileName").asText(), entry.attachment(json.get("content")));
        }
        return json.has("path")
                ? new Media.Local(Path.of(json.get("path").asText()))
                : new Media.Remote(json.required("remote").asText());
    }

    /** Of a file that is too large or cannot be read only the path is stored. It is opened when the message's turn comes. */
    private static Media.Source contentOf(Media.Local local) {
        try {
            return Files.isRegularFile(local.file()) && Files.size(local.file()) <= MOST_FILE_BYTES
                    ? new Media.Bytes(String.valueOf(local.file().getFileName()), Files.readAllBytes(local.file()))
                    : local;
        } catch (IOException unreadable) {
            return local;
        }
    }
}
