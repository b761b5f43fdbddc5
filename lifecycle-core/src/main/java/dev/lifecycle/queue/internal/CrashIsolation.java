package dev.lifecycle.queue.internal;

import dev.lifecycle.internal.KeyedExecutor;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds an entry that kills the process, at no cost while nothing crashes. All queues that share their threads share one,
 * as they die together. Thread-safe.
 *
 * <p>After a crash, the start of every stored entry is recorded before it runs. Those that were running at the next
 * crash are the suspects. They take turns, so that a further crash counts against one of them only. A suspect's last turn
 * is spent alone, since the real cause may be a newer entry that is not yet under suspicion.
 */
final class CrashIsolation {

    private static final int ATTEMPTS_BEFORE_TAKING_TURNS = 2;
    private static final int ATTEMPTS_BEFORE_GIVING_UP = 4;
    private static final Duration LONGEST_TURN = Duration.ofSeconds(30);

    private record Turn(Job suspect, Runnable takeBackStart) {}

    private final KeyedExecutor<Boolean> turns = new KeyedExecutor<>(Runnable::run, Integer.MAX_VALUE);
    private final List<Supplier<CompletableFuture<Void>>> watched = new CopyOnWriteArrayList<>();
    private final LifecycleClock clock;
    private final ScheduledExecutorService timer;

    /** Completes when the suspect that runs alone has had its turn. */
    private volatile CompletableFuture<Void> exclusiveTurn = CompletableFuture.completedFuture(null);

    private volatile @Nullable Turn lastTurn;

    CrashIsolation(LifecycleClock clock, ScheduledExecutorService timer) {
        this.clock = clock;
        this.timer = timer;
    }

    /**
     * Has a suspect's last turn wait for a queue's jobs too, until that queue has ended.
     *
     * @param endOfStarted gives a future for the end of the queue's jobs that have started
     */
    void watch(Supplier<CompletableFuture<Void>> endOfStarted, CompletableFuture<Void> ended) {
        watched.add(endOfStarted);
        ended.whenComplete((nothing, failure) -> watched.remove(endOfStarted));
    }

    static boolean isSuspect(Job job) {
        return job.row().attempts() >= ATTEMPTS_BEFORE_TAKING_TURNS;
    }

    static boolean isGivenUp(Job job) {
        return job.row().attempts() >= ATTEMPTS_BEFORE_GIVING_UP;
    }

    /**
     * Starts the suspect when its turn comes.
     *
     * @param takeBackStart keeps a later crash from counting against it. It runs if the suspect outlasts its turn.
     */
    void queue(Job suspect, Runnable start, Runnable takeBackStart) {
        turns.submit(true, () -> takeTurn(new Turn(suspect, takeBackStart), start));
    }

    /** Tells whether the job has to wait for a suspect that runs alone. If so, it is retried afterwards. */
    boolean holdsBack(Job job, Runnable retry) {
        CompletableFuture<Void> current = exclusiveTurn;
        if (current.isDone() || job.isUrgent() || isSuspect(job)) {
            return false;
        }
        current.thenRun(retry);
        return true;
    }

    private CompletableFuture<Void> takeTurn(Turn turn, Runnable start) {
        Turn previous = lastTurn;
        lastTurn = turn;
        if (previous != null && !previous.suspect().over.isDone()) {
            // Two suspects run now, so a crash from here on proves nothing about the first.
            previous.takeBackStart().run();
        }
        Job suspect = turn.suspect();
        if (suspect.row().attempts() != ATTEMPTS_BEFORE_GIVING_UP - 1) {
            return run(suspect, start);
        }
        var alone = new CompletableFuture<Void>();
        exclusiveTurn = alone;
        return limited(CompletableFuture.allOf(
                        watched.stream().map(Supplier::get).toArray(CompletableFuture[]::new)))
                .thenCompose(nothing -> run(suspect, start))
                .whenComplete((nothing, failure) -> alone.complete(null));
    }

    private CompletableFuture<Void> run(Job suspect, Runnable start) {
        start.run();
        return limited(suspect.over);
    }

    private CompletableFuture<Void> limited(CompletableFuture<Void> end) {
        CompletableFuture<Void> wait = end.copy();
        Future<?> limit = clock.schedule(timer, LONGEST_TURN, () -> wait.complete(null));
        return wait.whenComplete((nothing, failure) -> limit.cancel(false));
    }
}
