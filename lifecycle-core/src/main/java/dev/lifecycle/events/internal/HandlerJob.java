package dev.lifecycle.events.internal;

import dev.lifecycle.bus.internal.Subscriber;
import dev.lifecycle.bus.internal.SubscriptionSettings;
import dev.lifecycle.events.EventDelivery;
import dev.lifecycle.internal.Backoff;
import dev.lifecycle.internal.Baggage;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.internal.Permits;
import dev.lifecycle.queue.internal.Ending;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes one stored event to one handler, and again after each failure until its attempts are used up. */
final class HandlerJob extends EventJob {

    HandlerJob(EventParts parts, QueueRunner runner, StoredEntry row) {
        super(parts, runner, row);
    }

    @Override
    @Nullable
    String missing(EventHeader header) {
        String type = header.type();
        if (!parts.handlers().has(idOf(header))) {
            return "the handler " + header.handler();
        }
        return handlerOf(header) == null ? "the class " + type + " for the handler " + header.handler() : null;
    }

    @Override
    Permits permits(EventHeader header) {
        return parts.handlers().permitsOf(idOf(header));
    }

    private static String idOf(EventHeader header) {
        return String.valueOf(header.handler());
    }

    private @Nullable Subscriber handlerOf(EventHeader header) {
        return parts.handlers().find(idOf(header), header.type());
    }

    @Override
    void handle(EventHeader header) {
        Subscriber handler = handlerOf(header);
        if (handler == null) {
            postponeFor("the handler " + header.handler());
            return;
        }
        Object payload;
        try {
            payload = handler.takesPayload() ? payload(header) : null;
        } catch (RuntimeException unreadable) {
            // A newer replica may have written it, with a constant that this one lacks, and will get the queue.
            failed(handler, header, null, unreadable);
            return;
        }
        if (!beginHandling()) {
            return;
        }
        var delivery = new EventDelivery(eventId(), header.failures() + 1, header.repeat() || mayBeRepeat());
        var writes = new HandlerWrites();
        CompletableFuture<?> result = writes.during(() -> CurrentDelivery.during(
                delivery, header, () -> handler.invoke(header.event(), payload, header.trace())));
        if (!result.isDone()) {
            onInterruption(() -> result.cancel(true));
        }
        result.whenComplete((value, failure) -> {
            if (failure == null) {
                settle();
                writes.end().whenComplete((nothing, refusal) -> {
                    if (refusal == null) {
                        finish(Ending.DONE);
                    } else {
                        failed(handler, header, payload, refusal);
                    }
                });
            } else if (interruption() == null) {
                failed(handler, header, payload, Failures.unwrap(failure));
            }
        });
    }

    private void failed(Subscriber handler, EventHeader header, @Nullable Object payload, Throwable cause) {
        settle();
        Baggage.run(header.baggage(), () -> handler.reportFailure(header.event(), payload, cause));
        retryOrFail(header, HandlerDirectory.retriesOf(handler), cause);
    }

    /**
     * The failure counts only once the storage has shown that it works, since the handler may have failed for the same
     * outage. An entry with a key waits in its place, which holds that key. Any other waits in the storage.
     */
    private void retryOrFail(EventHeader header, SubscriptionSettings.Durable settings, Throwable cause) {
        int failures = header.failures() + 1;
        Duration delay = settings.backoff().after(failures);
        EventHeader next = header.postponed(failures, parts.clock().millis() + delay.toMillis(), true);
        boolean last = failures >= settings.attempts();
        boolean keepsPlace = !last && row().lane() != null;
        runner.request(store -> {
                    if (hasMetStorageOutage()) {
                        return false;
                    }
                    if (keepsPlace) {
                        store.rewrite(row().position(), parts.codec().join(next, body()));
                    } else {
                        store.probe();
                    }
                    return true;
                })
                .whenComplete((counts, refusal) -> {
                    if (refusal != null || !counts) {
                        rerunAfter(parts.threads().after(Backoff.NETWORK.first()));
                    } else if (last) {
                        fail(cause);
                    } else if (keepsPlace) {
                        setHeader(next);
                        await(next, null, this::rerunAfter);
                    } else {
                        stageAgain(next);
                    }
                });
    }
}
