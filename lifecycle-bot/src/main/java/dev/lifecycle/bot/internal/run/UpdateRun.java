package dev.lifecycle.bot.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.PluginStatus;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.SceneEvent;
import dev.lifecycle.bot.internal.monitor.UpdateOrigin;
import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import dev.lifecycle.bot.internal.routing.ActiveStep;
import dev.lifecycle.bot.internal.routing.HandlerMatch;
import dev.lifecycle.bot.internal.scenes.ReplayRefusedException;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.monitor.Span;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.queue.internal.Interruption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of an update, from its first hook to its last. It takes the delivery through its states. */
final class UpdateRun {

    private static final Logger log = LoggerFactory.getLogger(UpdateRun.class);

    private final AccountHandlers account;
    private final Delivery delivery;
    private final IncomingUpdate update;

    /** The update, if the bot has given it to itself. It passes no hooks, middleware or policies. */
    private final @Nullable SceneEvent event;

    private final UpdateHooks hooks;
    private final UpdateScope scope;
    private final Replies replies;
    private final DefaultUpdateContext context;
    private final Joins joins;
    private final HandlerChain chain;
    private final AtomicReference<List<HandlerMatch>> entered = new AtomicReference<>(List.of());
    private boolean hasSessionLock;
    private boolean hasWaited;
    private boolean savedSessions;
    private Outcome outcome = Outcome.UNHANDLED;
    private @Nullable Throwable failure;
    private @Nullable Throwable outage;

    UpdateRun(AccountHandlers account, Delivery delivery) {
        this.account = account;
        this.delivery = delivery;
        this.update = delivery.update();
        this.event = update instanceof SceneEvent own ? own : null;
        this.hooks = new UpdateHooks(account.bus(), account.adapter().platform(), update, delivery);
        Chat chat = update.chat();
        String chatId = chat == null ? null : chat.id();
        String updateId = update.id();
        Span span = account.monitor().updateBegan(account.adapter().name(), update.type(), updateId, chatId);
        IncomingUpdate cause = SceneEvent.answered(update);
        IncomingUpdate ephemeralCause = cause != null && chat != null && cause.isEphemeralIn(chat) ? cause : null;
        this.scope = new UpdateScope(
                updateId,
                chatId,
                span,
                this::leavePlugins,
                delivery,
                UpdateOrigin.baggageOf(account.adapter(), account.isFirst(), chatId, ephemeralCause),
                ephemeralCause);
        this.replies = new Replies(account, delivery, scope, () -> failOnThrow(this::settled));
        scope.setBarrier(replies::holdUntil);
        this.context = new DefaultUpdateContext(account, delivery, replies);
        this.joins = new Joins(account, delivery);
        this.chain = new HandlerChain(account, context, hooks, delivery, scope, joins);
    }

    void begin() {
        step(() -> {
            if (event == null) {
                hooks.received();
            }
            if (update.isStopRequest()) {
                delivery.cancelOthers();
            }
            route();
        });
    }

    /** Runs a part of the preparation. Whatever it throws ends the update as a handler's failure would. */
    private void step(Runnable part) {
        try (Span.Scope ignored = scope.enter()) {
            try {
                part.run();
            } catch (RuntimeException | Error thrown) {
                Thread.interrupted();
                ended(thrown);
            }
        }
    }

    /** Begins anew after each wait, none of which holds a worker. */
    private void route() {
        CompletableFuture<?> wait = account.router().scenes().isEmpty() ? null : delivery.earlierUrgentHandlers();
        if (wait == null) {
            delivery.handlerNamed("the search for its handler");
            List<HandlerMatch> targets = findTargets();
            wait = waitForSessionOrAlbum(targets);
            if (wait == null) {
                wait = joins.waitForMessage(targets);
            }
            if (wait == null) {
                wait = enterPlugins(targets);
            }
        }
        if (wait == null) {
            handle();
        } else {
            block(wait);
        }
    }

    private List<HandlerMatch> findTargets() {
        if (event == null) {
            replies.press.read();
            return replies.press.isOutdated()
                    ? List.of()
                    : account.router()
                            .route(
                                    update,
                                    replies.press.payload(),
                                    account.adapter().usernames(),
                                    context::claim);
        }
        context.session.claim(event);
        context.session.endUnusable(event);
        return List.of();
    }

