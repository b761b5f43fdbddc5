package dev.lifecycle.kafka;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One account on one node of a cluster, at one moment.
 *
 * @param adapter the name of the account's adapter
 * @param nodes how many members the consumer group has
 * @param partitions those whose inbox is at work on this node
 * @param lag the records of this node's partitions that are not yet in an inbox
 * @param holdsLock whether this node holds the account's lock, and so is the one that polls
 * @param problem why Kafka cannot be used, or null
 */
public record ClusterStatus(
        String adapter,
        String topic,
        int nodes,
        List<Integer> partitions,
        long lag,
        boolean holdsLock,
        @Nullable Throwable problem) {

    /** Copies the list. */
    public ClusterStatus {
        partitions = List.copyOf(partitions);
    }
}
