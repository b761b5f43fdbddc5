package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.BusErrorHandler;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.internal.Failures;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls handlers, and deals with what they return and throw. */
final class Invoker {

    private static final Logger log = LoggerFactory.getLogger(LifecycleBus.class);
    private static final List<Class<?>> COLLECTIONS = List.of(Map.class, List.class, Set.class);

    final PendingWork pending = new PendingWork();
    volatile Supplier<@Nullable Object> attachments = () -> null;

    private final ThreadLocal<DispatchState> states = ThreadLocal.withInitial(DispatchState::new);
    private final BusCounters statistics;
    private final BusErrorHandler errorHandler;

    Invoker(BusCounters statistics, BusErrorHandler errorHandler) {
        this.statistics = statistics;
        this.errorHandler = errorHandler;
    }

    DispatchState state() {
        return states.get();
    }

    /** Captures this thread's context for an event that will run on another. */
    EventContext captureContext(DispatchState state, String event) {
        return new EventContext(this, state.depth + 1, new EventCause(event, state.cause), attachment(state));
    }

    @Nullable
    Object attachment(DispatchState state) {
        Object own = attachments.get();
        return own != null ? own : state.attachment;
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
            Link first = depth == 0 && !statistics.timed ? route.links() : null;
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
            failed(event, handler.owner, failure, onFailure);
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
            track(started, event, handler.owner);
            return data;
        }
        return result != null && replaces(result, handler, hook, original) ? result : data;
    }

    @Nullable
    Object call(Subscription handler, String event, @Nullable Object payload) throws Exception {
        return statistics.timed ? callTimed(handler, event, payload) : handler.call(event, payload);
    }

    private static @Nullable Object callTimed(Subscription handler, String event, @Nullable Object payload)
            throws Exception {
        BusMonitor.HandlerMonitor monitor = handler.wants(event, payload) ? handler.monitor : null;
        long began = System.nanoTime();
        try {
            return handler.call(event, payload);
        } finally {
            if (monitor != null) {
                monitor.ran(System.nanoTime() - began);
            }
        }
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

    private void track(CompletionStage<?> started, String event, String owner) {
        EventContext context = captureContext(state(), event);
        pending.begin();
        started.whenComplete((ignored, failure) -> {
            try {
                if (failure != null) {
                    context.run(() -> report(event, owner, Failures.unwrap(failure)));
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
        EventCause cause = state.cause;
        String event = route.event;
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
            report(event, route.handlers[0].owner, runaway(event, state));
        }
        return true;
    }

    private static IllegalStateException runaway(String event, DispatchState state) {
        return new IllegalStateException(
                "Runaway recursion: handlers keep triggering '%s', now %d events deep.".formatted(event, state.depth));
    }

    void failed(String event, String owner, Throwable failure, OnFailure onFailure) {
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
        report(event, owner, failure);
    }

    void report(String event, String owner, Throwable failure) {
        statistics.failures.increment();
        log.error("A handler of '{}' owned by '{}' failed", event, owner, failure);
        try {
            errorHandler.onFailure(event, owner, failure);
        } catch (Throwable second) {
            log.error("The error handler failed on '{}'", event, second);
        }
    }
}
