package dev.lifecycle.queue.spi;

import dev.lifecycle.queue.FailedEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What one transaction writes to a queue. Writing it twice does no harm.
 *
 * @param arrived entries to append with their attempt counts, unless their id has been seen
 * @param attempts new attempt counts by position
 * @param failed entries to keep among the failed ones, by position; each is in {@code finished} too
 * @param effects further writes by position, in order; each counts only if its entry is still in the queue
 * @param finished positions to delete
 */
public record QueueChanges(
        List<StoredEntry> arrived,
        Map<Long, Integer> attempts,
        Map<Long, FailedEntry> failed,
        Map<Long, List<FinishEffect>> effects,
        List<Long> finished) {

    /** No changes yet. Its parts can be added to. */
    public static QueueChanges none() {
        return new QueueChanges(
                new ArrayList<>(), new HashMap<>(), new HashMap<>(), new LinkedHashMap<>(), new ArrayList<>());
    }

    /** Whether there is nothing to write. */
    public boolean isEmpty() {
        return arrived.isEmpty() && attempts.isEmpty() && finished.isEmpty();
    }
}
