package dev.lifecycle.queue.internal;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The bounds of one queue.
 *
 * @param memoryCapacity how many entries memory holds
 * @param storedCapacity how many the store holds before the queue refuses more
 * @param handlerTimeout when a running job is ended; null for never
 * @param timeoutSetting the property that sets the timeout, for the error
 */
public record QueueLimits(
        int memoryCapacity, long storedCapacity, @Nullable Duration handlerTimeout, String timeoutSetting) {

    /** These limits with another capacity of memory. */
    public QueueLimits withMemoryCapacity(int capacity) {
        return new QueueLimits(capacity, storedCapacity, handlerTimeout, timeoutSetting);
    }
}
