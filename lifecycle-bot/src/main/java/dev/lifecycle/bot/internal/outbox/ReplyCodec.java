package dev.lifecycle.bot.internal.outbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Text;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes a {@link Reply} into an outbox entry, and reads it again. Whatever a reply can hold must be stored here. */
final class ReplyCodec {

    /** The most bytes of files in one message. */
    static final int MOST_FILE_BYTES = 50 << 20;

    private ReplyCodec() {}

    /** About how many bytes of files {@link #write} will read. */
    static long fileBytes(Reply reply) {
        Media media = reply.media();
        if (media != null && media.source() instanceof Media.Local local) {
            long length = local.file().toFile().length();
            return length > MOST_FILE_BYTES ? 0 : length;
        }
        return media != null && media.source() instanceof Media.Bytes bytes ? bytes.content().length : 0;
    }

    static void write(Reply reply, ObjectNode json, EntryFormat.Writer entry) {
        writeText(reply.content(), json);
        for (List<Button> row : reply.keyboard()) {
            ArrayNode buttons = json.withArrayProperty("keyboard").addArray();
            row.forEach(button -> writeButton(button, buttons.addObject()));
        }
        Media media = reply.media();
        if (media != null) {
            writeSource(
                    media.source(),
                    json.putObject("media").put("kind", media.kind().name()),
                    entry);
        }
        if (reply.isReplacing()) {
            json.put("replacing", true);
        }
        if (reply.isForcingReply()) {
            json.put("forceReply", true);
        }
    }

    static Reply read(JsonNode json, EntryFormat.Reader entry) {
        Reply reply = Reply.of(readText(json));
        for (JsonNode row : json.path("keyboard")) {
            reply = reply.row(row.valueStream().map(ReplyCodec::readButton).toArray(Button[]::new));
        }
        JsonNode media = json.get("media");
        if (media != null) {
            reply = reply.with(
                    new Media(Media.Kind.valueOf(media.required("kind").asText()), readSource(media, entry)));
        }
        if (json.path("forceReply").asBoolean()) {
            reply = reply.forceReply();
        }
        return json.path("replacing").asBoolean() ? reply.replacing() : reply;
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
            ButtonPayload payload = action.payload();
            json.put("name", payload.name()).put("stepToken", payload.stepToken());
            payload.arguments().forEach(json.putArray("arguments")::add);
        } else {
            json.put("url", ((Button.Link) button).url().toString());
        }
    }

    private static Button readButton(JsonNode json) {
        String label = json.required("label").asText();
        if (json.has("url")) {
            return new Button.Link(label, URI.create(json.get("url").asText()));
        }
        List<String> arguments =
                json.path("arguments").valueStream().map(JsonNode::asText).toList();
        return new Button.Action(
                label,
                new ButtonPayload(
                        json.required("name").asText(),
                        arguments,
                        json.path("stepToken").asInt()));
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
