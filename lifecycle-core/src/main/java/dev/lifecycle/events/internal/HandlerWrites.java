package dev.lifecycle.events.internal;

import dev.lifecycle.database.WriteRejectedException;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.internal.ThreadContext;
import dev.lifecycle.queue.internal.WriteBarrier;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one call of a handler has left to be stored, such as a chat message. Its event must not be finished before that is, or a
 * crash would lose both. Thread-safe.
 */
final class HandlerWrites implements ThreadContext.UnitOfWork, WriteBarrier {

    /** The handler itself, and each write that is under way. */
    private final AtomicInteger open = new AtomicInteger(1);

    private final CompletableFuture<Void> stored = new CompletableFuture<>();
    private volatile @Nullable Throwable refusal;

    <T> T during(Supplier<T> step) {
        ThreadContext.UnitOfWork before = ThreadContext.unitOfWork();
        ThreadContext.setUnitOfWork(this);
        try {
            return step.get();
        } finally {
            ThreadContext.setUnitOfWork(before);
        }
    }

    @Override
    public void run(Runnable step) {
        during(() -> {
            step.run();
            return true;
        });
    }

    @Override
    public void finishAfter(CompletableFuture<?> write) {
        open.incrementAndGet();
        write.whenComplete((any, wrapped) -> {
            Throwable failure = wrapped == null ? null : Failures.unwrap(wrapped);
            // The handler has heard of other failures itself, or has rolled the write back.
            if (failure instanceof RejectedExecutionException || failure instanceof WriteRejectedException) {
                refusal = failure;
            }
            closeOne();
        });
    }

    /** Notes that the handler has ended. The future completes when its writes have too, and fails if one was refused. */
    CompletableFuture<Void> end() {
        closeOne();
        return stored;
    }

    private void closeOne() {
        if (open.decrementAndGet() == 0) {
            Throwable cause = refusal;
            if (cause == null) {
                stored.complete(null);
            } else {
                stored.completeExceptionally(cause);
            }
        }
    }
}
