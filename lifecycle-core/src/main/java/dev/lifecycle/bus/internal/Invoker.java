package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.BusErrorHandler;
import dev.lifecycle.bus.HandlerFailure;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.internal.Failures;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls handlers, and deals with what they return and throw. */
final class Invoker {

    private static final Logger log = LoggerFactory.getLogger(LifecycleBus.class);
    private static final List<Class<?>> COLLECTIONS = List.of(Map.class, List.class, Set.class);

    final PendingWork pending = new PendingWork();
    /** Gives this thread's transaction, at the cost of a callback in it. */
    volatile Supplier<@Nullable EventTransaction> transactions = () -> null;

    /** Whether a handler may need an event's transaction, so that it must follow the event to other threads. */
    volatile boolean carriesTransactions;

    volatile @Nullable HandlerTracer tracer;
    volatile Consumer<HandlerFailure> failureObserver = failure -> {};

    private final ThreadLocal<DispatchState> states = ThreadLocal.withInitial(DispatchState::new);
    private final BusCounters statistics;
    private final BusErrorHandler errorHandler;

    private final AfterCommit afterCommit;

    /** Holds back the call of an {@code afterCommit} handler. */
    interface AfterCommit {

        /** False if the handler is to run now. */
        boolean defer(Subscription handler, Subscription.Target target, String event, @Nullable Object payload);
    }

    Invoker(BusCounters statistics, BusErrorHandler errorHandler, AfterCommit afterCommit) {
        this.afterCommit = afterCommit;
        this.statistics = statistics;
        this.errorHandler = errorHandler;
    }

    DispatchState state() {
        return states.get();
    }

    /** Captures this thread's context for an event that will run on another. */
    EventContext captureContext(DispatchState state, String event) {
        return new EventContext(this, state.depth + 1, new EventCause(event, state.cause), transaction(state));
    }

    /** This thread's transaction, or else the one in which the running event was triggered. */
    @Nullable
    EventTransaction transaction(DispatchState state) {
        EventTransaction own = carriesTransactions ? transactions.get() : null;
        return own != null ? own : state.transaction;
    }

    /** Runs a new event on this thread. */
    @Nullable
    Object runHere(EventRoute route, @Nullable Hook<?> hook, @Nullable Object data, OnFailure onFailure) {
        DispatchState state = states.get();
        long depth = state.depth;
        if (depth > 0 && isRunaway(state, route, false, onFailure == OnFailure.THROW)) {
            return data;
        }
        state.depth = depth + 1;
        try {
            // Links are for the outermost event only, so that nesting does not multiply their stack frames.
            Link first = depth == 0 && !statistics.watched ? route.links() : null;
            return first != null
                    ? first.run(this, route.event, hook, data, data, onFailure)
                    : runInOrder(route, hook, data, onFailure);
        } finally {
            state.depth = depth;
            if (depth == 0 && state.cause != null) {
                state.cause = null;
            }
        }
    }

    @Nullable
    Object runInOrder(EventRoute route, @Nullable Hook<?> hook, @Nullable Object data, OnFailure onFailure) {
        Object current = data;
        for (Subscription handler : route.handlers) {
            current = step(handler, route.event, hook, data, current, onFailure);
        }
        return current;
    }

    /** Calls one handler, and returns the data for the next. */
    @Nullable
    Object step(
            Subscription handler,
            String event,
            @Nullable Hook<?> hook,
            @Nullable Object original,
            @Nullable Object data,
            OnFailure onFailure) {
        try {
            return take(call(handler, event, data), handler, event, hook, original, data);
        } catch (Throwable failure) {
            failed(event, handler.owner, data, failure, onFailure);
            return data;
        }
    }

    /** Takes a handler's result, and returns the data for the next. */
    @Nullable
    Object take(
            @Nullable Object result,
            Subscription handler,
            String event,
            @Nullable Hook<?> hook,
            @Nullable Object original,
            @Nullable Object data) {
        if (result instanceof CompletionStage<?> started) {
            track(started, event, handler.owner, data);
            return data;
        }
        return result != null && replaces(result, handler, hook, original) ? result : data;
    }

    @Nullable
    Object call(Subscription handler, String event, @Nullable Object payload) throws Exception {
        Subscription.Target target = handler.claim(event, payload);
        if (target == null || (handler.afterCommit && afterCommit.defer(handler, target, event, payload))) {
            return null;
        }
        return callNow(handler, target, event, payload, null);
    }

