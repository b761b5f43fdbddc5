package dev.lifecycle.bus.internal;

import java.sql.Connection;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The transaction in which an event was triggered. */
public interface EventTransaction {

    /** The connection on which this thread can write to that data source in the transaction, or null. */
    @Nullable
    Connection connectionTo(DataSource dataSource);

    /** Tells at the transaction's end whether it has committed the event. It completes on the committing thread. */
    CompletableFuture<Boolean> fate();

    /** Runs the action after the commit, in the order of these calls, and never after a rollback. */
    void then(Runnable action);

    /** Runs the check before the commit, unless that has begun. What it throws rolls the transaction back. */
    void checkBeforeCommit(Runnable check);

    /** Offers the transaction the wait for room in the queue. True if it takes it, because its thread must not block. */
    default boolean waitsForRoom(CompletableFuture<Void> room) {
        return false;
    }
}
