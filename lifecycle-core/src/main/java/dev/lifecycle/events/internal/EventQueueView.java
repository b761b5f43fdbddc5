package dev.lifecycle.events.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.internal.ManagedQueue;
import dev.lifecycle.queue.internal.StoredQueueView;
import dev.lifecycle.queue.spi.QueueBacklog;
import dev.lifecycle.queue.spi.StagingChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A queue of events or schedules for operators, who can also discard what no handler will ever take. */
record EventQueueView(EventParts parts, ManagedQueue stored) implements ManagedQueue {

    EventQueueView(EventParts parts, String name) {
        this(
                parts,
                new StoredQueueView(
                        name,
                        parts.storage(),
                        name,
                        parts.breaker(),
                        parts.clock(),
                        entry -> new String(entry, UTF_8)));
    }

    @Override
    public String name() {
        return stored.name();
    }

    @Override
    public QueueBacklog backlog() {
        return stored.backlog();
    }

    @Override
    public List<FailedEntry> failed(int limit) {
        return stored.failed(limit);
    }

    @Override
    public @Nullable String content(String id) {
        return stored.content(id);
    }

    @Override
    public boolean replay(String id) {
        return stored.replay(id);
    }

    @Override
    public boolean discard(String id) {
        return stored.discard(id);
    }

    @Override
    public int discardWaitingFor(String missing) {
        parts.handlers().invalidate();
        return parts.breaker().call(() -> parts.storage().discardUnfinished(name(), entry -> giveUp(entry, missing)));
    }

    private boolean giveUp(byte[] entry, String missing) {
        EventHeader header = parts.codec().headerIfReadable(entry);
        if (header == null || !waitsFor(header, missing)) {
            return false;
        }
        // First, or a definition that had lost its run would keep the same schedule from being made again.
        List<StagingChange> ending = StoredScheduler.endOf(header);
        if (!ending.isEmpty()) {
            parts.writer().stageOrThrow(ending, null);
        }
        return true;
    }

    private boolean waitsFor(EventHeader header, String missing) {
        HandlerDirectory handlers = parts.handlers();
        String handler = header.handler();
        if (handler == null) {
            return missing.equals(header.type()) && !handlers.hasHandlerFor(missing, header.event());
        }
        return missing.equals(handler)
                ? !handlers.has(handler)
                : missing.equals(header.type()) && handlers.find(handler, missing) == null;
    }
}
