package dev.lifecycle.events.internal;

import dev.lifecycle.queue.internal.StoredQueueView;
import dev.lifecycle.queue.spi.StagingChange;
import java.util.List;

/** A queue of events or schedules for operators, who can also discard what no handler will ever take. */
final class EventQueueView extends StoredQueueView {

    private final EventParts parts;

    EventQueueView(EventParts parts, String name) {
        super(name, parts.storage(), name, parts.breaker(), parts.clock());
        this.parts = parts;
    }

    /** Baggage may hold what a user wrote in private, in a form in which no secret could be masked. */
    @Override
    protected String describe(byte[] entry) {
        EventHeader header = parts.codec().headerIfReadable(entry);
        return super.describe(
                header == null ? entry : parts.codec().join(header.withoutBaggage(), EventCodec.bodyOf(entry)));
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
