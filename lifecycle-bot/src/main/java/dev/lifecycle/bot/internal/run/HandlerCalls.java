package dev.lifecycle.bot.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.PluginStatus;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.bot.internal.outbox.SendFuture;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import dev.lifecycle.bot.internal.routing.ActiveStep;
import dev.lifecycle.bot.internal.routing.HandlerMatch;
import dev.lifecycle.bot.internal.routing.RegisteredHandler;
import dev.lifecycle.bot.internal.routing.RegisteredHandler.Role;
import dev.lifecycle.bot.message.Menu;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.bot.monitor.Span;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Acts on what the handlers of one update return: it sends replies, makes moves, and runs the actions that those lead to. */
final class HandlerCalls {

    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);
    private static final int MOST_ACTIONS_IN_A_ROW = 32;

    private final List<CompletableFuture<?>> returnedFutures = new CopyOnWriteArrayList<>();
    private final AccountHandlers account;
    private final Delivery delivery;
    private final UpdateScope scope;
    private volatile boolean cancelled;

    HandlerCalls(AccountHandlers account, Delivery delivery, UpdateScope scope) {
        this.account = account;
        this.delivery = delivery;
        this.scope = scope;
    }

    /** Acts at once on a result that is there, and gives a future for the rest. */
    CompletableFuture<Void> settle(@Nullable Object result, RegisteredHandler handler, DefaultUpdateContext context)
            throws Exception {
        Executor callbacks = account.workers().callbacks();
        CompletableFuture<?> future;
        if (result instanceof SendFuture) {
            // The outbox sees to that message, and waiting for it would hold the chat through a flood limit.
            return actOn(null, handler, context);
        } else if (result instanceof Flow.Publisher<?> publisher) {
            future = DraftSubscriber.stream(publisher, context, callbacks);
        } else if (result instanceof CompletionStage<?> stage) {
            future = stage.toCompletableFuture();
        } else {
            return actOn(result, handler, context);
        }
        returnedFutures.add(future);
        if (cancelled) {
            future.cancel(true);
        }
        // What follows runs hooks and reads storage, which must not happen on whatever event loop completes the future.
        return future.handleAsync(
                        (value, failure) -> failure == null
                                ? inScope(() -> actOn(value, handler, context))
                                : CompletableFuture.<Void>failedFuture(failure),
                        future.isDone() ? Runnable::run : callbacks)
                .thenCompose(rest -> rest);
    }

    /** Cancels the futures and streams that handlers have returned, or will. */
    void cancel() {
        cancelled = true;
        returnedFutures.forEach(future -> future.cancel(true));
    }

    /** Runs a scene's action, with its plugin held, as that need not be the plugin whose handler led to it. */
    CompletableFuture<Void> runAction(RegisteredHandler action, DefaultUpdateContext before) throws Exception {
        DefaultUpdateContext context = before.forAction();
        if (context.actionsInARow > MOST_ACTIONS_IN_A_ROW) {
            throw new IllegalStateException(
                    "The actions on entering steps lead round in a circle, through " + action.label());
        }
        PluginSlot slot = action.slot();
        boolean foreign = !before.isIn(slot);
        if (foreign) {
            hold(slot);
        }
        CompletableFuture<Void> ended = inScope(() -> {
            delivery.handlerNamed(action.label());
            context.aimAt(new HandlerMatch(action, "", null, null));
            if (foreign && action.role() == Role.ENTRY && !new PolicyCheck(context, delivery).allows(action)) {
                if (!action.policy().silent()) {
                    throw new UserError(context.translate("lifecycle.denied"));
                }
                context.session.apply(Move.exit(), true);
                return DONE;
            }
            return settle(action.handler().handle(context), action, context);
        });
        return foreign ? ended.whenComplete((nothing, failure) -> slot.leave()) : ended;
    }

    void send(@Nullable Object result, DefaultUpdateContext context) {
        send(result, context, false);
    }

    private void send(@Nullable Object result, DefaultUpdateContext context, boolean question) {
        Reply reply = result instanceof Reply given ? given : null;
        if (result instanceof Menu menu) {
            if (!account.router().takesButton(menu.name())) {
                throw new IllegalStateException(
                        "Menu '" + menu.name() + "' could not be redrawn, as no handler takes the button of that name");
            }
            reply = menu.draw(context.replies.press.payload());
        } else if (result instanceof Text text) {
            reply = Reply.of(text);
        } else if (result instanceof CharSequence text && !text.toString().isBlank()) {
            reply = Reply.text(text.toString());
        }
        if (reply != null) {
            context.replies.finishDrafts(false);
            context.replies.sendResult(context.session.withStepTokens(reply), question);
        }
    }

    private CompletableFuture<Void> actOn(
            @Nullable Object result, RegisteredHandler handler, DefaultUpdateContext context) throws Exception {
        HandlerResults.check(result, handler, account.adapter());
        Move move = result instanceof Move given ? given : handler.role().impliedMove();
        ActiveStep reached = move == null ? null : context.session.apply(move, handler.role() != Role.PLAIN);
        if (move != null || handler.role() == Role.ENTRY) {
            context.session.handlerEnded();
        }
        RegisteredHandler onEnter = reached == null ? null : reached.step().onEnter();
        boolean question = onEnter == null && context.session.awaitsMessage();
        send(result instanceof Move given ? given.message() : result, context, question);
        // A press that stays at its step, such as a toggle's, has not used up the reply field.
        if (question && (reached != null || handler.role() == Role.ENTRY || !context.replies.isForPress())) {
            context.replies.promptIfUnanswerable(
                    context.session::awaitsButton, () -> context.translate("lifecycle.answer"));
        }
        if (onEnter == null || context.isCancelled()) {
            return DONE;
        }
        context.session.beginEntryAction();
        return runAction(onEnter, context);
    }

    private void hold(PluginSlot slot) throws Exception {
        for (PluginStatus status = slot.enter(); status != PluginStatus.LOADED; status = slot.enter()) {
            switch (status) {
                case LAZY -> account.plugins().lookUp(slot.name()).get();
                case CHANGING -> slot.whenSettled().get();
                default -> throw new IllegalStateException("Plugin " + slot.name() + " is not loaded");
            }
        }
    }

    private CompletableFuture<Void> inScope(Callable<CompletableFuture<Void>> step) {
        try (Span.Scope ignored = scope.enter()) {
            return requireNonNull(step.call());
        } catch (Exception | Error thrown) {
            return CompletableFuture.failedFuture(thrown);
        }
    }
}
