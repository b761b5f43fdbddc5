package dev.lifecycle.queue.spi;

import java.time.Duration;

/**
 * What waits in one queue, as any process can see it. Counting stops at {@link #MOST_COUNTED}, so that it stays cheap.
 *
 * @param due the unfinished entries whose time has come, running ones included
 * @param later the staged entries that are not due yet
 * @param oldestAge how long the oldest due entry has waited.
 * @param failed the entries that are kept as failed
 */
public record QueueBacklog(String queue, long due, long later, Duration oldestAge, long failed) {

    /** A count of this many means "at least". */
    public static final int MOST_COUNTED = 100_000;

    /** One with these figures, brought into their range. */
    public static QueueBacklog of(String queue, long due, long later, long ageMillis, long failed) {
        return new QueueBacklog(
                queue,
                Math.min(due, MOST_COUNTED),
                Math.min(later, MOST_COUNTED),
                Duration.ofMillis(Math.max(0, ageMillis)),
                failed);
    }
}
