package dev.lifecycle.bus.internal;

import dev.lifecycle.internal.Failures;
import dev.lifecycle.internal.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One call of a handler with a timer or a span. Both last until the handler's work ends, which may be after it returns. */
final class WatchedCall {

    private final BusMonitor.@Nullable HandlerMonitor timer;
    private final HandlerTracer.@Nullable HandlerSpan span;
    private final long began = System.nanoTime();

    WatchedCall(BusMonitor.@Nullable HandlerMonitor timer, HandlerTracer.@Nullable HandlerSpan span) {
        this.timer = timer;
        this.span = span;
    }

    @Nullable
    Object run(Subscription.Target target, String event, @Nullable Object payload) throws Exception {
        Object result;
        try {
            result = callInSpan(target, event, payload);
        } catch (Exception | Error failure) {
            end(failure);
            throw failure;
        }
        if (!(result instanceof CompletionStage<?> started)) {
            end(null);
            return result;
        }
        // The caller goes on only after the end is recorded, and can still cancel the handler's own future.
        CompletableFuture<Object> recorded =
                Futures.cancelling(new CompletableFuture<>(), started.toCompletableFuture());
        started.whenComplete((value, failure) -> {
            try {
                end(failure == null ? null : Failures.unwrap(failure));
            } finally {
                Futures.complete(recorded, value, failure);
            }
        });
        return recorded;
    }

    private @Nullable Object callInSpan(Subscription.Target target, String event, @Nullable Object payload)
            throws Exception {
        try {
            return target.call(event, payload);
        } finally {
            if (span != null) {
                span.leave();
            }
        }
    }

    private void end(@Nullable Throwable failure) {
        if (timer != null) {
            timer.ran(System.nanoTime() - began);
        }
        if (span != null) {
            span.end(failure);
        }
    }
}
