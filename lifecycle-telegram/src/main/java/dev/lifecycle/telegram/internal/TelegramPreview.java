package dev.lifecycle.telegram.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.Preview;
import dev.lifecycle.bot.adapter.SendProgress;
import dev.lifecycle.bot.internal.text.TextBuffer;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.telegram.client.TelegramException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** A draft where Telegram has them, which is in private chats. Elsewhere, a message that is edited. */
public final class TelegramPreview implements Preview {

    private static final Duration DRAFT_INTERVAL = Duration.ofMillis(500);

    /** A group allows 20 messages a minute, and edits count. */
    private static final Duration EDIT_INTERVAL = Duration.ofSeconds(3);

    /** The real message waits behind a preview's call, so a draft that gets no answer is cancelled. */
    private static final Executor DRAFT_TIMEOUT = CompletableFuture.delayedExecutor(5, TimeUnit.SECONDS, Runnable::run);

    private final MessageSender sender;
    private final Chat chat;
    private final IncomingUpdate cause;
    private final int draftId;
    private volatile boolean drafts;
    private volatile String messageId = PartIds.NONE;
    private volatile Text shown = Text.of("");

    /** Whether the latest text was skipped, and so should soon be offered again. */
    private volatile boolean skipped;

    public TelegramPreview(MessageSender sender, Chat chat, IncomingUpdate cause, int draftId) {
        this.sender = sender;
        this.chat = chat;
        this.cause = cause;
        this.draftId = draftId;
        // A draft cannot name a business connection, so it would appear in the bot's own chat with that user.
        this.drafts = chat.type() == Chat.Type.PRIVATE
                && !(cause instanceof TelegramUpdate update && update.place.businessConnection() != null);
    }

    @Override
    public CompletableFuture<?> show(String text) {
        return show(Text.of(text));
    }

    @Override
    public CompletableFuture<?> show(Text text) {
        // A push may end between the halves of a character.
        String plain = text.toString();
        boolean halfAtEnd = !plain.isEmpty() && Character.isHighSurrogate(plain.charAt(plain.length() - 1));
        Text whole = halfAtEnd
                ? new TextBuffer()
                        .append(plain, text.spans(), 0, plain.length() - 1)
                        .toText()
                : text;
        CompletableFuture<?> showing = drafts ? showDraft(whole) : showMessage(whole);
        return Futures.cancelling(
                showing.whenComplete(
                        (sent, failure) -> skipped = failure != null && isTemporary(Failures.unwrap(failure))),
                showing);
    }

    private static boolean isTemporary(Throwable failure) {
        return failure instanceof TelegramException.RateLimited || failure instanceof TelegramException.Unreachable;
    }

    private CompletableFuture<SentMessage> showDraft(Text text) {
        ObjectNode parameters = MessageParameters.withText(
                        MessageParameters.inPlaceOf(chat, cause),
                        text.toString().isBlank() ? Text.of("") : text)
                .put("draft_id", draftId)
                .put("can_stop", true);
        CompletableFuture<SentMessage> draft =
                sender.calls.call("sendMessageDraft", chat, parameters, MessageSender.NOW_OR_NEVER);
        DRAFT_TIMEOUT.execute(() -> draft.cancel(false));
        return Futures.then(draft, (sent, failure) -> {
            // An older server does not know the method, and a chat may not allow it.
            if (failure instanceof TelegramException refusal && Set.of(400, 404).contains(refusal.errorCode())) {
                drafts = false;
                return showMessage(text);
            }
            return draft;
        });
    }

    private CompletableFuture<SentMessage> showMessage(Text text) {
        boolean isFirst = shown.toString().isEmpty();
        // Without an id the first message was refused or deleted, or its fate is unknown. Another could be a duplicate.
        if (text.toString().isBlank()
                || (text.equals(shown) && !skipped)
                || (!isFirst && messageId.equals(PartIds.NONE))) {
            return CompletableFuture.completedFuture(new PostedMessage.Known(messageId));
        }
        shown = text;
        if (!isFirst) {
            return new MessageEditor(sender.calls, chat, cause, MessageSender.NOW_OR_NEVER)
                    .edit(messageId, false, partFor(text));
        }
        CompletableFuture<SentMessage> first = sender.post(partFor(text), MessageSender.NOW_OR_NEVER);
        return Futures.cancelling(
                first.whenComplete((sent, failure) -> {
                    messageId = sent == null ? PartIds.NONE : sent.partIds().get(0);
                    if (failure != null && Failures.unwrap(failure) instanceof TelegramException.RateLimited) {
                        // It was surely not posted, so the next text may be the first.
                        shown = Text.of("");
                    }
                }),
                first);
    }

    private MessagePart partFor(Text text) {
        return new MessagePart(
                new OutgoingMessage(chat, Reply.of(text), cause, PayloadType.BASE64), List.of(), text, true, true);
    }

    @Override
    public CompletableFuture<SentMessage> finish(OutgoingMessage message) {
        return sender.send(message.with(progress()));
    }

    @Override
    public boolean mustFinish() {
        return false;
    }

    @Override
    public SendProgress progress() {
        String id = messageId;
        return id.equals(PartIds.NONE) ? SendProgress.NONE : SendProgress.previewedBy(id);
    }

    @Override
    public Text.Limits limits() {
        return MessageParameters.TEXT_LIMITS;
    }

    @Override
    public Duration interval() {
        return drafts || shown.toString().isEmpty() ? DRAFT_INTERVAL : EDIT_INTERVAL;
    }

    @Override
    public Duration keepAlive() {
        return skipped ? interval() : Preview.super.keepAlive();
    }
}
