package dev.lifecycle.queue.internal;

import dev.lifecycle.database.internal.CircuitBreaker;
import dev.lifecycle.queue.spi.QueueStore;

/**
 * What a {@link DurableQueue} is made of.
 *
 * @param name as it stands in a sentence, such as "the inbox of telegram"
 * @param role names its thread
 * @param durable whether a stored entry survives the process. If not, an entry is safe only once it is finished.
 */
public record QueueParts<T>(
        String name,
        String role,
        QueueStore store,
        boolean durable,
        CircuitBreaker breaker,
        QueueThreads threads,
        QueueLimits limits,
        JobFactory<T> jobs) {}
