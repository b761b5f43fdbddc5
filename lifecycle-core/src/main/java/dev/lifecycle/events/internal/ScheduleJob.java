package dev.lifecycle.events.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bus.internal.DurableEvent;
import dev.lifecycle.bus.internal.Subscriber;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.events.EventDelivery;
import dev.lifecycle.internal.Backoff;
import dev.lifecycle.internal.Baggage;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.internal.Permits;
import dev.lifecycle.queue.internal.Ending;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a schedule that has fallen due into an entry for each of its event's handlers, in the commit that ends it. */
final class ScheduleJob extends EventJob {

    private final StoredScheduler scheduler;

    ScheduleJob(EventParts parts, StoredScheduler scheduler, QueueRunner runner, StoredEntry row) {
        super(parts, runner, row);
        this.scheduler = scheduler;
    }

    @Override
    @Nullable
    String missing(EventHeader header) {
        if (!parts.handlers().hasHandlerFor(String.valueOf(header.type()), header.event())) {
            return "a handler of " + header.type();
        }
        return header.cron() != null && !scheduler.readsCron() ? "a cron parser" : null;
    }

    @Override
    Permits permits(EventHeader header) {
        return scheduler.oneAtATime;
    }

    @Override
    void handle(EventHeader header) {
        // First, so that a recurring schedule goes on even if this run fails.
        List<StagingChange> nextRun = scheduler.nextRun(header, body());
        stageWithFinish(StoredScheduler.unlessCancelled(header, nextRun));

        Object event = requireNonNull(payload(header));
        String name = parts.nameOf(event);
        List<DurableEvent.Recipient> lasting = new ArrayList<>();
        List<Subscriber> passing = new ArrayList<>();
        for (DurableEvent.Recipient target : parts.bus().recipientsOf(event)) {
            if (HandlerDirectory.isLasting(target.subscriber())) {
                lasting.add(target);
            } else {
                passing.add(target.subscriber());
            }
        }
        List<StagingChange> changes = new ArrayList<>(nextRun);
        try {
            changes.addAll(parts.entriesFor(lasting, eventId(), header, name, body()));
        } catch (StorageException outage) {
            settle();
            rerunAfter(parts.threads().after(Backoff.NETWORK.first()));
            return;
        }
        stageWithFinish(StoredScheduler.unlessCancelled(header, changes));
        finish(Ending.DONE);
        passing.forEach(handler -> parts.threads().callbacks().execute(() -> tell(handler, name, event, header)));
    }

    private void tell(Subscriber handler, String name, Object event, EventHeader header) {
        CurrentDelivery.during(
                        new EventDelivery(eventId(), 1, true),
                        header,
                        () -> handler.invoke(name, event, header.trace()))
                .whenComplete((value, failure) -> {
                    if (failure != null) {
                        Baggage.run(
                                header.baggage(), () -> handler.reportFailure(name, event, Failures.unwrap(failure)));
                    }
                });
    }
}
