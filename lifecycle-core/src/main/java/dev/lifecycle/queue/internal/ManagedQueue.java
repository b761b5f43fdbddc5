package dev.lifecycle.queue.internal;

import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueBacklog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A durable queue as operators see and mend it, from any process. Thread-safe. All but {@link #name} block for the
 * storage, and throw {@link StorageException} if it is unreachable.
 */
public interface ManagedQueue {

    /** What has such queues. In Spring, the endpoint shows those of every bean that implements this. */
    interface Source {

        /** Its queues at present. It may block for the storage, and throw as they do. */
        List<ManagedQueue> managedQueues();
    }

    /** Its kind and its owner, such as {@code outbox:telegram}. */
    String name();

    /** What waits in it. */
    QueueBacklog backlog();

    /** Its failed entries, newest first. */
    List<FailedEntry> failed(int limit);

    /** What a failed entry holds, for people to read, or null if there is no such entry. */
    @Nullable
    String content(String id);

    /**
     * Queues a failed entry again, behind the others of its key, and tells whether there was one.
     *
     * @throws IllegalStateException if this process cannot, with a reason that can be shown to anybody
     */
    boolean replay(String id);

    /** Deletes a failed entry, and tells whether there was one. */
    boolean discard(String id);

    /** Deletes the entries that wait for the handler with that id, or the class of that name, which this process lacks. It tells how many. */
    default int discardWaitingFor(String missing) {
        return 0;
    }
}
