package dev.lifecycle.queue.internal;

import dev.lifecycle.internal.CallbackPool;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.internal.Retry;
import dev.lifecycle.internal.WorkerPool;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/** The threads that several queues share, such as all of one bot's. None exists before it has work. Thread-safe. */
public final class QueueThreads {

    /** One lane's urgent jobs get at most this part of the urgent workers. */
    private static final int URGENT_SHARES = 4;

    final CrashIsolation crashIsolation;

    private final WorkerPool ordinary;
    private final WorkerPool urgent;
    private final KeyedLimiter urgentByLane;
    private final CallbackPool callbacks;
    private final ScheduledThreadPoolExecutor timer;
    private final Function<String, ThreadFactory> threads;
    private final LifecycleClock clock;
    private final int maxWorkers;
    private final LongAdder stepsQueued = new LongAdder();
    private volatile long lastStepBeganAt;

    /**
     * Creates the pools.
     *
     * @param threads gives the factory for threads of that role
     */
    public QueueThreads(int maxWorkers, Function<String, ThreadFactory> threads, LifecycleClock clock) {
        this.threads = threads;
        this.clock = clock;
        this.maxWorkers = maxWorkers;
        this.ordinary = workers("worker");
        this.urgent = workers("urgent");
        this.urgentByLane = new KeyedLimiter(urgent::submit, Math.max(1, maxWorkers / URGENT_SHARES));
        this.timer = new ScheduledThreadPoolExecutor(1, threads.apply("timer"));
        this.crashIsolation = new CrashIsolation(clock, timer);
        this.callbacks = new CallbackPool(threads.apply("callback"));
        timer.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
        timer.setRemoveOnCancelPolicy(true);
    }

    private WorkerPool workers(String role) {
        ThreadFactory factory = threads.apply(role);
        return new WorkerPool(
                maxWorkers,
                task -> factory.newThread(() -> {
                    CallbackPool.markAsWorker();
                    task.run();
                }));
    }

    /** Runs the application's code that follows a future. */
    public CallbackPool callbacks() {
        return callbacks;
    }

    /** Runs short steps that block on nothing. */
    public ScheduledExecutorService timer() {
        return timer;
    }

    /** What expiry and back-off go by. */
    public LifecycleClock clock() {
        return clock;
    }

    /** Asks again and again, on the timer and by the clock. */
    public Retry retry() {
        return new Retry(clock, timer);
    }

    /** Completes on the timer when the time has passed on the clock. Cancelling it frees the timer. */
    public CompletableFuture<Void> after(Duration time) {
        var passed = new CompletableFuture<Void>();
        return Futures.cancelling(passed, clock.schedule(timer, time, () -> passed.complete(null)));
    }

    /** Makes threads of that role. */
    public ThreadFactory factory(String role) {
        return threads.apply(role);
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
        callbacks.close();
    }

    /** Whether jobs wait for a worker while each worker has been in the same handler for that long. */
    boolean areAllBlockedFor(Duration time) {
        return busy() >= maxWorkers && stepsQueued.sum() > 0 && clock.nanos() - lastStepBeganAt > time.toNanos();
    }

    /** Runs a step of the job on a worker. After the close it is dropped, and the entry stays stored. */
    void run(Job job, Runnable step) {
        String lane = job.row().lane();
        if (!job.isUrgent()) {
            stepsQueued.increment();
            ordinary.submit(() -> {
                lastStepBeganAt = clock.nanos();
                stepsQueued.decrement();
                step.run();
            });
        } else if (lane == null) {
            urgent.submit(step);
        } else {
            urgentByLane.execute(lane, step);
        }
    }
}
