package dev.lifecycle.queue.internal;

import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Cancels a lane's latest entry, whether it is in memory or only stored. Used by the queue's thread only. */
record LaneCancellation(QueueStore store, Window<Job> window, Lanes lanes, JobFactory<?> jobs) {

    /** Over how many positions it looks for an entry that is not in memory. */
    private static final int LOOK_BACK = 1000;

    /** As {@link DurableQueue#cancelLatest}. */
    Optional<Job> cancelLatest(String lane, long before, Predicate<Job> filter) {
        List<StoredEntry> stored = window.mayLack(lane)
                ? store.readLane(lane, Math.max(0, before - 1 - LOOK_BACK), before - 1, LOOK_BACK)
                : List.of();
        for (int i = stored.size() - 1;
                i >= 0 && !window.positions().contains(stored.get(i).position());
                i--) {
            Job job = jobs.newJob(stored.get(i), null);
            if (filter.test(job) && lanes.cancelStored(job)) {
                return Optional.of(job);
            }
        }
        List<Job> loaded = window.entriesOf(lane);
        for (int i = loaded.size() - 1; i >= 0; i--) {
            Job job = loaded.get(i);
            if (job.row().position() < before && filter.test(job) && job.cancel()) {
                return Optional.of(job);
            }
        }
        return Optional.empty();
    }
}
