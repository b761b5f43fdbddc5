package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.internal.BusContainer;
import dev.lifecycle.bus.internal.BusEngine;
import dev.lifecycle.bus.internal.EventTransaction;
import dev.lifecycle.spring.internal.Commit;
import java.sql.Connection;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEvent;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionContextManager;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/** A reactive transaction as one event sees it. It has no JDBC connection, so a durable event is stored after the commit. */
final class ReactiveCommit implements TransactionSynchronization, EventTransaction {

    /** Keeps the actions and the outcome. It is registered with no thread's transaction. */
    private final Commit outcome = new Commit();

    /** Runs the code so that its events belong to the transaction. False, and nothing is run, if there is none. */
    static boolean triggerIn(TransactionContext context, BusEngine engine, Runnable triggering) {
        var transaction = new TransactionSynchronizationManager(context);
        if (!transaction.isActualTransactionActive() || !transaction.isSynchronizationActive()) {
            return false;
        }
        var commit = new ReactiveCommit();
        transaction.registerSynchronization(commit);
        BusContainer.triggerIn(engine, commit, triggering);
        return true;
    }

    /** As {@link #triggerIn}, if the event came from Spring's {@code TransactionalEventPublisher}, which makes the transaction its source. */
    static boolean triggerInSourceOf(ApplicationEvent event, BusEngine engine, Runnable triggering) {
        return event.getSource() instanceof TransactionContext context && triggerIn(context, engine, triggering);
    }

    /** As {@link #triggerIn}, for the subscriber's transaction. */
    static Mono<Boolean> triggerInCurrent(BusEngine engine, Runnable triggering) {
        return TransactionContextManager.currentContext()
                .onErrorComplete(NoTransactionException.class)
                .map(context -> triggerIn(context, engine, triggering))
                .defaultIfEmpty(false);
    }

    @Override
    public boolean isReactive() {
        return true;
    }

    @Override
    public @Nullable Connection connectionTo(DataSource dataSource) {
        return null;
    }

    @Override
    public CompletableFuture<Boolean> fate() {
        return outcome.fate();
    }

    @Override
    public void then(Runnable action) {
        outcome.then(action);
    }

    @Override
    public void checkBeforeCommit(Runnable check) {
        outcome.checkBeforeCommit(check);
    }

    @Override
    public Mono<Void> beforeCommit(boolean readOnly) {
        return Mono.fromRunnable(() -> outcome.beforeCommit(readOnly));
    }

    /** Spring numbers the outcomes of both kinds of transaction alike. */
    @Override
    public Mono<Void> afterCompletion(int status) {
        return Mono.fromRunnable(() -> outcome.afterCompletion(status));
    }
}
