package dev.lifecycle.time;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/**
 * The time that expiry, back-off and pacing go by. A bus has one, and a bot and its adapters use their bus's. Limits
 * on how long a thread waits for other threads or for a socket, such as the drain's deadline, go by real time instead.
 * Thread-safe.
 */
public interface LifecycleClock {

    /** The machine's clock. */
    static LifecycleClock system() {
        return SystemClock.INSTANCE;
    }

    /** The milliseconds since 1970, for moments that are stored. It can jump when the machine's clock is set. */
    long millis();

    /** A count of nanoseconds that never goes back, for waits. Only differences have a meaning. */
    long nanos();

    /**
     * Runs the task on the timer once the delay has passed on this clock.
     *
     * @return cancelling it keeps the task from running
     */
    Future<?> schedule(ScheduledExecutorService timer, Duration delay, Runnable task);

    /** The present moment. */
    default Instant instant() {
        return Instant.ofEpochMilli(millis());
    }
}
