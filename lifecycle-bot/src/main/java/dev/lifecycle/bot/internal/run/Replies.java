package dev.lifecycle.bot.internal.run;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.Preview;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.SceneEvent;
import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.bot.internal.outbox.Body;
import dev.lifecycle.bot.internal.outbox.PendingMessage;
import dev.lifecycle.bot.internal.outbox.PendingMessage.Role;
import dev.lifecycle.bot.internal.outbox.ReplyGroup;
import dev.lifecycle.bot.internal.routing.HandlerSettings;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.monitor.Span;
import dev.lifecycle.queue.internal.Interruption;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All that is sent in answer to one update. It tells when the handler has ended and all of it has settled. */
final class Replies {

    private static final Logger log = LoggerFactory.getLogger(Replies.class);

    /** An answer to a press is of no use later than this, so it does not wait out an outage. */
    private static final Duration PRESS_PATIENCE = Duration.ofSeconds(10);

    /** The handler, each reply that is neither sent nor stored, and each write that the update has staged. */
    private final AtomicInteger unsettled = new AtomicInteger(1);

    final Press press;
    final TypingIndicator typing;

    private final ReplyGroup group;
    private final AccountHandlers account;
    private final Delivery delivery;
    private final IncomingUpdate update;
    private final UpdateScope scope;
    private final Runnable onSettled;
    private final AtomicReference<@Nullable Reply> lastShown = new AtomicReference<>();
    private List<DefaultDraft> drafts = List.of();
    private boolean draftsEnded;
    private boolean pressAnswered;

    Replies(AccountHandlers account, Delivery delivery, UpdateScope scope, Runnable onSettled) {
        this.scope = scope;
        this.group = new ReplyGroup(scope);
        this.account = account;
        this.delivery = delivery;

        this.update = delivery.update();
        this.onSettled = onSettled;
        this.press = new Press(account, delivery);
        this.typing = new TypingIndicator(account);
    }

    boolean isForPress() {
        return IncomingUpdate.BUTTON.equals(update.type());
    }

    CompletableFuture<SentMessage> sendAwaited(Reply reply) {
        return isAbandoned()
                ? stopped()
                : queue(reply, Role.AWAITED)
                        .forUser(sent ->
                                account.outbox().handleOf(chat(), (SentMessage) sent, SceneEvent.answered(update)));
    }

    /** Sends the message that the preview has shown. The result may complete on the adapter's thread. */
    CompletableFuture<?> finish(Preview preview, Reply reply) {
        return isAbandoned()
                ? stopped()
                : queue(chat(), bodyOf(reply), Role.AWAITED, preview).result();
    }

    /** The call of an update that has no chat keeps its order among its sender's. */
    <T> CompletableFuture<T> call(Object method, Class<T> resultType) {
        Chat chat = Objects.requireNonNullElseGet(
                update.chat(), () -> Chat.of(Objects.toString(Inbox.orderedBy(account.adapter(), update), "")));
        return isAbandoned()
                ? stopped()
                : queue(chat, callOf(method), Role.AWAITED, null)
                        .forUser(account.outbox().resultOf(method, resultType));
    }

    private Body callOf(Object method) {
        IncomingUpdate cause = Objects.requireNonNullElse(SceneEvent.answered(update), update);
        return Body.Call.of(method, account.adapter(), cause);
    }

    /** Whether any reply had to wait, and was stored. */
    boolean hasStored() {
        return group.hasStored();
    }

    /** Puts the update's finish off until the future has completed. */
    void holdUntil(CompletableFuture<?> safe) {
        holding(() -> safe, same -> same);
    }

    private void send(Reply reply, Role role) {
        if (!isAbandoned()) {
            queue(reply, role);
        }
    }

    private PendingMessage queue(Reply reply, Role role) {
        if (!isForPress() || !reply.isReplacing()) {
            if (isForPress() && update.chat() == null) {
                throw new IllegalStateException(
                        "The bot is not in this press's chat, so only a replacing() reply can answer it");
            }
            return queue(chat(), bodyOf(reply), role, null);
        }
        var noted = new CompletableFuture<Void>();
        return holding(
                () -> {
                    PendingMessage message = queue(chat(), bodyOf(press.markSuccessor(reply)), role, null);
                    // After a rollback or a refusal the old drawing stays, and its buttons must go on working.
                    message.safe()
                            .thenRun(() -> {
                                if (!message.result().isCompletedExceptionally()) {
                                    press.redrawn(reply);
                                }
                            })
                            .whenComplete((nothing, failure) -> noted.complete(null));
                    return message;
                },
                message -> noted);
    }

    private Body bodyOf(Reply reply) {
        lastShown.set(reply);
        return new Body.Message(new OutgoingMessage(
                chat(), reply, SceneEvent.answered(update), account.settings().payloadType()));
    }

    private PendingMessage queue(Chat chat, Body body, Role role, @Nullable Preview preview) {
        scope.noteReply();
        try (Span.Scope ignored = scope.enter()) {
            return holding(() -> account.outbox().reply(chat, body, group, role, preview), PendingMessage::safe);
        }
    }

    private static <T> CompletableFuture<T> stopped() {
        return CompletableFuture.failedFuture(new CancellationException("The bot has stopped"));
    }

    /** Sends a handler's result. A button on an inline message has no chat, so there all but a replacement becomes the press's notice. */
    void sendResult(Reply reply, boolean question) {
        if (isForPress() && update.chat() == null && !(reply.isReplacing() && update.replyTarget() != null)) {
            answerPress(reply.text());
        } else {
            send(question ? answerable(reply) : reply, Role.RESULT);
        }
    }

