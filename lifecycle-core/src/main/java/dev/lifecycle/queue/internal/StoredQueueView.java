package dev.lifecycle.queue.internal;

import dev.lifecycle.database.internal.CircuitBreaker;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueBacklog;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.time.LifecycleClock;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Manages a queue through its storage, without its lock. A replay is staged, so it suits a queue that is {@linkplain
 * DurableQueue#fedByStaging fed by staging}.
 */
public class StoredQueueView implements ManagedQueue {

    private final String name;
    private final QueueStorage storage;
    private final String queue;
    private final CircuitBreaker breaker;
    private final LifecycleClock clock;

    /**
     * Creates one.
     *
     * @param queue its name in the storage
     */
    public StoredQueueView(
            String name, QueueStorage storage, String queue, CircuitBreaker breaker, LifecycleClock clock) {
        this.name = name;
        this.storage = storage;
        this.queue = queue;
        this.breaker = breaker;
        this.clock = clock;
    }

    /** Makes a payload readable for people. */
    protected String describe(byte[] payload) {
        return new String(payload, StandardCharsets.UTF_8);
    }

    /** The priority with which a failed entry is staged again. */
    protected StagingChange.Priority replayPriority() {
        return StagingChange.Priority.NORMAL;
    }

    @Override
    public String name() {
        return name;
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
                .map(this::describe)
                .orElse(null);
    }

    @Override
    public boolean replay(String id) {
        return breaker.call(() -> storage.replay(queue, id, replayPriority()));
    }

    @Override
    public boolean discard(String id) {
        return breaker.call(() -> storage.discard(queue, id));
    }
}
