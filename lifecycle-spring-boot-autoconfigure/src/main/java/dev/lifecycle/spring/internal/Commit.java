package dev.lifecycle.spring.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The fate of the transaction in which one event was triggered or one message sent. It can be asked from any thread. */
public final class Commit implements TransactionSynchronization {

    private final List<Runnable> waiting = new ArrayList<>(1);
    private final List<Object> laterSavepoints = new ArrayList<>(0);
    private final CompletableFuture<Boolean> fate = new CompletableFuture<>();
    private boolean committed;
    private boolean dropped;

    /** Null outside a transaction. */
    public static @Nullable Commit ofCurrentTransaction() {
        if (!TransactionSynchronizationManager.isActualTransactionActive()) {
            return null;
        }
        var commit = new Commit();
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(commit);
        } else {
            // In a completion callback: nothing is left to wait for, but a write on this thread would still be lost.
            commit.afterCompletion(STATUS_COMMITTED);
        }
        return commit;
    }

    /** Tells at the transaction's end whether it has committed what was done here. */
    public CompletableFuture<Boolean> fate() {
        return fate;
    }

    /** Runs the action after the commit, and never after a rollback. */
    public void then(Runnable action) {
        synchronized (this) {
            if (dropped) {
                return;
            }
            if (!committed) {
                waiting.add(action);
                return;
            }
        }
        action.run();
    }

    @Override
    public synchronized void savepoint(Object savepoint) {
        laterSavepoints.add(savepoint);
    }

    @Override
    public synchronized void savepointRollback(Object savepoint) {
        dropped |= !laterSavepoints.contains(savepoint);
    }

    @Override
    public void afterCompletion(int status) {
        List<Runnable> due;
        synchronized (this) {
            dropped |= status != STATUS_COMMITTED;
            committed = !dropped;
            due = committed ? List.copyOf(waiting) : List.of();
            waiting.clear();
        }
        due.forEach(Runnable::run);
        fate.complete(committed);
    }
}