    /** Of a group's messages, an account in privacy mode gets a step's answer only if that is a reply. */
    private Reply answerable(Reply question) {
        return hearsOnlyReplies()
                        && question.keyboard().isEmpty()
                        && question.input() == Reply.Input.UNCHANGED
                        && (question.files().size() < 2 || !question.text().isBlank())
                ? question.forceReply()
                : question;
    }

    /**
     * Follows a question that has not opened the reply field, and has no button that answers it, with a prompt that does.
     *
     * @param answers whether the step takes the button of that name
     */
    void promptIfUnanswerable(Predicate<String> answers, Supplier<String> prompt) {
        Reply question = lastShown.getAndSet(null);
        if (question == null
                || !hearsOnlyReplies()
                || question.input() == Reply.Input.FORCE_REPLY
                || !question.keys().isEmpty()) {
            return;
        }
        if (question.keyboard().stream()
                .flatMap(List::stream)
                .noneMatch(button -> button instanceof Button.Action action
                        && answers.test(action.payload().name()))) {
            send(Reply.text(prompt.get()).forceReply(), Role.RESULT);
        }
    }

    private boolean hearsOnlyReplies() {
        Chat chat = update.chat();
        return chat != null
                && chat.type() == Chat.Type.GROUP
                && !account.adapter().hearsAllGroupMessages();
    }

    /**
     * Shows an error as a press's notice. Where there is no press, or it is too old for a notice, the chat gets it.
     *
     * @param question whether a step waits for another message
     */
    void tell(String error, boolean question) {
        String text = account.settings().errorTemplate().replace(HandlerSettings.MESSAGE_PLACE, error);
        Runnable inChat = () -> {
            if ((isForPress() ? update.chat() : update.replyTarget()) != null) {
                Reply reply = Reply.text(text);
                send(question ? answerable(reply) : reply, Role.NOTICE);
            }
        };
        if (claimPress()) {
            // Sending runs hooks, which must not happen on the platform's I/O thread.
            holding(
                    () -> answer(() -> account.adapter().answerPress(update, text))
                            .exceptionallyAsync(
                                    late -> {
                                        inChat.run();
                                        return null;
                                    },
                                    account.workers().callbacks()),
                    told -> told);
        } else {
            inChat.run();
        }
    }

    /** Answers the press, if there is one that still wants its answer. */
    void answerPress(@Nullable String notice) {
        if (claimPress()) {
            holding(() -> answer(() -> account.adapter().answerPress(update, notice)), answered -> answered);
        }
    }

    void alert(String notice) {
        if (claimPress()) {
            holding(() -> answer(() -> account.adapter().alert(update, notice)), answered -> answered);
        }
    }

    private synchronized boolean claimPress() {
        boolean first = isForPress() && !pressAnswered && !isAbandoned();
        pressAnswered |= first;
        return first;
    }

    private CompletableFuture<?> answer(Supplier<CompletableFuture<?>> call) {
        CompletableFuture<?> answer = traced("answerPress", call);
        Future<?> limit = account.workers()
                .clock()
                .schedule(account.workers().timer(), PRESS_PATIENCE, () -> answer.cancel(false));
        answer.whenComplete((any, failure) -> {
            limit.cancel(false);
            if (failure != null) {
                log.debug("Could not answer a press, which may be too old or answered already: {}", failure.toString());
            }
        });
        return answer;
    }

    DefaultDraft newDraft() {
        if (isForPress() && update.chat() == null) {
            throw new IllegalStateException("This " + update.type() + " update has no chat");
        }
        var draft = new DefaultDraft(this, account.workers());
        synchronized (this) {
            if (draftsEnded) {
                throw new IllegalStateException(
                        "A draft needs a running handler: return a future that ends with the draft");
            }
            drafts = Stream.concat(drafts.stream(), Stream.of(draft)).toList();
        }
        draft.show();
        return draft;
    }

    Preview newPreview() {
        int id = account.settings().draftIds().getAsInt();
        delivery.showsDraft(id);
        return account.adapter().preview(chat(), Objects.requireNonNullElse(SceneEvent.answered(update), update), id);
    }

    CompletableFuture<?> inChatOrder(Supplier<CompletableFuture<?>> step) {
        return traced("preview", () -> account.outbox().inChatOrder(chat(), step));
    }

    private CompletableFuture<?> traced(String method, Supplier<CompletableFuture<?>> start) {
        try (Span.Scope ignored = scope.enter()) {
            return account.monitor().callBegan(account.adapter().name(), method).until(start);
        }
    }

    void finishDrafts(boolean cutShort) {
        List<DefaultDraft> open;
        synchronized (this) {
            open = drafts;
        }
        open.forEach(draft -> draft.finish(cutShort));
    }

    /** Finishes the drafts and refuses further ones, which nothing would finish. */
    void endDrafts(boolean cutShort) {
        synchronized (this) {
            draftsEnded = true;
        }
        finishDrafts(cutShort);
    }

    void handlerEnded() {
        settleOne();
    }

    /** Where its replies go. */
    Chat chat() {
        Chat chat = update.replyTarget();
        if (chat == null) {
            throw new IllegalStateException("This " + update.type() + " update has no chat");
        }
        return chat;
    }

    private boolean isAbandoned() {
        return delivery.interruption() == Interruption.ABANDONED;
    }

    /** What comes after the update has finished is sent like any other message. */
    private <F> F holding(Supplier<F> sending, Function<F, CompletableFuture<?>> until) {
        if (unsettled.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
            return sending.get();
        }
        try {
            F sent = sending.get();
            until.apply(sent).whenComplete((any, refusal) -> settleOne());
            return sent;
        } catch (RuntimeException | Error failure) {
            settleOne();
            throw failure;
        }
    }

    private void settleOne() {
        if (unsettled.decrementAndGet() == 0 && !isAbandoned()) {
            onSettled.run();
        }
    }
}
