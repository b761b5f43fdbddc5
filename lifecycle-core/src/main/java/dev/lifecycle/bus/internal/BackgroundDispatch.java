package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.Hook;
import dev.lifecycle.internal.Baggage;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Puts fired and {@code afterCommit} events in the queue, and decides whether their callers wait for room. Thread-safe. */
final class BackgroundDispatch {

    volatile CallerTransactions transactions = CallerTransactions.NONE;

    private final Invoker invoker;
    private final EventQueue queue;
    private final BusThreads workers;

    BackgroundDispatch(Invoker invoker, EventQueue queue, BusThreads workers) {
        this.invoker = invoker;
        this.queue = queue;
        this.workers = workers;
    }

    void fire(EventRoute route, @Nullable Hook<?> hook, @Nullable Object data) {
        if (!route.isEmpty()) {
            limitTransaction(route.event);
            awaitRoom(enqueue(route, hook, data));
        }
    }

    /** Queues the event without waiting, and returns what the caller should wait for, if anything. */
    @Nullable
    CompletableFuture<Void> enqueue(EventRoute route, @Nullable Hook<?> hook, @Nullable Object data) {
        CompletableFuture<Void> room = route.unkeyed.isEmpty() ? null : queue.add(route.unkeyed, hook, data);
        Subscription[] keyed = route.keyed;
        if (keyed != null) {
            for (Subscription handler : keyed) {
                // Callers are let go oldest first, so the last of the waits is the one that counts.
                CompletableFuture<Void> later = enqueueByKey(handler, route.event, data);
                room = later != null ? later : room;
            }
        }
        return room;
    }

    private @Nullable CompletableFuture<Void> enqueueByKey(Subscription handler, String event, @Nullable Object data) {
        try {
            Subscription.Target target = handler.claim(event, data);
            if (target == null || (handler.afterCommit && holdForCommit(handler, target, event, data))) {
                return null;
            }
            return queue.addCall(handler, () -> handler.target, event, handler.keyOf(event, data), data);
        } catch (RuntimeException failure) {
            invoker.report(event, handler.owner, data, failure);
            return null;
        }
    }

    /**
     * Takes over the call of an {@code afterCommit} handler, unless it is to run now. Outside a transaction one that goes
     * by key is queued all the same, or it would overtake the committed events of its key.
     */
    boolean defer(Subscription handler, Subscription.Target target, String event, @Nullable Object payload) {
        if (holdForCommit(handler, target, event, payload)) {
            return true;
        }
        if (handler.limit == null) {
            return false;
        }
        awaitRoom(queue.addCall(handler, () -> handler.target, event, handler.keyOf(event, payload), payload));
        return true;
    }

    /**
     * The call is made in the background. On the committing thread its writes would join the finished transaction, or
     * need a second connection while the first is still held.
     */
    private boolean holdForCommit(
            Subscription handler, Subscription.Target target, String event, @Nullable Object payload) {
        EventTransaction transaction = invoker.transaction(invoker.state());
        if (transaction == null) {
            return false;
        }
        String key = handler.keyOf(event, payload);
        transaction.checkBeforeCommit(
                transaction.isReactive() ? () -> queue.requireBelowLimit(event) : () -> limitTransaction(event));
        // A reactive transaction ends on another thread.
        transaction.then(Baggage.wrap(() -> {
            if (queue.isClosed()) {
                var late = new IllegalStateException(
                        "The handler did not run: its transaction committed after the bus had closed.");
                invoker.report(event, handler.owner, payload, late);
            } else {
                CompletableFuture<Void> room = queue.addCall(handler, () -> target, event, key, payload);
                if (!transaction.isReactive()) {
                    awaitRoom(room);
                }
            }
        }));
        return true;
    }

    /** Bounds the queue's memory where callers do not wait for room. A handler is never refused: its event was accepted. */
    private void limitTransaction(String event) {
        DispatchState state = invoker.state();
        if (state.depth > 0) {
            return;
        }
        if (state.isInReactiveTransaction()) {
            queue.requireBelowLimit(event);
        } else if (transactions.isActive() && queue.isAtLimit(event)) {
            queue.awaitBelowLimit(event);
        }
    }

    private void awaitRoom(@Nullable CompletableFuture<Void> room) {
        // One of our own threads, running a future's continuation, may be the one that has to make the room.
        if (room == null || workers.includeCurrentThread() || invoker.state().isInReactiveTransaction()) {
            return;
        }
        if (transactions.isActive()) {
            transactions.waitLater(room);
            return;
        }
        try {
            room.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
