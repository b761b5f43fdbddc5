package dev.lifecycle.bot.internal;

import dev.lifecycle.internal.KeyedExecutor;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds an update that kills the process, at no cost while nothing crashes. All inboxes of a bot share one, as they
 * die together. Thread-safe.
 *
 * <p>After a crash, the start of every stored update is recorded before it runs. Those that were running at the next
 * crash are the suspects. They take turns, so that a further crash counts against one of them only. A suspect's last
 * turn is spent alone, since the killer may be a newer update that is not yet under suspicion.
 */
final class Suspects {

    private static final int ATTEMPTS_BEFORE_TAKING_TURNS = 2;
    private static final int ATTEMPTS_BEFORE_GIVING_UP = 4;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    private final KeyedExecutor<Boolean> turns = new KeyedExecutor<>(Runnable::run, Integer.MAX_VALUE);
    private final Set<Lanes> watched = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService timer;
    private volatile CompletableFuture<Void> solitude = CompletableFuture.completedFuture(null);
    private volatile @Nullable Delivery lastToTakeTurn;

    Suspects(ScheduledExecutorService timer) {
        this.timer = timer;
    }

    /** Has a suspect's last turn wait for these lanes too, until their inbox has ended. */
    void watch(Lanes lanes, CompletableFuture<Void> ended) {
        watched.add(lanes);
        ended.whenComplete((nothing, failure) -> watched.remove(lanes));
    }

    static boolean isSuspect(Delivery delivery) {
        return delivery.row.attempts() >= ATTEMPTS_BEFORE_TAKING_TURNS;
    }

    static boolean isGivenUp(Delivery delivery) {
        return delivery.row.attempts() >= ATTEMPTS_BEFORE_GIVING_UP;
    }

    /** Starts the suspect when its turn comes. */
    void queue(Delivery suspect, Runnable start) {
        turns.submit(true, () -> takeTurn(suspect, start));
    }

    /** Tells whether the delivery has to wait for a suspect that runs alone. If so, it is retried afterwards. */
    boolean holdsBack(Delivery delivery, Runnable retry) {
        CompletableFuture<Void> current = solitude;
        if (current.isDone() || delivery.urgent || isSuspect(delivery)) {
            return false;
        }
        current.thenRun(retry);
        return true;
    }

    private CompletableFuture<Void> takeTurn(Delivery suspect, Runnable start) {
        Delivery previous = lastToTakeTurn;
        lastToTakeTurn = suspect;
        if (previous != null && !previous.over.isDone()) {
            // It has outstayed its turn, so a crash from here on proves nothing about it.
            previous.takeBackStart();
        }
        if (suspect.row.attempts() != ATTEMPTS_BEFORE_GIVING_UP - 1) {
            return run(suspect, start);
        }
        var alone = new CompletableFuture<Void>();
        solitude = alone;
        return limited(CompletableFuture.allOf(
                        watched.stream().map(Lanes::endOfRunning).toArray(CompletableFuture[]::new)))
                .thenCompose(nothing -> run(suspect, start))
                .whenComplete((nothing, failure) -> alone.complete(null));
    }

    private CompletableFuture<Void> run(Delivery suspect, Runnable start) {
        start.run();
        return limited(suspect.over);
    }

    private CompletableFuture<Void> limited(CompletableFuture<Void> end) {
        CompletableFuture<Void> wait = end.copy();
        Future<?> limit = timer.schedule(() -> wait.complete(null), LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS);
        return wait.whenComplete((nothing, failure) -> limit.cancel(false));
    }
}
