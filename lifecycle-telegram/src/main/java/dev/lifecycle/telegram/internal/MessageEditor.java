package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.telegram.internal.client.CallPolicy;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Edits and deletes one chat's messages, each of which is named by one of the {@link PartIds}. Every call here can be repeated.
 *
 * @param cause the update that the messages answered, which tells their business connection or their only reader
 */
record MessageEditor(
        MessageCalls calls, Chat chat, @Nullable IncomingUpdate cause, CallPolicy policy) {

    private static final CompletableFuture<SentMessage> NOTHING =
            CompletableFuture.completedFuture(new PostedMessage.Known(PartIds.NONE));

    /** The name of the call that edits the message's {@code Text}, {@code Caption}, {@code Media} or {@code ReplyMarkup}. */
    static String methodFor(String id, String what) {
        return (id.startsWith(PartIds.EPHEMERAL) ? "editEphemeralMessage" : "editMessage") + what;
    }

    /** Puts the part into the message. A text becomes the caption of a message that is known, or turns out, to have a file. */
    CompletableFuture<SentMessage> edit(String id, boolean hasFile, MessagePart part) {
        ObjectNode parameters = MessageParameters.withButtons(TelegramJson.parameters(), part);
        if (!part.files().isEmpty()) {
            Map<String, Media.Source> uploads = new HashMap<>();
            ObjectNode media = MessageCalls.inputMedia(
                    parameters.putObject("media"), part.files().get(0), uploads);
            MessageParameters.withCaption(media, part.text());
            return change(id, "Media", parameters, uploads);
        }
        boolean fitsCaption = MessagePart.fitsCaption(part.text());
        if (hasFile && fitsCaption) {
            return change(id, "Caption", MessageParameters.withCaption(parameters, part.text()), Map.of());
        }
        CompletableFuture<SentMessage> asText =
                change(id, "Text", MessageParameters.withText(parameters, part), Map.of());
        return Futures.then(
                asText,
                (edited, failure) -> fitsCaption && MessageCalls.says(failure, "no text in the message")
                        ? edit(id, true, part)
                        : asText);
    }

    /** A refusal is no failure here, as the message may be gone. */
    CompletableFuture<SentMessage> removeButtons(String id) {
        return MessageCalls.orIfRefused(change(id, "ReplyMarkup", TelegramJson.parameters(), Map.of()), () -> NOTHING);
    }

    /** A message that is gone already counts as deleted. */
    CompletableFuture<SentMessage> delete(List<String> ids) {
        if (ids.isEmpty()) {
            return NOTHING;
        }
        CompletableFuture<SentMessage> first = delete(PartIds.withoutFileMark(ids.get(0)));
        return Futures.then(
                first,
                (deleted, failure) -> failure == null || MessageCalls.says(failure, "message to delete not found")
                        ? delete(ids.subList(1, ids.size()))
                        : first);
    }

    private CompletableFuture<SentMessage> delete(String id) {
        if (id.equals(PartIds.NONE)) {
            return NOTHING;
        }
        if (id.startsWith(PartIds.INLINE)) {
            return CompletableFuture.failedFuture(new TelegramException.BadRequest(
                    "deleteMessage", 0, "a bot cannot delete a message of inline mode, or its answer as a guest"));
        }
        ObjectNode parameters = addressed(id, TelegramJson.parameters());
        if (parameters.has("business_connection_id")) {
            parameters.putArray("message_ids").add(parameters.remove("message_id"));
            return calls.call("deleteBusinessMessages", null, parameters, policy);
        }
        String method = id.startsWith(PartIds.EPHEMERAL) ? "deleteEphemeralMessage" : "deleteMessage";
        return calls.call(method, chat, parameters, policy);
    }

    private CompletableFuture<SentMessage> change(
            String id, String what, ObjectNode parameters, Map<String, Media.Source> uploads) {
        String plain = PartIds.withoutFileMark(id);
        CompletableFuture<SentMessage> call = calls.call(
                methodFor(plain, what),
                plain.startsWith(PartIds.INLINE) ? null : chat,
                addressed(plain, parameters),
                uploads,
                policy);
        return Futures.then(
                call,
                (any, failure) -> failure == null || MessageCalls.says(failure, "message is not modified")
                        ? CompletableFuture.completedFuture(new PostedMessage.Known(id))
                        : call);
    }

    private ObjectNode addressed(String id, ObjectNode parameters) {
        if (id.startsWith(PartIds.INLINE)) {
            return parameters.put("inline_message_id", id.substring(PartIds.INLINE.length()));
        }
        if (id.startsWith(PartIds.EPHEMERAL)) {
            EphemeralContext ephemeral = EphemeralContext.of(cause);
            return parameters
                    .put("receiver_user_id", ephemeral == null ? PartIds.readerOf(id) : ephemeral.userId())
                    .put("ephemeral_message_id", PartIds.ephemeralNumber(id));
        }
        String business = cause == null ? null : cause.onBehalfOf();
        if (business != null) {
            parameters.put("business_connection_id", business);
        }
        return parameters.put("message_id", PartIds.number(id));
    }
}
