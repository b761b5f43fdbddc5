package dev.lifecycle.events.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lifecycle.bus.internal.DurableDispatch;
import dev.lifecycle.bus.internal.DurableEvent;
import dev.lifecycle.database.internal.CircuitBreaker;
import dev.lifecycle.internal.ThreadContext;
import dev.lifecycle.queue.internal.QueueThreads;
import dev.lifecycle.queue.internal.StagingWriter;
import dev.lifecycle.queue.internal.WriteBarrier;
import dev.lifecycle.queue.spi.CallerTransaction;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.time.LifecycleClock;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What durable events and schedules share. */
record EventParts(
        QueueStorage storage,
        DurableDispatch bus,
        CircuitBreaker breaker,
        QueueThreads threads,
        StagingWriter writer,
        EventCodec codec,
        HandlerDirectory handlers,
        EventRoutes routes) {

    private static final int LONGEST_KEY = 200;

    LifecycleClock clock() {
        return threads.clock();
    }

    /** The name under which the event would be published. */
    String nameOf(Object event) {
        return bus.nameOf(event.getClass());
    }

    /** The entries that take an event to each of those handlers. It may block for the storage, once for each handler. */
    List<StagingChange> entriesFor(
            List<DurableEvent.Recipient> targets, String eventId, EventHeader header, String event, byte[] body) {
        List<StagingChange> entries = new ArrayList<>(targets.size());
        for (DurableEvent.Recipient target : targets) {
            String id = handlers.idOf(target.subscriber());
            if (id == null) {
                continue;
            }
            entries.add(new StagingChange.Put(
                    routes.queueOf(
                            new EventRoutes.OwnedHandler(id, target.subscriber().owner())),
                    EventIds.ofEntry(eventId, id),
                    laneOf(target.key()),
                    codec.join(header.forHandler(id, event), body),
                    StagingChange.Priority.NORMAL));
        }
        return entries;
    }

    /** A database's index refuses a long text. Two keys that met in a digest would merely run in order. */
    private static @Nullable String laneOf(@Nullable String key) {
        return key == null || key.length() <= LONGEST_KEY
                ? key
                : UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).toString();
    }

    /**
     * Stages the changes in that transaction. With none it waits for the commit, unless this thread works for a unit,
     * such as a bot's update, whose finish will wait instead.
     */
    void stage(List<StagingChange> changes, @Nullable CallerTransaction transaction) {
        ThreadContext.UnitOfWork unit = ThreadContext.unitOfWork();
        // A durable handler waits, so that a failure to store has it run again.
        if (transaction != null || !(unit instanceof WriteBarrier) || unit instanceof HandlerWrites) {
            writer.stageOrThrow(changes, transaction);
            return;
        }
        CompletableFuture<Void> stored = writer.stage(changes);
        if (stored.isCompletedExceptionally()) {
            writer.stageOrThrow(changes, null);
        }
    }
}
