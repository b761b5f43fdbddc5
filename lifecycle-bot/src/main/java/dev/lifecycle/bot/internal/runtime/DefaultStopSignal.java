package dev.lifecycle.bot.internal.runtime;

import dev.lifecycle.bot.StopSignal;
import dev.lifecycle.internal.Deadline;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/** A read-only view of the future that a bot's stop completes. */
final class DefaultStopSignal implements StopSignal {

    private final CompletableFuture<Void> requested;
    private final CompletableFuture<Void> announced;

    DefaultStopSignal(CompletableFuture<Void> requested, Executor callbacks) {
        this.announced = requested.thenRunAsync(() -> {}, callbacks);
        this.requested = requested;
    }

    @Override
    public boolean isRequested() {
        return requested.isDone();
    }

    @Override
    public boolean await(Duration longest) {
        return Deadline.in(longest).await(requested);
    }

    @Override
    public CompletionStage<Void> whenRequested() {
        return announced.minimalCompletionStage();
    }

    /** Completes with the other future, or on the stopping thread when the stop begins. */
    CompletableFuture<?> or(CompletableFuture<?> other) {
        return CompletableFuture.anyOf(requested, other);
    }
}
