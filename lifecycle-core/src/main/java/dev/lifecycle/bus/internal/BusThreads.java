package dev.lifecycle.bus.internal;

import dev.lifecycle.internal.WorkerPool;
import dev.lifecycle.internal.WorkerPool.Lingering;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** The threads of {@code fire} and of {@code emit}. */
final class BusThreads {

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final WorkerPool background;
    private final WorkerPool parallel;

    BusThreads(int max, ThreadFactory factory) {
        ThreadFactory remembering = task -> {
            threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
            Thread thread = factory.newThread(task);
            threads.add(thread);
            return thread;
        };
        background = new WorkerPool(max, remembering, Lingering.SPIN);
        parallel = new WorkerPool(max, remembering, Lingering.SPIN);
    }

    void runInBackground(Runnable task) {
        if (!background.submit(task)) {
            task.run();
        }
    }

    /** False if no thread is free. */
    boolean tryInParallel(Runnable task) {
        return parallel.submitIfFree(task);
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
