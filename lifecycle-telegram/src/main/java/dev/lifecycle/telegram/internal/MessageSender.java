package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.telegram.internal.client.BotApiClient;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.telegram.telegrambots.meta.api.objects.InputFile;

/** Turns one of the bot's messages into as many Bot API calls as its length needs. */
public record MessageSender(BotApiClient client) {

    static final int LONGEST_TEXT = 4096;

    private static final int LONGEST_CAPTION = 1024;
    private static final String SEND = "sendMessage";
    private static final String EDIT = "editMessageText";
    private static final Pattern NUMERIC = Pattern.compile("-?\\d{1,18}");

    /** Most senders never ask for the id, so the answer is read only then. */
    private static final class Sent implements SentMessage {

        private final byte[] answer;

        Sent(byte[] answer) {
            this.answer = answer;
        }

        @Override
        public String id() {
            return BlockingCalls.resultOf(answer).path("message_id").asText();
        }
    }

    public static String methodFor(OutgoingMessage message) {
        Media media = message.content().media();
        if (media != null) {
            return "send" + media.kind().name().charAt(0) + fieldOf(media).substring(1);
        }
        return replaced(message) == 0 ? SEND : EDIT;
    }

    /** The id of the message whose place it takes, or 0. */
    private static long replaced(OutgoingMessage message) {
        return message.content().isReplacing() && message.cause() instanceof TelegramUpdate cause
                ? cause.pressedMessageId
                : 0;
    }

    public CompletableFuture<SentMessage> send(OutgoingMessage message) {
        return send(message, replaced(message));
    }

    /**
     * Sends the message.
     *
     * @param replacedId the message that its first part replaces, or 0
     * @return the last part
     */
    CompletableFuture<SentMessage> send(OutgoingMessage message, long replacedId) {
        Reply reply = message.content();
        Media media = reply.media();
        boolean asCaption = media != null && reply.text().length() <= LONGEST_CAPTION;
        List<Text> parts = asCaption ? List.of() : partsOf(reply.content());
        List<Supplier<CompletableFuture<SentMessage>>> calls = new ArrayList<>(parts.size() + 1);
        if (media != null) {
            calls.add(() -> sendMedia(message, media, asCaption));
        }
        for (int i = 0; i < parts.size(); i++) {
            ObjectNode parameters =
                    MessageParameters.withText(MessageParameters.inPlaceOf(message.cause()), parts.get(i));
            if (i == parts.size() - 1) {
                MessageParameters.withKeyboard(parameters, message);
            }
            boolean replaces = calls.isEmpty() && replacedId != 0;
            calls.add(() -> replaces
                    ? editOrSend(message.chat(), replacedId, parameters)
                    : call(SEND, message.chat(), parameters));
        }
        return inSequence(calls, 0);
    }

    /** Telegram refuses a part that is only white space. A message that is nothing else gets that refusal. */
    private static List<Text> partsOf(Text text) {
        List<Text> parts = text.split(LONGEST_TEXT);
        return parts.size() == 1 || text.toString().isBlank()
                ? parts.subList(0, 1)
                : parts.stream().filter(part -> !part.toString().isBlank()).toList();
    }

    private static CompletableFuture<SentMessage> inSequence(
            List<Supplier<CompletableFuture<SentMessage>>> calls, int from) {
        CompletableFuture<SentMessage> first = calls.get(from).get();
        return from == calls.size() - 1
                ? first
                : Futures.then(first, (sent, failure) -> failure == null ? inSequence(calls, from + 1) : first);
    }

    private CompletableFuture<SentMessage> editOrSend(Chat chat, long messageId, ObjectNode parameters) {
        CompletableFuture<SentMessage> edit = edit(chat, messageId, parameters);
        // The message may be deleted, or hold media and no text.
        return Futures.then(
                edit,
                (sent, failure) ->
                        failure instanceof TelegramException.BadRequest ? call(SEND, chat, parameters) : edit);
    }

    CompletableFuture<SentMessage> edit(Chat chat, long messageId, ObjectNode parameters) {
        ObjectNode editing = parameters
                .deepCopy()
                .put("message_id", messageId)
                .remove(List.of("message_thread_id", "direct_messages_topic_id"));
        CompletableFuture<SentMessage> edit = call(EDIT, chat, editing);
        return Futures.then(
                edit,
                (sent, failure) -> failure instanceof TelegramException.BadRequest refusal
                                && refusal.description().contains("message is not modified")
                        ? CompletableFuture.<SentMessage>completedFuture(() -> Long.toString(messageId))
                        : edit);
    }

    private CompletableFuture<SentMessage> sendMedia(OutgoingMessage message, Media media, boolean whole) {
        ObjectNode parameters = MessageParameters.inPlaceOf(message.cause());
        if (whole) {
            MessageParameters.withKeyboard(
                    MessageParameters.withCaption(parameters, message.content().content()), message);
        }
        if (media.source() instanceof Media.Remote remote) {
            return call(methodFor(message), message.chat(), parameters.put(fieldOf(media), remote.idOrUrl()));
        }
        InputFile file = media.source() instanceof Media.Bytes bytes
                ? new InputFile(new ByteArrayInputStream(bytes.content()), bytes.fileName())
                : new InputFile(((Media.Local) media.source()).file().toFile());
        return sent(client.deliver(
                methodFor(message), parameters.put("chat_id", message.chat().id()), fieldOf(media), file));
    }

    private static String fieldOf(Media media) {
        return media.kind().name().toLowerCase(Locale.ROOT);
    }

    CompletableFuture<SentMessage> call(String method, Chat chat, ObjectNode parameters) {
        return sent(client.deliver(
                method,
                NUMERIC.matcher(chat.id()).matches() ? Long.parseLong(chat.id()) : 0,
                id -> BlockingCalls.bytes(
                        id == 0 ? parameters.put("chat_id", chat.id()) : parameters.put("chat_id", id))));
    }

    private static CompletableFuture<SentMessage> sent(CompletableFuture<byte[]> answer) {
        return Futures.cancelling(answer.thenApply(Sent::new), answer);
    }
}
