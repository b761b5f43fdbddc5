package dev.lifecycle.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Runs the application's code that follows a future, on a bounded number of threads. Thread-safe.
 *
 * <p>Such code may start more work and wait for it. In one bounded pool that deadlocks as soon as every thread waits,
 * so there are several pools, and what a thread of one pool starts is completed on the next.
 */
public final class CallbackPool implements Executor {

    private static final int LEVELS = 4;
    private static final int THREADS_PER_LEVEL = 64;
    private static final ThreadLocal<Integer> LEVEL = new ThreadLocal<>();

    private final List<ThreadPoolExecutor> levels = new ArrayList<>();
    private final ThreadPoolExecutor own;

    /** Creates one with no thread yet. */
    public CallbackPool(ThreadFactory threads) {
        for (int level = 0; level < LEVELS; level++) {
            levels.add(pool(threads, level));
        }
        own = pool(threads, 0);
    }

    /** Has what the current thread starts from now on completed apart from what the application's threads start. */
    public static void markAsWorker() {
        LEVEL.set(0);
    }

    /** The executor on which to complete a future that the current thread is about to receive. */
    public Executor forCaller() {
        Integer level = LEVEL.get();
        return levels.get(level == null ? 0 : (level + 1) % LEVELS);
    }

    /** Runs a step of Lifecycle's own, which no backlog of the application's callbacks holds up. */
    @Override
    public void execute(Runnable step) {
        own.execute(step);
    }

    /** Lets the threads end. From now on a task runs on the thread that hands it over. */
    public void close() {
        own.shutdown();
        levels.forEach(ThreadPoolExecutor::shutdown);
    }

    private static ThreadPoolExecutor pool(ThreadFactory threads, int level) {
        ThreadPoolExecutor pool = Threads.pool(
                THREADS_PER_LEVEL,
                task -> threads.newThread(() -> {
                    LEVEL.set(level);
                    task.run();
                }));
        pool.setRejectedExecutionHandler((task, closed) -> task.run());
        return pool;
    }
}
