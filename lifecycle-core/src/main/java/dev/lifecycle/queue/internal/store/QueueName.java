package dev.lifecycle.queue.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * The name of a queue, or of one of its partitions. A partition is stored as a queue of its own, but shares the failed
 * entries of the whole, and drops the ids that the whole has seen.
 *
 * @param partition null for the queue itself
 */
public record QueueName(String queue, @Nullable Integer partition) {

    /** What stands between a queue's name and a partition's number. */
    public static final String SEPARATOR = "#";

    /** The name of a whole queue. */
    public static QueueName of(String queue) {
        return new QueueName(queue, null);
    }

    boolean isPartition() {
        return partition != null;
    }

    /** The name as it is stored. */
    public String stored() {
        return partition == null ? queue : queue + SEPARATOR + partition;
    }
}
