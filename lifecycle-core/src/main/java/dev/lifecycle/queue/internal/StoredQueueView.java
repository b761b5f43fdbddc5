package dev.lifecycle.queue.internal;

import dev.lifecycle.database.internal.CircuitBreaker;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueBacklog;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.time.LifecycleClock;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Manages a queue through its storage, without its lock. A replay is staged, so it suits a queue that is {@linkplain
 * DurableQueue#fedByStaging fed by staging}.
 *
 * @param queue its name in the storage
 * @param reader makes a payload readable for people
 */
public record StoredQueueView(
        String name,
        QueueStorage storage,
        String queue,
        CircuitBreaker breaker,
        LifecycleClock clock,
        Function<byte[], String> reader,
        StagingChange.Priority replayPriority)
        implements ManagedQueue {

    /** One whose replays have the normal priority. */
    public StoredQueueView(
            String name,
            QueueStorage storage,
            String queue,
            CircuitBreaker breaker,
            LifecycleClock clock,
            Function<byte[], String> reader) {
        this(name, storage, queue, breaker, clock, reader, StagingChange.Priority.NORMAL);
    }

    @Override
    public QueueBacklog backlog() {
        return breaker.call(() -> storage.backlog(queue, clock.instant()));
    }

    @Override
    public List<FailedEntry> failed(int limit) {
        return breaker.call(() -> storage.failed(queue, limit));
    }

    @Override
    public @Nullable String content(String id) {
        return breaker.call(() -> Optional.ofNullable(storage.failedPayload(queue, id)))
                .map(reader)
                .orElse(null);
    }

    @Override
    public boolean replay(String id) {
        return breaker.call(() -> storage.replay(queue, id, replayPriority));
    }

    @Override
    public boolean discard(String id) {
        return breaker.call(() -> storage.discard(queue, id));
    }
}
