package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.telegram.internal.client.BotApiClient;
import dev.lifecycle.telegram.internal.client.CallPolicy;
import dev.lifecycle.telegram.internal.client.Responses;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.telegram.telegrambots.meta.api.objects.InputFile;

/** Turns one of the bot's messages into as many Bot API calls as its length needs. */
public record MessageSender(BotApiClient client) {

    private static final String SEND = "sendMessage";
    private static final String EDIT = "editMessageText";
    private static final String EDIT_EPHEMERAL = "editEphemeralMessageText";
    private static final Pattern NUMERIC = Pattern.compile("-?\\d{1,18}");

    /** Stands for a message that was posted but has no id in its chat. */
    private static final SentMessage WITHOUT_ID = () -> "0";

    /** One of the calls that a message takes. */
    private interface Part {
        CompletableFuture<SentMessage> send(CallPolicy policy);
    }

    /** Most senders never ask for the id, so the answer is read only then. */
    private static final class Sent implements SentMessage {

        private final byte[] answer;

        Sent(byte[] answer) {
            this.answer = answer;
        }

        @Override
        public String id() {
            return TelegramJson.resultOf(answer).path("message_id").asText();
        }

        @Override
        public @Nullable Media media() {
            JsonNode message = TelegramJson.resultOf(answer);
            // Telegram may take a file for another kind than it was sent as. An animation is listed as a document too,
            // after it here.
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

    /** A file that was followed by its text. */
    private record SentInParts(SentMessage first, SentMessage last) implements SentMessage {

        @Override
        public String id() {
            return last.id();
        }

        @Override
        public @Nullable Media media() {
            return first.media();
        }
    }

    /** The Bot API method of the message's first call. */
    public static String methodFor(OutgoingMessage message) {
        Media media = message.content().media();
        if (media != null) {
            return "send" + media.kind().name().charAt(0) + fieldOf(media).substring(1);
        }
        if (replacedBy(message) == 0) {
            return SEND;
        }
        return EphemeralContext.of(message.cause()) == null ? EDIT : EDIT_EPHEMERAL;
    }

    /** The id by which {@link #edit} finds a message that was sent in answer to the update, or 0. */
    static long editableId(SentMessage message, IncomingUpdate cause) {
        String field = EphemeralContext.of(cause) == null ? "message_id" : "ephemeral_message_id";
        return message instanceof Sent sent
                ? TelegramJson.resultOf(sent.answer).path(field).asLong()
                : 0;
    }

    /** The id of the message whose place it takes, or 0. */
    private static long replacedBy(OutgoingMessage message) {
        if (!message.content().isReplacing() || !(message.cause() instanceof TelegramUpdate cause)) {
            return 0;
        }
        EphemeralContext ephemeral = cause.ephemeral;
        return ephemeral != null && ephemeral.pressId() != null ? ephemeral.messageId() : cause.pressedMessageId;
    }

    /** Sends the message, however long it must wait, and gives its last part. */
    public CompletableFuture<SentMessage> send(OutgoingMessage message) {
        return send(message, replacedBy(message));
    }

    /** As {@link #send(OutgoingMessage)}, with the first part in the place of that message, unless the id is 0. */
    CompletableFuture<SentMessage> send(OutgoingMessage message, long replacedId) {
        return inSequence(
                partsOf(message, replacedId),
                0,
                message.cause() == null ? CallPolicy.UNTIL_CANCELLED.asBulk() : CallPolicy.UNTIL_CANCELLED.asReply());
    }

    /** Sends the message unless the policy gives up waiting for its first part. */
    public CompletableFuture<SentMessage> sendOrDefer(OutgoingMessage message, CallPolicy policy) {
        List<Part> parts = partsOf(message, replacedBy(message));
        CompletableFuture<SentMessage> first =
                SendFailures.orDeferred(parts.get(0).send(policy));
        return parts.size() == 1
                ? first
                : Futures.then(
                        first,
                        (sent, failure) -> failure == null
                                ? withFileOf(sent, message, inSequence(parts, 1, policy.untilCancelled()))
                                : first);
    }

    private static CompletableFuture<SentMessage> withFileOf(
            SentMessage first, OutgoingMessage message, CompletableFuture<SentMessage> rest) {
        return message.content().media() == null
                ? rest
                : Futures.cancelling(rest.thenApply(last -> new SentInParts(first, last)), rest);
    }

    private List<Part> partsOf(OutgoingMessage message, long replacedId) {
        Reply reply = message.content();
        Media media = reply.media();
        boolean asCaption = media != null
                && reply.content().split(MessageParameters.CAPTION_LIMITS).size() == 1;
        List<Text> texts = asCaption ? List.of() : split(reply.content());
        List<Part> parts = new ArrayList<>(texts.size() + 1);
        if (media != null) {
            parts.add(policy -> sendMedia(message, media, asCaption, policy));
        }
        for (int i = 0; i < texts.size(); i++) {
            ObjectNode parameters =
                    MessageParameters.withText(MessageParameters.inPlaceOf(message.cause()), texts.get(i));
            if (i == texts.size() - 1) {
                MessageParameters.withKeyboard(parameters, message);
            }
            boolean replaces = parts.isEmpty() && replacedId != 0;
            parts.add(policy -> replaces
                    ? editOrSend(message, replacedId, parameters, policy)
                    : sendText(message.chat(), message.cause(), parameters, policy));
        }
        return parts;
    }

    /** Leaves out parts that are only white space, which Telegram refuses. A wholly blank message gets that refusal. */
    private static List<Text> split(Text text) {
        List<Text> parts = text.split(MessageParameters.TEXT_LIMITS);
        return parts.size() == 1 || text.toString().isBlank()
                ? parts.subList(0, 1)
                : parts.stream().filter(part -> !part.toString().isBlank()).toList();
    }

    private static CompletableFuture<SentMessage> inSequence(List<Part> parts, int from, CallPolicy policy) {
        CompletableFuture<SentMessage> first = parts.get(from).send(policy);
        return from == parts.size() - 1
                ? first
                : Futures.then(first, (sent, failure) -> failure == null ? inSequence(parts, from + 1, policy) : first);
    }

    private CompletableFuture<SentMessage> editOrSend(
            OutgoingMessage message, long messageId, ObjectNode parameters, CallPolicy policy) {
        // The message may be deleted, or hold media and no text.
        return orIfRefused(
                edit(message.chat(), message.cause(), messageId, parameters, policy),
                () -> sendText(message.chat(), message.cause(), parameters, policy));
    }

    /** Edits a message's text. If the cause is ephemeral, the id is that of an ephemeral message. */
    CompletableFuture<SentMessage> edit(
            Chat chat, @Nullable IncomingUpdate cause, long messageId, ObjectNode parameters, CallPolicy policy) {
        EphemeralContext ephemeral = EphemeralContext.of(cause);
        ObjectNode editing = parameters.deepCopy().remove(List.of("message_thread_id", "direct_messages_topic_id"));
        CompletableFuture<SentMessage> edit = ephemeral == null
                ? call(EDIT, chat, editing.put("message_id", messageId), policy)
                : call(
                        EDIT_EPHEMERAL,
                        chat,
                        editing.put("receiver_user_id", ephemeral.userId()).put("ephemeral_message_id", messageId),
                        policy);
        SentMessage edited = ephemeral == null ? () -> Long.toString(messageId) : WITHOUT_ID;
        return Futures.then(
                edit,
                (sent, failure) ->
                        failure == null || isUnchanged(failure) ? CompletableFuture.completedFuture(edited) : edit);
    }

    private static boolean isUnchanged(Throwable failure) {
        return failure instanceof TelegramException.BadRequest refusal
                && refusal.description().contains("message is not modified");
    }

    CompletableFuture<SentMessage> sendText(
            Chat chat, @Nullable IncomingUpdate cause, ObjectNode parameters, CallPolicy policy) {
        return post(cause, parameters, addressed -> call(SEND, chat, addressed, policy));
    }

    private CompletableFuture<SentMessage> sendMedia(
            OutgoingMessage message, Media media, boolean withCaption, CallPolicy policy) {
        ObjectNode parameters = MessageParameters.inPlaceOf(message.cause());
        if (withCaption) {
            MessageParameters.withKeyboard(
                    MessageParameters.withCaption(parameters, message.content().content()), message);
        }
        String method = methodFor(message);
        return post(message.cause(), parameters, addressed -> {
            if (media.source() instanceof Media.Remote remote) {
                return call(method, message.chat(), addressed.put(fieldOf(media), remote.idOrUrl()), policy);
            }
            InputFile file = media.source() instanceof Media.Bytes bytes
                    ? new InputFile(new ByteArrayInputStream(bytes.content()), bytes.fileName())
                    : new InputFile(((Media.Local) media.source()).file().toFile());
            return sent(client.deliver(
                    method, addressed.put("chat_id", message.chat().id()), fieldOf(media), file, policy));
        });
    }

    /** Every new message goes through here, so that no answer to an ephemeral update is ever public. */
    private static CompletableFuture<SentMessage> post(
            @Nullable IncomingUpdate cause,
            ObjectNode parameters,
            Function<ObjectNode, CompletableFuture<SentMessage>> call) {
        EphemeralContext ephemeral = EphemeralContext.of(cause);
        if (ephemeral == null) {
            return call.apply(parameters);
        }
        return orIfRefused(
                call.apply(ephemeral.addressed(parameters, true)),
                () -> call.apply(ephemeral.addressed(parameters, false)));
    }

    private static CompletableFuture<SentMessage> orIfRefused(
            CompletableFuture<SentMessage> first, Supplier<CompletableFuture<SentMessage>> second) {
        return Futures.then(
                first, (sent, failure) -> failure instanceof TelegramException.BadRequest ? second.get() : first);
    }

    private static String fieldOf(Media media) {
        return media.kind().name().toLowerCase(Locale.ROOT);
    }

    CompletableFuture<SentMessage> call(String method, Chat chat, ObjectNode parameters, CallPolicy policy) {
        return sent(client.deliver(
                method,
                numericId(chat),
                id -> TelegramJson.bytes(
                        id == 0 ? parameters.put("chat_id", chat.id()) : parameters.put("chat_id", id)),
                policy));
    }

    /** 0 for a chat that is given by its {@code @name}. */
    private static long numericId(Chat chat) {
        return NUMERIC.matcher(chat.id()).matches() ? Long.parseLong(chat.id()) : 0;
    }

    private static CompletableFuture<SentMessage> sent(CompletableFuture<byte[]> answer) {
        var result = new CompletableFuture<SentMessage>();
        answer.whenComplete((body, failure) -> {
            if (failure == null) {
                result.complete(new Sent(body));
            } else if (Responses.wasPosted(failure)) {
                result.complete(WITHOUT_ID);
            } else {
                result.completeExceptionally(failure);
            }
        });
        return Futures.cancelling(result, answer);
    }
}
