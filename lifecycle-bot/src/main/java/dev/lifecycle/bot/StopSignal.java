package dev.lifecycle.bot;

import dev.lifecycle.internal.Deadline;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/** Tells a runner that its bot is stopping. */
public final class StopSignal {

    private final CompletableFuture<Void> requested;
    private final CompletableFuture<Void> announced;

    StopSignal(CompletableFuture<Void> requested, Executor callbacks) {
        this.announced = requested.thenRunAsync(() -> {}, callbacks);
        this.requested = requested;
    }

    /** Whether the stop has begun. */
    public boolean isRequested() {
        return requested.isDone();
    }

    /** Waits for the stop, at most that long, and tells whether it has begun. */
    public boolean await(Duration longest) {
        return Deadline.in(longest).await(requested);
    }

    /** Completes when the stop begins, on a thread that may block. */
    public CompletionStage<Void> whenRequested() {
        return announced.minimalCompletionStage();
    }
}
