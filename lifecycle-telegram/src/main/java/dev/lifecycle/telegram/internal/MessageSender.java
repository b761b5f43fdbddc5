package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.bot.adapter.SendProgress;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.telegram.internal.client.BotApiClient;
import dev.lifecycle.telegram.internal.client.CallPolicy;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns one of the bot's messages, or a change to one, into as many Bot API calls as that needs. */
public final class MessageSender {

    /** For a call that is skipped rather than delayed, as it would be of no use later. */
    static final CallPolicy NOW_OR_NEVER = CallPolicy.unlessDelayedBeyond(Duration.ZERO);

    final MessageCalls calls;

    public MessageSender(BotApiClient client) {
        this.calls = new MessageCalls(client);
    }

    /** The Bot API method of the message's first call. */
    public static String methodFor(OutgoingMessage message) {
        Reply reply = message.content();
        TelegramUpdate.Pressed replaced = replacedBy(message);
        if (replaced == null || !MessagePart.canBeEdit(reply)) {
            return guestQueryOf(message.cause()) == null ? methodFor(reply.files()) : "answerGuestQuery";
        }
        String text = replaced.hasFile() ? "Caption" : "Text";
        return MessageEditor.methodFor(replaced.id(), reply.files().isEmpty() ? text : "Media");
    }

    private static String methodFor(List<Media> files) {
        if (files.size() != 1) {
            return files.isEmpty() ? "sendMessage" : "sendMediaGroup";
        }
        Media file = files.get(0);
        return "send" + file.kind().name().charAt(0)
                + MessageCalls.fieldOf(file).substring(1);
    }

    private static TelegramUpdate.@Nullable Pressed replacedBy(OutgoingMessage message) {
        String preview = message.progress().previewId();
        if (preview != null) {
            return new TelegramUpdate.Pressed(preview, false);
        }
        return message.content().isReplacing() && message.cause() instanceof TelegramUpdate cause
                ? cause.pressed
                : null;
    }

    static @Nullable String guestQueryOf(@Nullable IncomingUpdate cause) {
        return cause instanceof TelegramUpdate update ? update.guestQuery : null;
    }

    /** Sends the message, however long it must wait. */
    public CompletableFuture<SentMessage> send(OutgoingMessage message) {
        return sendOrDefer(
                message,
                message.cause() == null ? CallPolicy.UNTIL_CANCELLED.asBulk() : CallPolicy.UNTIL_CANCELLED.asReply());
    }

    /** Sends what is left of the message, unless the policy gives up waiting for a part. */
    public CompletableFuture<SentMessage> sendOrDefer(OutgoingMessage message, CallPolicy policy) {
        List<MessagePart> parts = MessagePart.split(message);
        return message.progress().steps() > 0
                ? rest(message.progress(), parts, policy)
                : followedByRest(begin(parts.get(0), replacedBy(message), policy), parts, policy);
    }

    /**
     * Edits a message that was sent, unless the policy gives up waiting. Of a message in several parts, the files stay unless the
     * new content has one, and the first text takes the place of all texts.
     */
    public CompletableFuture<SentMessage> edit(List<String> ids, OutgoingMessage message, CallPolicy policy) {
        List<MessagePart> parts = MessagePart.split(message);
        if (message.progress().steps() > 0) {
            return rest(message.progress(), parts, policy);
        }
        List<String> texts =
                ids.stream().filter(id -> !id.startsWith(PartIds.FILE)).toList();
        String target = texts.isEmpty() || !message.content().files().isEmpty() ? ids.get(0) : texts.get(0);
        if (parts.size() > 1
                && PartIds.withoutFileMark(target).startsWith(PartIds.EPHEMERAL)
                && EphemeralContext.of(message.cause()) == null) {
            return CompletableFuture.failedFuture(new IllegalArgumentException(
                    "The new content of an ephemeral message must fit into it, as the whole group would see the rest"));
        }
        List<String> spare = texts.stream().filter(id -> !id.equals(target)).toList();
        var editor = new MessageEditor(calls, message.chat(), message.cause(), policy);
        CompletableFuture<SentMessage> edited = editor.edit(target, target.startsWith(PartIds.FILE), parts.get(0));
        CompletableFuture<SentMessage> first = Futures.then(edited, (any, failure) -> {
            if (failure != null) {
                return edited;
            }
            List<String> kept = ids.stream().filter(id -> !spare.contains(id)).toList();
            CompletableFuture<SentMessage> deleting = editor.delete(spare);
            return Futures.cancelling(deleting.thenApply(gone -> new PostedMessage.InParts(kept, List.of())), deleting);
        });
        return followedByRest(first, parts, policy);
    }

    /** Deletes the messages, unless the policy gives up waiting. */
    public CompletableFuture<?> delete(Chat chat, List<String> ids, @Nullable IncomingUpdate cause, CallPolicy policy) {
        return SendFailures.orDeferred(new MessageEditor(calls, chat, cause, policy).delete(ids));
    }

    /** Shows for a few seconds that the bot is typing, unless that would have to wait. */
    public CompletableFuture<?> showTyping(Chat chat, @Nullable IncomingUpdate cause) {
        ObjectNode parameters = MessageParameters.inPlaceOf(chat, cause).put("action", "typing");
        // All of a group would see it of an ephemeral message, and Telegram has none in channels.
        boolean unfit = EphemeralContext.of(cause) != null
                || chat.type() == Chat.Type.CHANNEL
                || parameters.has("direct_messages_topic_id");
        return unfit
                ? CompletableFuture.completedFuture(null)
                : calls.call("sendChatAction", chat, parameters, NOW_OR_NEVER);
    }

