package dev.lifecycle.events;

import dev.lifecycle.database.StorageException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;

/**
 * Publishes events later. A schedule is stored, so it outlives the process, and it falls due once across all replicas.
 * Its event then reaches each of its handlers as a durable event. Thread-safe.
 *
 * <p>Each call joins the caller's transaction. Outside one it returns when the change is stored, and throws
 * {@link StorageException} if the storage is unreachable. An id has 1 to 200 characters.
 */
public interface EventScheduler {

    /**
     * Publishes the event at that moment, or at once if that has passed. It replaces the schedule with that id.
     *
     * @throws IllegalArgumentException if the event cannot be stored and read back, or is too large
     */
    void schedule(String id, Instant when, Object event);

    /** As {@link #schedule(String, Instant, Object)}, that long from now. */
    void schedule(String id, Duration delay, Object event);

    /**
     * Publishes the event at each time that the cron expression names in that zone. Missed runs collapse into one. It
     * replaces the schedule with that id, unless that has the same expression, zone and event.
     *
     * @throws IllegalArgumentException also if the expression is malformed or names no time in the future
     */
    void schedule(String id, String cron, ZoneId zone, Object event);

    /** Removes the schedule with that id, if there is one. An event that is already due may still be handled. */
    void cancel(String id);
}
