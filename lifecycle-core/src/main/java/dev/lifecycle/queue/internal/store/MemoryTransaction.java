package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.WriteRejectedException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Changes to data on the heap, which are made only once none of them has been rejected. */
public final class MemoryTransaction {

    private final List<Runnable> changes = new ArrayList<>();

    /** Adds changes to a transaction. */
    interface Work {
        void addTo(MemoryTransaction transaction) throws SQLException;
    }

    private MemoryTransaction() {}

    /** Makes the work's changes, or none if it throws. */
    static void run(Work work) {
        var transaction = new MemoryTransaction();
        try {
            work.addTo(transaction);
        } catch (SQLException failure) {
            throw new WriteRejectedException("An effect was refused: " + failure.getMessage(), failure);
        }
        transaction.changes.forEach(Runnable::run);
    }

    /** Adds a change that cannot fail. */
    public void onCommit(Runnable change) {
        changes.add(change);
    }
}
