package dev.lifecycle.spring.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The outcome of the transaction in which one event was triggered or one message sent. It can be asked from any thread. */
public final class Commit implements TransactionSynchronization {

    @GuardedBy("this")
    private final List<Runnable> waiting = new ArrayList<>(1);

    @GuardedBy("this")
    private final List<Object> laterSavepoints = new ArrayList<>(0);

    private final CompletableFuture<Boolean> fate = new CompletableFuture<>();

    @GuardedBy("this")
    private boolean committed;

    @GuardedBy("this")
    private boolean dropped;

    private volatile @Nullable Runnable check;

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

    /** Runs the check before the commit, unless that has begun. What it throws rolls the transaction back. */
    public void checkBeforeCommit(Runnable check) {
        this.check = check;
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        Runnable wanted = check;
        if (wanted != null) {
            wanted.run();
        }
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
        boolean kept;
        synchronized (this) {
            dropped |= status != STATUS_COMMITTED;
            committed = !dropped;
            kept = committed;
            due = committed ? List.copyOf(waiting) : List.of();
            waiting.clear();
        }
        due.forEach(Runnable::run);
        fate.complete(kept);
    }
}
