package dev.lifecycle.bot.internal;

import dev.lifecycle.internal.Threads;
import dev.lifecycle.internal.WorkerPool;
import dev.lifecycle.internal.WorkerPool.Lingering;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Function;

/** The threads that all accounts of a bot share. None exists before it has work. */
public final class Workers {

    final Suspects suspects;

    private final WorkerPool ordinary;
    private final WorkerPool urgent;
    private final ThreadPoolExecutor callbacks;
    private final ScheduledThreadPoolExecutor timer;
    private final Function<String, ThreadFactory> threads;

    /**
     * Creates the pools.
     *
     * @param threads gives the factory for threads of that role
     */
    public Workers(int maxWorkers, Function<String, ThreadFactory> threads) {
        this.threads = threads;
        this.ordinary = new WorkerPool(maxWorkers, threads.apply("worker"), Lingering.WATCH);
        this.urgent = new WorkerPool(maxWorkers, threads.apply("urgent"), Lingering.WATCH);
        this.timer = new ScheduledThreadPoolExecutor(1, threads.apply("timer"));
        this.suspects = new Suspects(timer);
        this.callbacks = Threads.poolWithoutQueue(Integer.MAX_VALUE, threads.apply("callback"));
        callbacks.setRejectedExecutionHandler((task, closedPool) -> task.run());

        timer.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
        timer.setRemoveOnCancelPolicy(true);
    }

    /**
     * Runs users' code that follows a future. It never queues, since such code may wait for another future, and
     * handlers on every worker may wait for it.
     */
    public Executor callbacks() {
        return callbacks;
    }

    /** Runs short steps that block on nothing. */
    public ScheduledExecutorService timer() {
        return timer;
    }

    /** Starts a thread of its own for long work. Cancelling the future interrupts it. */
    public CompletableFuture<Void> spawn(String role, Runnable work) {
        var ended = new CompletableFuture<Void>();
        Thread thread = threads.apply(role).newThread(() -> {
            try {
                work.run();
                ended.complete(null);
            } catch (Throwable failure) {
                ended.completeExceptionally(failure);
            }
        });
        ended.whenComplete((nothing, failure) -> {
            if (ended.isCancelled()) {
                thread.interrupt();
            }
        });
        thread.start();
        return ended;
    }

    /** How many of the ordinary workers are in a handler. */
    public int busy() {
        return ordinary.running();
    }

    /** Ends the threads. A handler that ignores interrupts keeps its own, which is a daemon. */
    public void close() {
        ordinary.shutdownNow();
        urgent.shutdownNow();
        timer.shutdownNow();
        callbacks.shutdown();
    }

    /** Runs a step of the update on a worker. After the close it is dropped, and the update stays in the inbox. */
    void run(Delivery delivery, Runnable step) {
        (delivery.urgent ? urgent : ordinary).submit(step);
    }
}
