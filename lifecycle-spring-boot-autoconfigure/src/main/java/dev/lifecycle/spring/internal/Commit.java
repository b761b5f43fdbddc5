package dev.lifecycle.spring.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bus.internal.EventTransaction;
import dev.lifecycle.queue.spi.CallerTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Spring's transaction on the current thread, as seen by one event or message: its connection, and whether it commits.
 * The outcome can be asked from any thread.
 */
public final class Commit implements TransactionSynchronization, CallerTransaction, EventTransaction {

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

    // Only the transaction's thread uses these.
    private @Nullable Connection lent;
    private boolean cameBeforeCompletion;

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

    @Override
    public @Nullable Connection connectionTo(DataSource dataSource) {
        if (!Transactions.JDBC_AVAILABLE
                || fate.isDone()
                || TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
            return null;
        }
        lent = BoundConnections.inTransactionOn(dataSource);
        return lent;
    }

    @Override
    public CompletableFuture<Boolean> fate() {
        return fate;
    }

    @Override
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

    @Override
    public void beforeCompletion() {
        cameBeforeCompletion = true;
    }

    @Override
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
        boolean succeeded = status == STATUS_COMMITTED && commitLateWrite();
        synchronized (this) {
            dropped |= !succeeded;
            committed = !dropped;
            kept = committed;
            due = committed ? List.copyOf(waiting) : List.of();
            waiting.clear();
        }
        due.forEach(Runnable::run);
        fate.complete(kept);
    }

    /**
     * In an {@code afterCommit} callback Spring still shows the transaction and its connection, but no commit follows. So
     * what was written from there is committed here.
     */
    private boolean commitLateWrite() {
        Connection connection = lent;
        try {
            if (connection != null && !cameBeforeCompletion && !connection.getAutoCommit()) {
                connection.commit();
            }
            return true;
        } catch (SQLException failure) {
            LoggerFactory.getLogger(Commit.class).error("Could not store what was written after a commit", failure);
            return false;
        }
    }
}
