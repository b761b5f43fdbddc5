package dev.lifecycle.bot.internal;

import dev.lifecycle.database.StorageException;
import dev.lifecycle.internal.KeyedExecutor;
import dev.lifecycle.internal.Retry;
import dev.lifecycle.queue.internal.DurableQueue;
import dev.lifecycle.queue.internal.JobState;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Makes the steps of a session that spans chats take turns. Where those chats may be in other inboxes, as in a cluster,
 * the update whose turn it is also takes the session's lock in the storage. Thread-safe.
 */
final class SessionLocks {

    private static final Duration RETRY = Duration.ofMillis(25);

    /** An update's turn on a session, until {@code released} is completed. */
    record Held(String key, CompletableFuture<Void> granted, CompletableFuture<Void> released) {}

    private final KeyedExecutor<String> turns = new KeyedExecutor<>(Runnable::run, Integer.MAX_VALUE);
    private final DurableQueue<?> queue;
    private final Retry retry;
    private final boolean shared;

    SessionLocks(DurableQueue<?> queue, Retry retry, boolean shared) {
        this.queue = queue;
        this.retry = retry;
        this.shared = shared;
    }

    CompletableFuture<Void> lock(Delivery delivery, String key) {
        CompletableFuture<Void> turn = takeTurn(delivery, key);
        return shared ? turn.thenCompose(mine -> retry.until(() -> tryLock(delivery, key), noes -> RETRY)) : turn;
    }

    /** An update that runs again after an outage still has its turn. */
    private CompletableFuture<Void> takeTurn(Delivery delivery, String key) {
        Held before = delivery.heldSession;
        if (before != null) {
            if (before.key().equals(key)) {
                return before.granted();
            }
            before.released().complete(null);
        }
        var held = new Held(key, new CompletableFuture<>(), new CompletableFuture<>());
        delivery.heldSession = held;
        delivery.whenOver(() -> held.released().complete(null));
        turns.submit(key, () -> {
            held.granted().complete(null);
            return held.released();
        });
        return held.granted();
    }

    private CompletableFuture<Boolean> tryLock(Delivery delivery, String key) {
        // The commit of the finish frees the lock, so it must not be taken for an update that has been cancelled.
        return queue.request(store -> delivery.state() == JobState.FINISHED
                        || store.tryLockSession(delivery.row().position(), key))
                .exceptionally(refusal -> {
                    throw new StorageException("Could not lock a session", refusal);
                });
    }
}
