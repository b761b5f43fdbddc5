package dev.lifecycle.queue.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import org.jspecify.annotations.Nullable;

/**
 * The state of one job, and the only place where it changes. Each method is atomic, so of two threads that race, such as
 * a worker that starts the job and a user who cancels it, exactly one wins. Thread-safe.
 */
final class JobStateMachine {

    /** What a cancellation has done. */
    enum Cancellation {
        /** Nothing: the handler has ended, or was told to already. */
        TOO_LATE,
        /** The job was running, and has been told to end. */
        INTERRUPTED,
        /** The job was waiting, and is now {@link JobState#FINISHED}. The caller must record that. */
        FINISHED
    }

    @GuardedBy("this")
    private JobState state = JobState.QUEUED;

    @GuardedBy("this")
    private @Nullable Interruption interruption;

    /** The worker that an interruption must reach. */
    @GuardedBy("this")
    private @Nullable Thread thread;

    /** When the job last went to a worker or, once interrupted, when that was. */
    @GuardedBy("this")
    private long sinceNanos;

    synchronized JobState state() {
        return state;
    }

    synchronized @Nullable Interruption interruption() {
        return interruption;
    }

    synchronized long sinceNanos() {
        return sinceNanos;
    }

    /** Makes the transition if the present state has it. A job that was told to end can only go on to its end. */
    synchronized boolean moveTo(JobState next) {
        boolean goesOn = next.isRunning() || next.isWaiting();
        if (!state.leadsTo(next) || (goesOn && interruption != null)) {
            return false;
        }
        if (next == JobState.PREPARING) {
            sinceNanos = System.nanoTime();
        }
        state = next;
        return true;
    }

    /** As {@link #moveTo}, but only from that state. */
    synchronized boolean move(JobState from, JobState next) {
        return state == from && moveTo(next);
    }

    synchronized Cancellation cancel() {
        if (state.isWaiting()) {
            state = JobState.FINISHED;
            return Cancellation.FINISHED;
        }
        return interrupt(Interruption.CANCELLED) ? Cancellation.INTERRUPTED : Cancellation.TOO_LATE;
    }

    /** Tells a running job to end, unless it has been told before. */
    synchronized boolean interrupt(Interruption reason) {
        if (!state.isRunning() || interruption != null) {
            return false;
        }
        signal(reason);
        return true;
    }

    /** Marks a settling job as timed out, so that a call which returns after all does not go on as if nothing had happened. */
    synchronized boolean timeOutSettling() {
        if (state == JobState.SETTLING && interruption == null) {
            interruption = Interruption.TIMED_OUT;
        }
        return state == JobState.SETTLING;
    }

    /** Gives up a job that has started and not ended. One that a user has cancelled is left to be finished instead. */
    synchronized boolean abandon() {
        if (interruption == Interruption.CANCELLED || !moveTo(JobState.ABANDONED)) {
            return false;
        }
        signal(Interruption.ABANDONED);
        return true;
    }

    /** Runs a step so that an interruption reaches this thread during it, and never afterwards. */
    void runInterruptibly(Runnable step) {
        Thread current = Thread.currentThread();
        synchronized (this) {
            thread = current;
        }
        try {
            step.run();
        } finally {
            synchronized (this) {
                // The job's next step may already run on another worker.
                if (thread == current) {
                    thread = null;
                }
            }
            Thread.interrupted();
        }
    }

    @GuardedBy("this")
    private void signal(Interruption reason) {
        interruption = reason;
        sinceNanos = System.nanoTime();
        if (thread != null) {
            thread.interrupt();
        }
    }
}