    /** Calls a handler that is known to want the event. The future tells how it ended, and nothing is reported. */
    CompletableFuture<?> invoke(
            Subscription handler,
            Subscription.Target target,
            String event,
            @Nullable Object payload,
            @Nullable Map<String, String> trace) {
        try {
            return callNow(handler, target, event, payload, trace) instanceof CompletionStage<?> started
                    ? started.toCompletableFuture()
                    : CompletableFuture.completedFuture(null);
        } catch (Throwable failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    @Nullable
    Object callNow(
            Subscription handler,
            Subscription.Target target,
            String event,
            @Nullable Object payload,
            @Nullable Map<String, String> trace)
            throws Exception {
        if (!statistics.watched) {
            return target.call(event, payload);
        }
        HandlerTracer spans = tracer;
        return new WatchedCall(
                        statistics.timed ? handler.monitor : null,
                        spans == null ? null : spans.start(event, handler.owner, trace))
                .run(target, event, payload);
    }

    /** Whether the result is of the payload's type: the hook's, or for a bare name that of the data. */
    static boolean replaces(Object result, Subscription handler, @Nullable Hook<?> hook, @Nullable Object data) {
        if (handler.observer) {
            return false;
        }
        if (hook != null) {
            return !hook.isObserved() && hook.payloadType().isInstance(result);
        }
        if (data == null || data.getClass().isInstance(result)) {
            return true;
        }
        if (data instanceof Enum<?> constant) {
            return constant.getDeclaringClass().isInstance(result);
        }
        return COLLECTIONS.stream().anyMatch(type -> type.isInstance(data) && type.isInstance(result));
    }

    void track(CompletionStage<?> started, String event, String owner, @Nullable Object payload) {
        EventContext context = captureContext(state(), event);
        pending.begin();
        started.whenComplete((ignored, failure) -> {
            try {
                if (failure != null) {
                    context.run(() -> report(event, owner, payload, Failures.unwrap(failure)));
                }
            } finally {
                pending.end();
            }
        });
    }

    /**
     * Whether a handler's event must be dropped to end a recursion. Reported once for each name in a cascade.
     *
     * @param flooding the queue is far past its bound: a recursion that branches gets wide long before it gets deep
     */
    boolean isRunaway(DispatchState state, EventRoute route, boolean flooding, boolean orThrow) {
        return isRunaway(state, route.event, route.handlers[0].owner, flooding, orThrow);
    }

    boolean isRunaway(DispatchState state, String event, String owner, boolean flooding, boolean orThrow) {
        EventCause cause = state.cause;

        boolean runaway = state.depth >= DispatchState.MAX_DEPTH
                || (cause != null && (cause.isCutOff(event) || (flooding && cause.includes(event))));
        if (!runaway) {
            return false;
        }
        if (orThrow) {
            throw runaway(event, state);
        }
        if (cause == null) {
            cause = new EventCause(event, null);
            state.cause = cause;
        }
        if (cause.cutOff(event)) {
            report(event, owner, null, runaway(event, state));
        }
        return true;
    }

    private static IllegalStateException runaway(String event, DispatchState state) {
        return new IllegalStateException(
                "Runaway recursion: handlers keep triggering '%s', now %d events deep.".formatted(event, state.depth));
    }

    void failed(String event, String owner, @Nullable Object payload, Throwable failure, OnFailure onFailure) {
        if (failure instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        if (failure instanceof VirtualMachineError fatal && onFailure != OnFailure.REPORT_ALL) {
            throw fatal;
        }
        if (onFailure == OnFailure.THROW) {
            if (failure instanceof Error error) {
                throw error;
            }
            throw failure instanceof RuntimeException unchecked
                    ? unchecked
                    : new UndeclaredThrowableException(failure, "A handler of '" + event + "' threw " + failure);
        }
        report(event, owner, payload, failure);
    }

    void report(String event, String owner, @Nullable Object payload, Throwable failure) {
        statistics.failed(event, owner);
        log.error("A handler of '{}' owned by '{}' failed", event, owner, failure);
        try {
            var failed = new HandlerFailure(event, owner, payload, failure);
            failureObserver.accept(failed);
            errorHandler.onFailure(failed);
        } catch (Throwable second) {
            log.error("The error handler failed on '{}'", event, second);
        }
    }
}