    private void block(CompletableFuture<?> wait) {
        if (!hasWaited) {
            hasWaited = true;
            // A cancellation finishes a blocked update without another step of this run.
            delivery.whenOver(() -> endSpan(Outcome.CANCELLED, null));
        }
        Runnable next = () -> step(() -> {
            Throwable thrown = wait.handle((any, wrapped) -> wrapped).join();
            if (thrown == null) {
                route();
            } else {
                ended(Failures.unwrap(thrown));
            }
        });
        if (!delivery.block(wait, next)) {
            endUnhandled();
        }
    }

    /** For an update that was told to end before it reached its handler. */
    private void endUnhandled() {
        Thread.interrupted();
        ended(null);
    }

    private @Nullable CompletableFuture<?> waitForSessionOrAlbum(List<HandlerMatch> targets) {
        ActiveStep current = hasSessionLock ? null : context.session.claimed();
        if (current != null && current.entry().scene().scope() == SceneScope.USER) {
            hasSessionLock = true;
            context.session.readAgain();
            return delivery.lockSession(current.key());
        }
        if (update.albumId() != null
                && context.album == null
                && targets.stream().anyMatch(target -> target.trigger().album())) {
            ActiveStep step = targets.get(0).isInScene() ? context.session.current() : null;
            return delivery.collectAlbum(item ->
                            account.router().runsCommand(item, account.adapter().usernames(), step))
                    .thenAccept(items -> context.album = items);
        }
        return null;
    }

    private @Nullable CompletableFuture<?> enterPlugins(List<HandlerMatch> targets) {
        List<HandlerMatch> loaded = new ArrayList<>(targets.size());
        for (HandlerMatch target : targets) {
            PluginSlot slot = target.slot();
            PluginStatus status = slot.enter();
            if (status == PluginStatus.LOADED) {
                loaded.add(target);
            } else if (status == PluginStatus.LAZY || status == PluginStatus.CHANGING) {
                loaded.forEach(held -> held.slot().leave());
                return status == PluginStatus.LAZY ? account.plugins().lookUp(slot.name()) : slot.whenSettled();
            } else if (status != PluginStatus.UNLOADED && loaded.isEmpty() && isLastHope(target, targets)) {
                throw new IllegalStateException("Plugin " + slot.name() + " could not be loaded");
            }
        }
        entered.set(loaded);
        return null;
    }

    /** Handlers of a whole update type share it; any other would have had it alone, so nobody else may have it. */
    private static boolean isLastHope(HandlerMatch target, List<HandlerMatch> targets) {
        return target.trigger().kind() != Trigger.Kind.UPDATE || targets.indexOf(target) == targets.size() - 1;
    }

    private void handle() {
        if (!delivery.beginHandling()) {
            endUnhandled();
            return;
        }
        CompletableFuture<Void> rest;

        delivery.handlerNamed("middleware");
        try {
            rest = event == null
                    ? chain.start(account.settings().middleware(), requireNonNull(entered.get()))
                    : chain.end(event);
        } catch (Throwable thrown) {
            rest = CompletableFuture.failedFuture(thrown);
        }
        // An interrupt that was meant for the handler must not reach the hooks that follow.
        Thread.interrupted();
        rest.whenComplete((nothing, wrapped) -> {
            Throwable thrown = wrapped == null ? null : Failures.unwrap(wrapped);
            failOnThrow(() -> {
                endCommand(thrown);
                scope.run(() -> ended(thrown));
            });
        });
    }

    private void endCommand(@Nullable Throwable thrown) {
        if (thrown instanceof UserError) {
            scope.endCommand("user_error", null);
        } else {
            scope.endCommand(thrown == null ? "success" : "error", thrown);
        }
    }

    private void ended(@Nullable Throwable thrown) {
        delivery.beginSettling();
        replies.typing.stop();
        leavePlugins();
        HandlerMatch command = chain.command();
        if (command != null) {
            afterTheFact(() -> hooks.commandExecuted(command.trigger().name(), command.typed(), thrown));
        }
        try {
            boolean endedWell = thrown == null && delivery.interruption() == null;
            replies.endDrafts(!endedWell);
            conclude(endedWell ? saveSession() : thrown);
            if (event != null
                    && !event.startsLifetime()
                    && !endedWell
                    && outage == null
                    && delivery.interruption() != Interruption.ABANDONED) {
                context.session.expireDespiteFailure();
            }
        } catch (RuntimeException | Error unexpected) {
            // From an adapter or a translation. The update must end all the same, or its chat would never go on.
            failure = unexpected;
        }
        delivery.sceneSettled();
        replies.handlerEnded();
    }

