package dev.lifecycle.bot.internal;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.bot.delivery.InboxStatus;
import dev.lifecycle.queue.FailedEntry;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * What takes one account's updates and sees them handled: its {@link Inbox}, or several of them in a cluster.
 * Thread-safe; no call blocks.
 */
public interface UpdatePipeline {

    /** Makes the pipeline of each account that receives updates. */
    @FunctionalInterface
    interface Factory {
        UpdatePipeline create(InboxParts parts);
    }

    /**
     * Begins to take the account's lock.
     *
     * @return completes when this process holds it, stands by, or has found the storage unreachable; fails with a
     *     {@link SetupException} if the storage can never be used
     */
    CompletableFuture<Void> start();

    /** Lets updates in and starts them, as soon as the lock is held. */
    void flow();

    /** As {@link Intake#accept}. */
    CompletableFuture<Void> accept(List<? extends IncomingUpdate> updates);

    /** As {@link Intake#whenOpen}. */
    CompletableFuture<Void> whenOpen();

    /** As {@link Intake#whenLockLost}. */
    CompletableFuture<Void> whenLockLost();

    /** Whether this process holds the account's lock, which one process at a time does. */
    boolean holdsLock();

    /** The newest failed updates. */
    CompletableFuture<List<FailedEntry>> failed(int limit);

    /** Queues a failed update again, and tells whether there was one. */
    CompletableFuture<Boolean> replay(String id);

    /** What this process held at its last commit. */
    InboxStatus status();

    /** Refuses further updates. The future completes when no stored one is left that this process should start. */
    CompletableFuture<Void> drain();

    /** Starts no further update. The future completes when those that run are finished. */
    CompletableFuture<Void> halt();

    /** Interrupts and names what still runs. It stays in the inbox. */
    void abandon();

    /** Commits the last finishes and gives up the lock. Cancelling the future interrupts that. */
    CompletableFuture<Void> close();
}
