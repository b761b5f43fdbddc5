package dev.lifecycle.queue.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import org.jspecify.annotations.Nullable;

/** A call of the application's code that a job waits for and that is not its handler, such as a hook. Thread-safe. */
final class TimedCall {

    final Job job;
    final String name;
    final long beganNanos = System.nanoTime();

    // Only the watchdog uses these.
    boolean namedAsSlow;
    boolean givenUp;

    @GuardedBy("this")
    private @Nullable Thread thread = Thread.currentThread();

    @GuardedBy("this")
    private @Nullable Long interruptedAtNanos;

    /** Creates one for a call that this thread is about to make. */
    TimedCall(Job job, String name) {
        this.job = job;
        this.name = name;
    }

    /** Interrupts the call once, and gives the time since then; 0 if it has ended. */
    synchronized long interrupt(long now) {
        if (thread == null) {
            return 0;
        }
        if (interruptedAtNanos == null) {
            interruptedAtNanos = now;
            thread.interrupt();
        }
        return now - interruptedAtNanos;
    }

    /** Called by the thread that made the call. An interrupt that was meant for the call reaches nothing after it. */
    synchronized void end() {
        thread = null;
        if (interruptedAtNanos != null) {
            Thread.interrupted();
        }
    }

    @Override
    public String toString() {
        return name + ", for " + job;
    }
}