    private CompletableFuture<SentMessage> begin(
            MessagePart part, TelegramUpdate.@Nullable Pressed replaced, CallPolicy policy) {
        if (replaced == null) {
            return post(part, policy);
        }
        var editor =
                new MessageEditor(calls, part.message().chat(), part.message().cause(), policy);
        if (!MessagePart.canBeEdit(part.reply())) {
            return insteadOfEdit(editor.removeButtons(replaced.id()), () -> post(part, policy));
        }
        CompletableFuture<SentMessage> edit = editor.edit(replaced.id(), replaced.hasFile(), part);
        return Futures.then(edit, (edited, failure) -> {
            if (!(failure instanceof TelegramException.BadRequest)) {
                return edit;
            }
            // The bot is not in the chat of an inline message, so nothing can follow that.
            boolean inline = replaced.id().startsWith(PartIds.INLINE);
            return insteadOfEdit(editor.removeButtons(replaced.id()), () -> inline ? edit : post(part, policy));
        });
    }

    private static CompletableFuture<SentMessage> insteadOfEdit(
            CompletableFuture<SentMessage> removingButtons, Supplier<CompletableFuture<SentMessage>> next) {
        return Futures.then(removingButtons, (any, failure) -> failure == null ? next.get() : removingButtons);
    }

    private CompletableFuture<SentMessage> followedByRest(
            CompletableFuture<SentMessage> first, List<MessagePart> parts, CallPolicy policy) {
        return parts.size() == 1
                ? SendFailures.orDeferred(first)
                : inSequence(first, parts.get(0).message().progress(), parts, policy);
    }

    private CompletableFuture<SentMessage> rest(SendProgress done, List<MessagePart> parts, CallPolicy policy) {
        return done.steps() < parts.size()
                ? inSequence(post(parts.get(done.steps()), policy), done, parts, policy)
                : CompletableFuture.completedFuture(new PostedMessage.InParts(done.partIds(), done.files()));
    }

    private CompletableFuture<SentMessage> inSequence(
            CompletableFuture<SentMessage> current, SendProgress before, List<MessagePart> parts, CallPolicy policy) {
        return Futures.then(current, (sent, failure) -> {
            if (failure != null) {
                return SendFailures.mustWait(failure)
                        ? CompletableFuture.failedFuture(new SendDeferredException(failure, before))
                        : current;
            }
            List<String> ids = parts.get(before.steps()).files().isEmpty()
                    ? sent.partIds()
                    : sent.partIds().stream()
                            .map(id -> PartIds.FILE + PartIds.withoutFileMark(id))
                            .toList();
            return rest(before.plus(ids, sent.files()), parts, policy);
        });
    }

    /** Every new message goes through here, so that no answer to an ephemeral update is ever public. */
    CompletableFuture<SentMessage> post(MessagePart part, CallPolicy policy) {
        IncomingUpdate cause = part.message().cause();
        String guestQuery = guestQueryOf(cause);
        if (guestQuery != null) {
            return calls.call("answerGuestQuery", null, guestAnswer(guestQuery, part), policy);
        }
        Map<String, Media.Source> uploads = new LinkedHashMap<>();
        ObjectNode parameters = withContent(MessageParameters.ofNewMessage(part), part, uploads);
        Function<ObjectNode, CompletableFuture<SentMessage>> call =
                addressed -> calls.call(methodFor(part.files()), part.message().chat(), addressed, uploads, policy);
        EphemeralContext ephemeral = EphemeralContext.of(cause);
        return ephemeral == null
                ? call.apply(parameters)
                : MessageCalls.orIfRefused(
                        call.apply(ephemeral.addressed(parameters, true)),
                        () -> call.apply(ephemeral.addressed(parameters, false)));
    }

    private static ObjectNode withContent(ObjectNode parameters, MessagePart part, Map<String, Media.Source> uploads) {
        List<Media> files = part.files();
        if (files.isEmpty()) {
            return MessageParameters.withText(parameters, part);
        }
        if (files.size() > 1) {
            files.forEach(file -> MessageCalls.inputMedia(
                    parameters.withArrayProperty("media").addObject(), file, uploads));
            MessageParameters.withCaption((ObjectNode) parameters.get("media").get(0), part.text());
            return parameters;
        }
        Media file = files.get(0);
        if (file.source() instanceof Media.Remote remote) {
            parameters.put(MessageCalls.fieldOf(file), remote.idOrUrl());
        } else {
            uploads.put(MessageCalls.fieldOf(file), file.source());
        }
        return part.last() || !part.text().toString().isEmpty()
                ? MessageParameters.withCaption(parameters, part.text())
                : parameters;
    }

    /** A guest answers with a result of inline mode. */
    private static ObjectNode guestAnswer(String query, MessagePart part) {
        ObjectNode parameters = TelegramJson.parameters().put("guest_query_id", query);
        ObjectNode result = parameters
                .putObject("result")
                .put("type", "article")
                .put("id", "1")
                .put("title", "Answer");
        ObjectNode content = MessageParameters.withText(result.putObject("input_message_content"), part);
        content.set("message_text", content.remove("text"));
        MessageParameters.withButtons(result, part);
        return parameters;
    }
}
