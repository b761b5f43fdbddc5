package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.internal.Threads;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads of {@code fire} and of {@code emit}. */
final class BusThreads {

    private static final Logger log = LoggerFactory.getLogger(LifecycleBus.class);

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final ThreadPoolExecutor background;
    private final ThreadPoolExecutor parallel;

    BusThreads(int max, ThreadFactory factory) {
        ThreadFactory remembering = task -> {
            threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
            Thread thread = factory.newThread(task);
            threads.add(thread);
            return thread;
        };
        background = Threads.pool(max, remembering);
        parallel = Threads.poolWithoutQueue(max, remembering);
    }

    /** Runs the task on this thread if the pool has shut down, or the system refuses a thread. */
    void runInBackground(Runnable task) {
        if (!tryExecute(background, task)) {
            task.run();
        }
    }

    /** False if no thread is free. */
    boolean tryInParallel(Runnable task) {
        return tryExecute(parallel, task);
    }

    private static boolean tryExecute(Executor pool, Runnable task) {
        try {
            pool.execute(task);
            return true;
        } catch (RejectedExecutionException busyOrShutDown) {
            return false;
        } catch (OutOfMemoryError noThread) {
            log.error("Could not start a thread, so handlers run on their caller's", noThread);
            return false;
        }
    }

    boolean includeCurrentThread() {
        return threads.contains(Thread.currentThread());
    }

    /** Lets the threads end once their work is done. */
    void shutdown() {
        background.shutdown();
        parallel.shutdown();
    }

    void interrupt() {
        threads.forEach(Thread::interrupt);
    }

    void join(long deadline) {
        threads.forEach(thread -> join(thread, deadline));
    }

    /** Waits until the thread has ended or {@link System#nanoTime} reaches the deadline. */
    static void join(Thread thread, long deadline) {
        try {
            TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
