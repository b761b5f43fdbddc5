package dev.lifecycle.internal;

import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Asks a question until the answer is yes, and holds no thread in between. Thread-safe.
 *
 * @param timer asks again after each wait
 */
public record Retry(LifecycleClock clock, ScheduledExecutorService timer) {

    /**
     * Asks now, and again after each no.
     *
     * @param question must not block
     * @param waitAfter gives the wait after that many noes, counted from 1, as {@link Backoff#after} does
     * @return completes at the first yes, and fails if a question does. Completing or cancelling it ends the asking.
     */
    public CompletableFuture<Void> until(
            Supplier<CompletableFuture<Boolean>> question, IntFunction<Duration> waitAfter) {
        var result = new CompletableFuture<Void>();
        ask(question, waitAfter, 1, result);
        return result;
    }

    private void ask(
            Supplier<CompletableFuture<Boolean>> question,
            IntFunction<Duration> waitAfter,
            int attempt,
            CompletableFuture<Void> result) {
        if (result.isDone()) {
            return;
        }
        CompletableFuture.completedFuture(question).thenCompose(Supplier::get).whenComplete((yes, failure) -> {
            if (failure != null) {
                result.completeExceptionally(Failures.unwrap(failure));
            } else if (yes) {
                result.complete(null);
            } else {
                clock.schedule(timer, waitAfter.apply(attempt), () -> ask(question, waitAfter, attempt + 1, result));
            }
        });
    }
}
