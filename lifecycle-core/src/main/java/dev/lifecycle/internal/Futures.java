package dev.lifecycle.internal;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Links futures. */
public final class Futures {

    private Futures() {}

    /** Makes a cancellation of the first future reach the work behind it, and returns the first. */
    public static <T> CompletableFuture<T> cancelling(CompletableFuture<T> result, Future<?> work) {
        result.whenComplete((value, failure) -> {
            if (result.isCancelled()) {
                work.cancel(true);
            }
        });
        return result;
    }

    /**
     * Goes on with a second step when the first has ended, well or not. Cancelling the result cancels the one that runs.
     *
     * @param next is given the value or the unwrapped failure
     */
    public static <T, U> CompletableFuture<U> then(
            CompletableFuture<T> first, BiFunction<T, @Nullable Throwable, CompletableFuture<U>> next) {
        var result = new Following<U>(first);
        first.whenComplete((value, failure) -> {
            if (result.isDone()) {
                return;
            }
            try {
                result.follow(next.apply(value, failure == null ? null : Failures.unwrap(failure)));
            } catch (RuntimeException | Error thrown) {
                result.completeExceptionally(Failures.unwrap(thrown));
            }
        });
        return result;
    }

    /** Passes its cancellation on to the step that runs. */
    private static final class Following<T> extends CompletableFuture<T> {

        private volatile Future<?> step;

        Following(Future<?> first) {
            this.step = first;
        }

        void follow(CompletableFuture<T> last) {
            step = last;
            if (isCancelled()) {
                last.cancel(true);
            }
            relay(last, this);
        }

        @Override
        public boolean cancel(boolean mayInterrupt) {
            boolean cancelled = super.cancel(mayInterrupt);
            if (cancelled) {
                step.cancel(true);
            }
            return cancelled;
        }
    }

    /** Has the second future end as the first does. */
    public static <T> void relay(CompletableFuture<T> from, CompletableFuture<T> to) {
        from.whenComplete((value, failure) -> complete(to, value, failure));
    }

    /** Completes the future as another has completed. */
    public static <T> void complete(CompletableFuture<T> future, T value, @Nullable Throwable failure) {
        if (failure == null) {
            future.complete(value);
        } else {
            future.completeExceptionally(Failures.unwrap(failure));
        }
    }
}