    /** The bus lets an Error such as a stack overflow through. From a hook that only reports, it must undo nothing. */
    private void afterTheFact(Runnable hook) {
        try {
            hook.run();
        } catch (Error thrown) {
            log.error("A hook's handler failed after {}", delivery, thrown);
        }
    }

    /** For steps that a future runs, where a throw would vanish and leave the chat waiting for ever. */
    private void failOnThrow(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error unexpected) {
            delivery.fail(unexpected);
        }
    }

    private @Nullable Throwable saveSession() {
        try {
            context.saveSessions();
            savedSessions = true;
            return null;
        } catch (RuntimeException unsaved) {
            return unsaved;
        }
    }

    private void conclude(@Nullable Throwable thrown) {
        Interruption interruption = delivery.interruption();
        if (interruption == Interruption.CANCELLED || interruption == Interruption.ABANDONED) {
            outcome = Outcome.CANCELLED;
        } else if (interruption == null && (thrown == null || thrown instanceof UserError)) {
            outcome = chain.outcome();
            if (thrown != null) {
                replies.tell(String.valueOf(thrown.getMessage()), isInStepForMessages());
            } else if (outcome == Outcome.UNHANDLED && replies.isForPress() && !replies.press.isSecondTap()) {
                replies.answerPress(context.translate("lifecycle.button.stale"));
            }
        } else if (interruption == null && delivery.isOutage(requireNonNull(thrown))) {
            outage = thrown;
        } else {
            failure = interruption == Interruption.TIMED_OUT ? delivery.timeout(thrown) : thrown;
            if (context.isTalkingToBot() && !(thrown instanceof ReplayRefusedException)) {
                replies.tell(context.translate("lifecycle.error"), isInStepForMessages());
            }
        }
        replies.answerPress(null);
    }

    private boolean isInStepForMessages() {
        ActiveStep step = event == null ? context.session.claimed() : null;
        return step != null && step.step().takesMessages();
    }

    private void leavePlugins() {
        requireNonNull(entered.getAndSet(List.of()))
                .forEach(target -> target.slot().leave());
    }

    private void settled() {
        if (savedSessions && replies.hasStored() && account.hasScenes() && update.chat() != null) {
            // The last reply settles on a thread that must not wait for an application's store.
            account.workers()
                    .callbacks()
                    .execute(() -> failOnThrow(() -> {
                        scope.run(this::holdSessions);
                        finishOrRerun();
                    }));
        } else {
            finishOrRerun();
        }
    }

    private void holdSessions() {
        try {
            context.holdSessionsForQuestion();
        } catch (RuntimeException unsaved) {
            log.warn(
                    "The lifetime of a scene starts before its question has gone, after {}: {}",
                    delivery,
                    unsaved.toString());
        }
    }

    private void finishOrRerun() {
        if (outage != null) {

            scope.end("outage", outage);
            delivery.rerunAfterOutage(outage);
        } else if (event == null && hooks.isDispatchedHeard()) {
            // The last reply settles on the adapter's I/O thread.
            account.workers()
                    .callbacks()
                    .execute(() -> failOnThrow(() -> {
                        scope.run(() -> afterTheFact(() -> hooks.dispatched(chain.handlersRun())));
                        finish();
                    }));
        } else {
            finish();
        }
    }

    private void finish() {
        Throwable cause = failure;
        if (cause == null) {
            endSpan(outcome, null);
            delivery.finish(outcome);
        } else {
            // The span is entered for the log's line, so that it has the update's ids and trace, and ends first.
            endSpan(Outcome.FAILED, cause);
            scope.run(() -> delivery.fail(cause));
        }
    }

    private void endSpan(Outcome reached, @Nullable Throwable cause) {
        if (scope.isTraced()) {
            scope.end(reached.name().toLowerCase(Locale.ROOT), cause);
        }
    }
}
