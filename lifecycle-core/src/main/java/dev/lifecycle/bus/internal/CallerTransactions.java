package dev.lifecycle.bus.internal;

import java.util.concurrent.CompletableFuture;

/**
 * Tells the bus which callers are in a transaction. Such a caller must not wait for room in the queue, because it holds
 * a connection or locks that the handlers may need in order to make that room.
 */
public interface CallerTransactions {

    /** For an application with no transactions. */
    CallerTransactions NONE = new CallerTransactions() {
        @Override
        public boolean isActive() {
            return false;
        }

        @Override
        public void waitLater(CompletableFuture<Void> room) {
            throw new IllegalStateException("There is no transaction to wait after");
        }
    };

    /** Whether this thread is in a transaction. */
    boolean isActive();

    /** Has this thread, which is in a transaction, wait for the room once it is outside. */
    void waitLater(CompletableFuture<Void> room);
}
