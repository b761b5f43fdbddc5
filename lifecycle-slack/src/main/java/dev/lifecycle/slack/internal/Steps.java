package dev.lifecycle.slack.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.lifecycle.internal.Futures;
import dev.lifecycle.slack.SlackException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Chains calls so that cancelling the result cancels the call that runs. */
final class Steps {

    private Steps() {}

    static <T, U> CompletableFuture<U> then(CompletableFuture<T> first, Function<T, CompletableFuture<U>> next) {
        return Futures.then(first, (value, failure) -> failure == null ? next.apply(value) : failedFuture(failure));
    }

    static <T, U> CompletableFuture<U> map(CompletableFuture<T> first, Function<T, U> mapping) {
        return then(first, value -> completedFuture(mapping.apply(value)));
    }

    /** Goes on with the other step if Slack refuses the first with one of those errors. */
    static <T> CompletableFuture<T> orElse(
            CompletableFuture<T> first, Set<String> errors, Supplier<CompletableFuture<T>> other) {
        return Futures.then(
                first,
                (value, failure) -> failure instanceof SlackException refusal && errors.contains(refusal.error())
                        ? other.get()
                        : first);
    }
}
