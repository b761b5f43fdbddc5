package dev.lifecycle.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bounded pool, first in first out, that saves CPU by waking few threads. Waking a thread costs more than a quick
 * task. So while one thread runs, a new task wakes no other for itself: one standby thread sleeps for a fraction of a
 * millisecond, takes a task if any still waits, and makes another thread the standby. Quick tasks thus share a thread,
 * and tasks that block each get their own. Idle threads end. Thread-safe.
 */
public final class WorkerPool {

    private static final Logger log = LoggerFactory.getLogger(WorkerPool.class);

    /** How long a task may wait for one running thread. It is divided among several, as they show that tasks block. */
    private static final long STANDBY_DELAY_NANOS = 500_000;

    /** With this many tasks queued, more are likely to follow, and it pays to let them collect before waking a thread. */
    private static final int BURST_SIZE = 12;

    /** How often after a burst the queue may run empty before a new task wakes a thread at once again. */
    private static final int BATCHES_AFTER_BURST = 16;

    @GuardedBy("this")
    private final Deque<Runnable> queue = new ArrayDeque<>();

    @GuardedBy("this")
    private final Set<Worker> workers = new HashSet<>();

    /** The latest first, so that the others can end. */
    @GuardedBy("this")
    private final Deque<Worker> idle = new ArrayDeque<>();

    private final ThreadFactory factory;
    private final int max;
    private volatile int running;

    @GuardedBy("this")
    private @Nullable Worker standby;

    @GuardedBy("this")
    private int batchesLeft;

    @GuardedBy("this")
    private boolean closed;

    /** Creates one of at most {@code max} threads. */
    public WorkerPool(int max, ThreadFactory factory) {
        this.max = max;
        this.factory = factory;
    }

    /** Queues the task, or returns false after a shutdown. What it throws goes to its thread's handler for that. */
    public boolean submit(Runnable task) {
        Thread needed;
        synchronized (this) {
            if (closed) {
                return false;
            }
            queue.add(task);
            if (queue.size() >= BURST_SIZE) {
                batchesLeft = BATCHES_AFTER_BURST;
            }
            needed = ensureStandby();
        }
        LockSupport.unpark(needed);
        return true;
    }

    /** How many threads are at work. */
    public int running() {
        return running;
    }

    /** Takes no further task, and lets the threads end once the queue is empty. */
    public synchronized void shutdown() {
        closed = true;
        workers.forEach(worker -> LockSupport.unpark(worker.thread));
    }

    /** As {@link #shutdown}, but drops what is queued and interrupts what runs. */
    public synchronized void shutdownNow() {
        queue.clear();
        shutdown();
        workers.forEach(worker -> worker.thread.interrupt());
    }

    /** Makes sure that a thread is on its way to what is queued, and returns the one to wake for that, if any. */
    @GuardedBy("this")
    private @Nullable Thread ensureStandby() {
        Worker chosen = standby;
        if (chosen == null) {
            chosen = idle.isEmpty() ? startWorker() : idle.pop();
        } else if (running > 0 || !chosen.delayed || batchesLeft > 0) {
            return null;
        }
        if (chosen == null) {
            return null;
        }
        standby = chosen;
        chosen.setWakeUp(running > 0);
        return chosen.thread;
    }

    @GuardedBy("this")
    private @Nullable Worker startWorker() {
        if (workers.size() >= max) {
            return null;
        }
        var worker = new Worker();
        try {
            worker.thread.start();
        } catch (OutOfMemoryError refused) {
            if (workers.isEmpty()) {
                throw refused;
            }
            log.error("Could not start a thread, so tasks wait for the {} that there are", workers.size(), refused);
            return null;
        }
        workers.add(worker);
        return worker;
    }

    /** A thread that is at work, the standby, or idle. The pool's lock guards its fields. */
    private final class Worker implements Runnable {

        final Thread thread = factory.newThread(this);
        boolean delayed;
        long wakeAt;
        private boolean atWork;

        @Override
        public void run() {
            while (runNext()) {
                // Each call waits for one task and runs it.
            }
        }

        /** A method of its own, so that a sleeping thread does not keep its last task reachable. */
        private boolean runNext() {
            Runnable task = awaitTask();
            if (task == null) {
                return false;
            }
            try {
                task.run();
            } catch (Throwable failure) {
                thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
            }
            return true;
        }

        private @Nullable Runnable awaitTask() {
            while (true) {
                Runnable task;
                Thread needed = null;
                long sleep = 0;
                synchronized (WorkerPool.this) {
                    // Under the lock, so the interrupt of a shutdown cannot be cleared before a task.
                    Thread.interrupted();
                    task = atWork || leavesStandby() ? takeOrGoIdle() : null;
                    if (task == null) {
                        sleep = wakeAt - System.nanoTime();
                        if ((closed || sleep <= 0) && idle.removeLastOccurrence(this)) {
                            workers.remove(this);
                            return null;
                        }
                    } else if (!queue.isEmpty()) {
                        needed = ensureStandby();
                    }
                }
                if (task != null) {
                    LockSupport.unpark(needed);
                    return task;
                }
                LockSupport.parkNanos(WorkerPool.this, sleep);
            }
        }

        void setWakeUp(boolean withDelay) {
            delayed = withDelay;
            wakeAt = System.nanoTime() + STANDBY_DELAY_NANOS / Math.max(1, running);
        }

        @GuardedBy("WorkerPool.this")
        @SuppressWarnings("ReferenceEquality")
        private boolean leavesStandby() {
            boolean due = standby == this && (!delayed || closed || System.nanoTime() - wakeAt >= 0);
            if (due) {
                standby = null;
            }
            return due;
        }

        @GuardedBy("WorkerPool.this")
        @SuppressWarnings("NonAtomicVolatileUpdate") // under the pool's lock
        private @Nullable Runnable takeOrGoIdle() {
            Runnable task = queue.poll();
            boolean hasWorked = atWork;
            atWork = task != null;
            if (atWork != hasWorked) {
                running += atWork ? 1 : -1;
            }
            if (atWork) {
                return task;
            }
            if (running == 0 && batchesLeft > 0) {
                batchesLeft--;
            }
            if (hasWorked && batchesLeft > 0 && standby == null) {
                standby = this;
                setWakeUp(true);
            } else {
                idle.push(this);
                wakeAt = System.nanoTime() + Threads.IDLE.toNanos();
            }
            return null;
        }
    }
}
