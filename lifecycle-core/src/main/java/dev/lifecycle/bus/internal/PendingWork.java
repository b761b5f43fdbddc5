package dev.lifecycle.bus.internal;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** Counts the work that a drain waits for. */
final class PendingWork {

    private final PaddedCounter unfinished = new PaddedCounter();
    private final AtomicInteger waiters = new AtomicInteger();
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition idle = lock.newCondition();

    void begin() {
        unfinished.increment();
    }

    void end() {
        unfinished.decrement();
        if (waiters.get() > 0 && unfinished.count() == 0) {
            lock.lock();
            try {
                idle.signalAll();
            } finally {
                lock.unlock();
            }
        }
    }

    int unfinished() {
        return unfinished.count();
    }

    boolean awaitIdle(Duration timeout) {
        long left = TimeUnit.NANOSECONDS.convert(timeout);
        waiters.incrementAndGet();
        lock.lock();
        try {
            while (unfinished.count() > 0) {
                if (left <= 0) {
                    return false;
                }
                left = idle.awaitNanos(left);
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            lock.unlock();
            waiters.decrementAndGet();
        }
    }
}
