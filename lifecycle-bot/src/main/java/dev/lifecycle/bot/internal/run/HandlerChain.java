package dev.lifecycle.bot.internal.run;

import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.SceneEvent;
import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.bot.internal.routing.ActiveStep;
import dev.lifecycle.bot.internal.routing.ArgumentBinder;
import dev.lifecycle.bot.internal.routing.CommandMenu;
import dev.lifecycle.bot.internal.routing.HandlerMatch;
import dev.lifecycle.bot.internal.routing.RegisteredHandler;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.monitor.Span;
import dev.lifecycle.internal.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Takes one update through middleware and policies to its handlers. */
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
    private final HandlerCalls calls;
    private final PolicyCheck policies;
    private final Joins joins;
    private CompletableFuture<Void> ended = DONE;

    private @Nullable HandlerMatch command;
    private int handlersRun;
    private boolean refused;
    private boolean offerToNext;

    HandlerChain(
            AccountHandlers account,
            DefaultUpdateContext context,
            UpdateHooks hooks,
            Delivery delivery,
            UpdateScope scope,
            Joins joins) {
        this.joins = joins;
        this.account = account;
        this.scope = scope;
        this.context = context;
        this.hooks = hooks;
        this.delivery = delivery;
        this.policies = new PolicyCheck(context, delivery);
        this.calls = new HandlerCalls(account, delivery, scope);
    }

    /** Runs the synchronous part, and gives a future for the rest. */
    CompletableFuture<Void> start(List<Middleware> botMiddleware, List<HandlerMatch> targets) {
        try {
            pass(botMiddleware, 0, () -> {
                hooks.preProcess();
                boolean inScene = false;
                for (HandlerMatch target : targets) {
                    if (inScene && !target.isInScene()) {
                        context.session.passedOn();
                    }
                    inScene = target.isInScene();
                    if (!offer(target)) {
                        break;
                    }
                }
            });
        } catch (Exception | Error thrown) {
            // The update is over, so what a handler has begun must not reply behind the chat's next one.
            calls.cancel();
            return Futures.then(ended, (nothing, cancelled) -> CompletableFuture.failedFuture(thrown));
        }
        return rest();
    }

    /** Ends the session that the event has claimed, through its expiry action if that is due. */
    CompletableFuture<Void> end(SceneEvent event) throws Exception {
        ActiveStep active = context.session.claimed();
        if (active != null) {
            handlersRun++;
            RegisteredHandler action = event.isExpiry() ? active.entry().onExpiry() : null;
            if (event.startsLifetime()) {
                context.session.startLifetime();
            } else if (action == null) {
                context.session.apply(Move.exit(), true);
            } else {
                await(calls.runAction(action, context));
            }
        }
        return rest();
    }

    private CompletableFuture<Void> rest() {
        if (!ended.isDone()) {
            delivery.onInterruption(calls::cancel);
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
                    if (trigger.kind() != Trigger.Kind.COMMAND
                            && context.update().buttonData() == null) {
                        offerToNext = true;
                    } else if (!target.registered().policy().silent()) {
                        throw new UserError(context.translate("lifecycle.denied"));
                    }
                }));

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
        RegisteredHandler handler = target.registered();
        if (!target.isForJoin()) {
            context.values = new ArgumentBinder(target, context).bind();
            actOn(handler.handler().handle(context), handler, context);
            return;
        }
        for (Sender member : context.update().newMembers()) {
            if (!member.id().equals(context.accountId()) && joins.claim(member)) {
                DefaultUpdateContext theirs = context.forMember(member);
                theirs.aimAt(target);
                actOn(handler.handler().handle(theirs), handler, theirs);
            }
        }
    }

    private void actOn(@Nullable Object result, RegisteredHandler handler, DefaultUpdateContext given)
            throws Exception {
        if (result instanceof Move move && move.kind() == Move.Kind.PASS) {
            delivery.takeWholeAlbum(false);
            offerToNext = true;
            calls.send(move.message(), given);
        } else if (result instanceof CommandMenu.Help help) {
            calls.send(help.text(policies::wouldAllow), given);
        } else {
            await(calls.settle(result, handler, given));
        }
    }

    private void await(CompletableFuture<Void> more) {
        ended = ended.isDone() && !ended.isCompletedExceptionally() ? more : CompletableFuture.allOf(ended, more);
    }
}
