package dev.lifecycle.queue.spi;

import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.internal.store.QueueName;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where durable queues are kept. Nothing is touched before the first call. Thread-safe.
 *
 * <p>No call here needs a queue's lock. Each can throw {@link StorageException} for an outage, and {@link
 * dev.lifecycle.database.WriteRejectedException} for a value that the database refuses.
 */
public interface QueueStorage extends AutoCloseable {

    /** Begins the id of an entry that only marks a place in its lane, and so is no part of the lane's size. */
    String MARKER = "marker:";

    /** {@code sqlite}, {@code datasource} or {@code memory}. */
    String backend();

    /** Where the data is, for the log. Holds no secret. */
    String location();

    /** A new handle on the queue of that name. */
    QueueStore queue(String name);

    /**
     * As {@link #queue}, for entries that are mostly due at once and soon finished. The store may admit those without a
     * write. In return, after a crash all that are due at once count as possibly started. Every handle on one queue must
     * be made in the same way.
     */
    default QueueStore queueRunInPlace(String name) {
        return queue(name);
    }

    /** Commits the changes, in their order and in one transaction. */
    void stage(List<? extends StagingChange> changes);

    /**
     * Writes the changes in the caller's transaction, on its connection.
     *
     * @return false, having written nothing, if that transaction cannot write to this storage
     */
    boolean stageIn(CallerTransaction transaction, List<? extends StagingChange> changes);

    /** What waits in each queue whose name starts with the prefix, in the order of their names. */
    List<QueueBacklog> backlogs(String prefix, Instant now);

    /** What waits in one queue, its partitions included. */
    default QueueBacklog backlog(String queue, Instant now) {
        return backlogs(queue, now).stream()
                .filter(part -> part.queue().equals(queue) || part.queue().startsWith(queue + QueueName.SEPARATOR))
                .reduce(
                        QueueBacklog.of(queue, 0, 0, 0, 0),
                        (sum, part) -> QueueBacklog.of(
                                queue,
                                sum.due() + part.due(),
                                sum.later() + part.later(),
                                Math.max(
                                        sum.oldestAge().toMillis(),
                                        part.oldestAge().toMillis()),
                                sum.failed() + part.failed()));
    }

    /** The queue's failed entries, newest first. */
    List<FailedEntry> failed(String queue, int limit);

    /** The payload of a failed entry, or null. */
    byte @Nullable [] failedPayload(String queue, String id);

    /** Stages a failed entry again, as a possible repeat, and tells whether there was one. */
    default boolean replay(String queue, String id) {
        return replay(queue, id, StagingChange.Priority.NORMAL);
    }

    /** As {@link #replay(String, String)}, with that priority. */
    boolean replay(String queue, String id, StagingChange.Priority priority);

    /** Deletes a failed entry, and tells whether there was one. */
    boolean discard(String queue, String id);

    /**
     * Deletes the unfinished entries whose payloads the filter accepts, staged or admitted, and tells how many. The holder of the
     * queue's lock is not told. The filter may call the storage.
     */
    int discardUnfinished(String queue, Predicate<byte[]> filter);

    /** Records that a queue may hold entries for a consumer. Recording it again does no harm. */
    void addRoutes(Collection<ConsumerRoute> routes);

    /** All that {@link #addRoutes} has recorded, in any process. */
    List<ConsumerRoute> routes();

    /** The lanes that have an unfinished entry, staged for at once or admitted; null if there are more entries than that. */
    @Nullable
    Set<String> busyLanes(String queue, int mostEntries);

    /** How many such entries the lane has, but for {@linkplain #MARKER markers}, counted up to the given number. */
    int laneSize(String queue, String lane, int most);

    /** The lane's first staged bulk entries that have a due time, in the order of their staging. They have no position. */
    List<StoredEntry> timedBulk(String queue, String lane, int limit);

    /** The payload of the staged entry of that name, or null. */
    byte @Nullable [] stagedPayload(String queue, String name);

    /** Gives back the connections, once the last queue is closed. */
    @Override
    void close();
}
