package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What Telegram has accepted of one of the bot's messages. Most senders never ask for an id, so an answer is read only then. */
sealed interface PostedMessage extends SentMessage {

    @Override
    default String id() {
        List<String> parts = partIds();
        return Long.toString(PartIds.number(parts.get(parts.size() - 1)));
    }

    /** One part, of which only the id is known. */
    record Known(String partId) implements PostedMessage {

        @Override
        public List<String> partIds() {
            return List.of(partId);
        }
    }

    /** The message, or the album, in an answer. */
    final class Answered implements PostedMessage {

        private final byte[] answer;

        Answered(byte[] answer) {
            this.answer = answer;
        }

        @Override
        public List<String> partIds() {
            JsonNode result = TelegramJson.resultOf(answer);
            return result.isArray() && !result.isEmpty()
                    ? result.valueStream()
                            .map(item -> PartIds.FILE + idOf(item))
                            .toList()
                    : List.of(idOf(result));
        }

        private static String idOf(JsonNode message) {
            return Objects.requireNonNullElse(PartIds.of(message, message.path("receiver_user")), PartIds.NONE);
        }

        @Override
        public @Nullable Media media() {
            JsonNode result = TelegramJson.resultOf(answer);
            return fileOf(result.isArray() ? result.path(0) : result);
        }

        @Override
        public List<Media> files() {
            JsonNode result = TelegramJson.resultOf(answer);
            return (result.isArray() ? result.valueStream() : Stream.of(result))
                    .flatMap(message -> Stream.ofNullable(fileOf(message)))
                    .toList();
        }

        private static @Nullable Media fileOf(JsonNode message) {
            // Telegram may take a file for another kind than it was sent as. It lists an animation as a document too,
            // so
            // the order of the kinds matters.
            for (Media.Kind kind : Media.Kind.values()) {
                JsonNode file = message.path(kind.name().toLowerCase(Locale.ROOT));
                String id = (file.isArray() ? file.path(file.size() - 1) : file)
                        .path("file_id")
                        .textValue();
                if (id != null) {
                    return new Media(kind, new Media.Remote(id));
                }
            }
            return null;
        }
    }

    /** A message that took several calls. */
    record InParts(List<String> partIds, List<Media> files) implements PostedMessage {

        @Override
        public @Nullable Media media() {
            return files.isEmpty() ? null : files.get(0);
        }
    }
}
