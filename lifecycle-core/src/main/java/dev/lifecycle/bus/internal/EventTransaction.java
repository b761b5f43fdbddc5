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

    /** Whether it runs on threads that must not wait. Its events are then refused at the queue's limit instead. */
    default boolean isReactive() {
        return false;
    }
}
