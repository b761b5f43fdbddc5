package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.internal.BusEngine;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.spring.internal.AsyncResults;
import dev.lifecycle.spring.internal.Transactions;
import java.util.stream.Collectors;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import reactor.core.scheduler.Schedulers;

/** Tells the bus which plain calls may be in a reactive transaction: those on Reactor's non-blocking threads. */
final class NonBlockingCalls {

    private static final ThreadLocal<Boolean> ALLOWED = new ThreadLocal<>();

    private NonBlockingCalls() {}

    /** Has the bus refuse such calls, if the application has reactive transactions. */
    static void guard(BusEngine engine, ListableBeanFactory beans) {
        if (Transactions.AVAILABLE && AsyncResults.REACTOR && Reactive.hasTransactions(beans)) {
            engine.guardAgainst(
                    Reactive::mayHideTransaction,
                    Hooks.all().stream().map(Hook::name).collect(Collectors.toUnmodifiableSet()));
        }
    }

    /** Makes a call that the application does not make itself, and so could not move into its chain. */
    static void allow(Runnable call) {
        boolean outermost = ALLOWED.get() == null;
        ALLOWED.set(true);
        try {
            call.run();
        } finally {
            if (outermost) {
                ALLOWED.remove();
            }
        }
    }

    /** Apart, because Reactor and Spring's transactions are optional. */
    private static final class Reactive {

        static boolean hasTransactions(ListableBeanFactory beans) {
            return beans.getBeanNamesForType(ReactiveTransactionManager.class, true, false).length > 0;
        }

        static boolean mayHideTransaction() {
            return Schedulers.isInNonBlockingThread()
                    && ALLOWED.get() == null
                    && !TransactionSynchronizationManager.isActualTransactionActive();
        }
    }
}
