package dev.lifecycle.bot.internal.run;

import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.bot.internal.routing.ArgumentBinder;
import dev.lifecycle.bot.internal.routing.CommandMenu;
import dev.lifecycle.bot.internal.routing.HandlerMatch;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.bot.monitor.Span;
import dev.lifecycle.internal.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes one update through middleware and policies to its handlers, and acts on what they return. */
final class HandlerChain {

    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    private interface Step {
        void run() throws Exception;
    }

    private final AccountHandlers account;
    private final UpdateScope scope;
    private final DefaultUpdateContext context;
    private final UpdateHooks hooks;
    private final Delivery delivery;
    private final Executor callbacks;
    private final PolicyCheck policies;
    private CompletableFuture<Void> ended = DONE;
    private List<CompletableFuture<?>> returnedFutures = List.of();
    private @Nullable HandlerMatch command;
    private int handlersRun;
    private boolean refused;
    private boolean offerToNext;

    HandlerChain(
            AccountHandlers account,
            DefaultUpdateContext context,
            UpdateHooks hooks,
            Delivery delivery,
            UpdateScope scope) {
        this.account = account;
        this.scope = scope;
        this.context = context;
        this.hooks = hooks;
        this.delivery = delivery;
        this.policies = new PolicyCheck(context, delivery);
        this.callbacks = account.workers().callbacks();
    }

    /** Runs the synchronous part, and gives a future for the rest. */
    CompletableFuture<Void> start(List<Middleware> botMiddleware, List<HandlerMatch> targets) {
        try {
            pass(botMiddleware, 0, () -> {
                hooks.preProcess();
                for (HandlerMatch target : targets) {
                    if (!offer(target)) {
                        break;
                    }
                }
            });
        } catch (Exception | Error thrown) {
            // The update is over, so what a handler has begun must not reply behind the chat's next one.
            returnedFutures.forEach(future -> future.cancel(true));
            return Futures.then(ended, (nothing, cancelled) -> CompletableFuture.failedFuture(thrown));
        }
        if (!ended.isDone()) {
            List<CompletableFuture<?>> futures = returnedFutures;
            delivery.onInterruption(() -> futures.forEach(future -> future.cancel(true)));
        }
        return ended;
    }

    /** The command that was announced as matched. */
    @Nullable
    HandlerMatch command() {
        return command;
    }

    int handlersRun() {
        return handlersRun;
    }

    Outcome outcome() {
        if (handlersRun > 0) {
            return Outcome.HANDLED;
        }
        return refused ? Outcome.BLOCKED : Outcome.UNHANDLED;
    }

    /** Tells whether the next target is to be offered the update too. */
    private boolean offer(HandlerMatch target) throws Exception {
        Trigger.Definition trigger = target.trigger();
        delivery.handlerNamed(target.registered().label());
        context.aimAt(target);
        offerToNext = trigger.kind() == Trigger.Kind.UPDATE;
        pass(
                target.slot().plugin.middleware(),
                0,
                () -> pass(trigger.middleware(), 0, () -> {
                    if (policies.allows(target.registered())) {
                        enter(target);
                        return;
                    }
                    refused = true;
                    if (trigger.kind() == Trigger.Kind.COMMAND
                            || context.update().buttonData() != null) {
                        throw new UserError(context.translate("lifecycle.denied"));
                    }
                    offerToNext = true;
                }));
        if (offerToNext && trigger.kind() == Trigger.Kind.STEP) {
            context.session.passedOn();
        }
        return offerToNext;
    }

    private void pass(List<Middleware> middleware, int index, Step last) throws Exception {
        if (index == middleware.size()) {
            last.run();
            return;
        }
        Middleware current = middleware.get(index);
        var used = new AtomicBoolean();
        current.handle(context, () -> {
            if (used.getAndSet(true)) {
                throw new IllegalStateException(
                        "Middleware " + current.name() + " must call proceed() at most once, and before it returns");
            }
            pass(middleware, index + 1, last);
            return ended.minimalCompletionStage();
        });
        if (!used.getAndSet(true)) {
            refused = true;
            hooks.blocked(current, context.key());
        }
    }

    private void enter(HandlerMatch target) throws Exception {
        handlersRun++;
        if (target.trigger().kind() != Trigger.Kind.COMMAND) {
            run(target);
            return;
        }
        command = target;
        String name = target.trigger().name();
        hooks.commandMatched(name, target.typed());
        Span span = account.monitor().commandBegan(account.adapter().name(), name);
        try (Span.Scope ignored = scope.beginCommand(span)) {
            run(target);
        }
    }

    private void run(HandlerMatch target) throws Exception {
        delivery.takeWholeAlbum(target.trigger().album());
        context.values = new ArgumentBinder(target, context).bind();
        Object result = target.registered().handler().handle(context);
        if (result instanceof Flow.Publisher<?> publisher) {
            await(DraftSubscriber.stream(publisher, context, callbacks), target);
        } else if (result instanceof CompletionStage<?> stage) {
            await(stage.toCompletableFuture(), target);
        } else if (result instanceof Move move && move.kind() == Move.Kind.PASS) {
            delivery.takeWholeAlbum(false);
            offerToNext = true;
            send(move.message());
        } else if (result instanceof CommandMenu.Help help) {
            send(help.text(policies::wouldAllow));
        } else {
            actOn(result, target);
        }
    }

    private void await(CompletableFuture<?> future, HandlerMatch target) {
        returnedFutures =
                Stream.concat(returnedFutures.stream(), Stream.of(future)).toList();
        // What follows runs hooks and reads storage, which must not happen on whatever event loop completes the future.
        Executor where = future.isDone() ? Runnable::run : callbacks;
        ended = CompletableFuture.allOf(
                ended,
                future.whenCompleteAsync(
                        (value, failure) -> {
                            if (failure == null) {
                                actOn(value, target);
                            }
                        },
                        where));
    }

    private void actOn(@Nullable Object result, HandlerMatch target) {
        HandlerResults.check(result, target.registered().label(), account.adapter());
        boolean byStep = target.trigger().kind() == Trigger.Kind.STEP;
        if (result instanceof Move move) {
            context.session.apply(move, byStep);
            send(move.message());
            return;
        }
        if (byStep) {
            context.session.apply(Move.stay(), true);
        }
        send(result);
    }

    private void send(@Nullable Object result) {
        Reply reply = result instanceof Reply given ? given : null;
        if (result instanceof Text text) {
            reply = Reply.of(text);
        } else if (result instanceof CharSequence text && !text.toString().isBlank()) {
            reply = Reply.text(text.toString());
        }
        if (reply != null) {
            context.replies.finishDrafts();
            context.replies.sendResult(context.session.withStepTokens(reply));
        }
    }
}
