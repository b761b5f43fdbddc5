package dev.lifecycle.internal;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A moment on the monotonic clock by which something must have ended. */
public record Deadline(long nanoTime) {

    /** The moment that long from now. */
    public static Deadline in(Duration time) {
        return new Deadline(System.nanoTime() + Math.max(0, TimeUnit.NANOSECONDS.convert(time)));
    }

    /** The nanoseconds left, or 0. */
    public long remainingNanos() {
        return Math.max(0, nanoTime - System.nanoTime());
    }

    /** The time left, or zero. */
    public Duration remaining() {
        return Duration.ofNanos(remainingNanos());
    }

    /** Whether no time is left. */
    public boolean hasPassed() {
        return remainingNanos() == 0;
    }

    /** This deadline, or a later one if less than the grace is left. */
    public Deadline withAtLeast(Duration grace) {
        return remainingNanos() < grace.toNanos() ? in(grace) : this;
    }

    /** Waits for the work to end, well or not, and tells whether it did. An interrupt ends the wait and stays set. */
    public boolean await(Future<?> work) {
        try {
            work.get(remainingNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | CancellationException | TimeoutException notWell) {
            return work.isDone();
        }
        return work.isDone();
    }
}
