package dev.lifecycle.queue.spi;

/**
 * When the first of a queue's staged entries is due, for each priority: 0 for at once, and {@link Long#MAX_VALUE} if
 * there is none.
 */
public record StagedDue(long normalMillis, long bulkMillis) {

    /** The moment for that priority. */
    public long of(StagingChange.Priority priority) {
        return priority == StagingChange.Priority.NORMAL ? normalMillis : bulkMillis;
    }
}
