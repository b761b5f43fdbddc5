package dev.lifecycle.bus.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Bounds how many calls of one handler run at once. A call that waits for its turn holds no thread. Thread-safe. */
final class ConcurrencyLimit {

    @GuardedBy("this")
    private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();

    @GuardedBy("this")
    private int free;

    ConcurrencyLimit(int most) {
        free = most;
    }

    /** True if the caller may run now. Otherwise a later {@link #release} returns the task, which then has the turn. */
    synchronized boolean acquireOrQueue(Runnable task) {
        if (free == 0) {
            waiting.add(task);
            return false;
        }
        free--;
        return true;
    }

    /** Ends a turn, and returns the waiting task that the caller must now start, if any. */
    synchronized @Nullable Runnable release() {
        Runnable next = waiting.poll();
        if (next == null) {
            free++;
        }
        return next;
    }
}
