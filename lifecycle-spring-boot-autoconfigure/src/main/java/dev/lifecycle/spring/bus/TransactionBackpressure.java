package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusEngine;
import dev.lifecycle.bus.internal.CallerTransactions;
import dev.lifecycle.internal.Deadline;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Slows the threads whose transactions overfill the bus's queue. They cannot wait in the transaction, nor in its
 * completion callbacks, where they still hold a connection that the handlers may need. So such a thread waits before it
 * begins its next transaction.
 */
final class TransactionBackpressure implements CallerTransactions, TransactionExecutionListener {

    /** The wait has a limit because a thread can hold a connection outside a transaction too, as with open-in-view. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    /** Static, because a bus and a transaction manager may belong to different contexts. */
    private static final ThreadLocal<CompletableFuture<Void>> AWAITED_ROOM = new ThreadLocal<>();

    /** Has the bean, if it is a manager of blocking transactions, apply the wait. */
    static void listenTo(Object bean) {
        if (bean instanceof PlatformTransactionManager && bean instanceof ConfigurableTransactionManager manager) {
            manager.addListener(new TransactionBackpressure());
        }
    }

    static void applyTo(LifecycleBus bus) {
        BusEngine.of(bus).useTransactions(new TransactionBackpressure());
    }

    @Override
    public boolean isActive() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                || TransactionSynchronizationManager.isSynchronizationActive();
    }

    @Override
    public void waitLater(CompletableFuture<Void> room) {
        AWAITED_ROOM.set(room);
    }

    @Override
    public void beforeBegin(TransactionExecution transaction) {
        CompletableFuture<Void> room = AWAITED_ROOM.get();
        if (room != null && !isActive()) {
            AWAITED_ROOM.remove();
            Deadline.in(LONGEST_WAIT).await(room);
        }
    }
}
