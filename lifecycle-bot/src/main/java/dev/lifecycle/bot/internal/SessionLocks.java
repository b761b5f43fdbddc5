package dev.lifecycle.bot.internal;

import dev.lifecycle.database.StorageException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Makes the steps of a session take turns when its chats are in different inboxes, perhaps of different processes. */
record SessionLocks(Mailbox mailbox, Workers workers) {

    private static final long RETRY_MILLIS = 25;

    CompletableFuture<Void> lock(Delivery delivery, String key) {
        var held = new CompletableFuture<Void>();
        attempt(delivery.row.position(), key, held);
        return held;
    }

    private void attempt(long position, String key, CompletableFuture<Void> held) {
        mailbox.request(store -> store.tryLockSession(position, key)).whenComplete((taken, refusal) -> {
            if (refusal != null) {
                held.completeExceptionally(new StorageException("Could not lock a session", refusal));
            } else if (taken) {
                held.complete(null);
            } else {
                workers.timer().schedule(() -> attempt(position, key, held), RETRY_MILLIS, TimeUnit.MILLISECONDS);
            }
        });
    }
}
