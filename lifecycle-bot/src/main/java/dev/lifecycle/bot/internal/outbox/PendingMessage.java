package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.internal.CallbackPool;
import dev.lifecycle.internal.ThreadContext;
import dev.lifecycle.queue.spi.CallerTransaction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A message in this process, from the call that queued it until it is sent, stored or has failed. */
public final class PendingMessage {

    /** What a reply is to its update. */
    public enum Role {
        /** Somebody holds a future of it. */
        AWAITED,
        /** The handler's result. */
        RESULT,
        /** The bot's own words, such as a refusal or a usage. */
        NOTICE
    }

    /** Stands for the commit outside a transaction. */
    private static final CompletableFuture<Boolean> COMMITTED = CompletableFuture.completedFuture(true);

    final String id = Outbox.newId();
    final Envelope envelope;

    final Executor hookExecutor;
    final CompletableFuture<Boolean> commit;

    /** What the adapter gave. If the message is stored and not {@linkplain Envelope#awaited awaited}, null. */
    final CompletableFuture<Object> result = new CompletableFuture<>();

    /** It changes only in its progress. */
    volatile Body body;

    volatile boolean aborted;

    /** Why the storage did not take it, if it did not. */
    volatile @Nullable Throwable refusal;

    private final CompletableFuture<Void> safe = new CompletableFuture<>();
    private final CallbackPool callbacks;

    PendingMessage(Envelope envelope, Body body, CallbackPool callbacks, @Nullable CallerTransaction transaction) {
        this.envelope = envelope;
        this.body = body;
        this.callbacks = callbacks;
        this.hookExecutor = callbacks.forCaller();
        this.commit = transaction == null ? COMMITTED : transaction.fate();
    }

    /** Completes when a crash can no longer lose the message, or it has failed. Not for users' code. */
    public CompletableFuture<Void> safe() {
        return safe;
    }

    /** As {@link #safe}, but it fails if the message was neither sent nor kept anywhere. */
    CompletableFuture<Void> kept() {
        return safe.thenCompose(nothing -> {
            Throwable cause = refusal;
            return cause == null ? safe : CompletableFuture.failedFuture(cause);
        });
    }

    /** Completes when it has been sent or has failed. Not for users' code. */
    public CompletableFuture<?> result() {
        return result;
    }

    /** The result as an application gets it, on a thread that it may block. */
    public <T> CompletableFuture<T> forUser(Function<Object, T> reading) {
        var future = new SendFuture<T>(commit);
        result.thenApply(value -> (Supplier<T>) () -> reading.apply(value))
                .whenCompleteAsync(
                        (value, failure) -> complete(future, value, failure),
                        ThreadContext.carryThrough(callbacks.forCaller()));
        return future;
    }

    /** As {@link #forUser}, without the result. */
    @SuppressWarnings("NullAway") // Null is the only value of Void.
    CompletableFuture<Void> endForUser() {
        return forUser(any -> null);
    }

    private static <T> void complete(CompletableFuture<T> future, Supplier<T> value, @Nullable Throwable failure) {
        if (failure != null) {
            future.completeExceptionally(failure);
            return;
        }
        try {
            future.complete(value.get());
        } catch (RuntimeException unreadable) {
            future.completeExceptionally(unreadable);
        }
    }

    void succeed(@Nullable Object value) {
        result.complete(value);
        safe.complete(null);
    }

    void fail(Throwable cause) {
        result.completeExceptionally(cause);
        safe.complete(null);
    }

    String chatId() {
        return envelope.chat().id();
    }
}
