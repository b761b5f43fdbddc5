package dev.lifecycle.bot.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.internal.Mailbox.Arrival;
import dev.lifecycle.bot.internal.Mailbox.Request;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Writes what the mailbox collected in one transaction, then tells those who wait. Used by the inbox's thread only. */
final class Committer {

    private static final int LONGEST_ERROR_MESSAGE = 1000;

    private final Mailbox.Contents pending = new Mailbox.Contents();
    private final Map<String, CompletableFuture<Void>> finishesAwaited = new HashMap<>();
    private final Mailbox mailbox;
    private final QueueStore store;
    private final Window window;
    private final Lanes lanes;
    private final boolean durable;

    Committer(Mailbox mailbox, QueueStore store, Window window, Lanes lanes, boolean durable) {
        this.mailbox = mailbox;
        this.store = store;
        this.window = window;
        this.lanes = lanes;
        this.durable = durable;
    }

    /** After a throw everything is still pending, and the next call writes it again. */
    void commit() {
        mailbox.moveTo(pending);
        Map<String, IncomingUpdate> arrived = new LinkedHashMap<>();
        int offered = 0;
        for (Arrival arrival : pending.arrivals) {
            offered += arrival.updates().size();
            arrival.updates().forEach(update -> arrived.putIfAbsent(update.id(), update));
        }
        QueueChanges changes = changes(arrived.values());
        List<StoredEntry> stored = changes.isEmpty() ? List.of() : store.write(changes);

        pending.attempts.forEach(record -> record.committed().complete(null));
        pending.attempts.clear();
        pending.finished.forEach(this::forget);
        pending.finished.clear();
        lanes.count(Outcome.DUPLICATE, offered - stored.size());
        for (StoredEntry row : stored) {
            if (!durable) {
                finishesAwaited.put(row.id(), new CompletableFuture<>());
            }
            window.stored(row, requireNonNull(arrived.get(row.id())));
        }
    }

    /** Tells the adapters what the last commit has made safe, and answers the requests. */
    void confirm() {
        pending.arrivals.forEach(this::confirm);
        pending.arrivals.clear();
        while (!pending.requests.isEmpty()) {
            answer(pending.requests.get(0));
            pending.requests.remove(0);
        }
    }

    /** Fails all who wait for a commit. */
    void refuse(Throwable cause) {
        mailbox.moveTo(pending);
        pending.refuse(cause);
    }

    /** Fails all who wait for anything, as nothing more will be committed. */
    void close() {
        refuse(Mailbox.refusal());
        finishesAwaited.values().forEach(finish -> finish.completeExceptionally(Mailbox.refusal()));
    }

    private QueueChanges changes(Collection<IncomingUpdate> updates) {
        long now = System.currentTimeMillis();
        QueueChanges changes = QueueChanges.none();
        for (IncomingUpdate update : updates) {
            changes.arrived().add(new StoredEntry(0, update.id(), laneOf(update), update.payload(), 0, now));
        }
        pending.attempts.forEach(record -> changes.attempts().put(record.position(), record.count()));
        for (Delivery delivery : pending.finished) {
            Throwable failure = delivery.failure;
            for (StoredEntry row : delivery.rows()) {
                changes.finished().add(row.position());
                if (failure != null) {
                    changes.failed().put(row.position(), describe(row.id(), failure, now));
                }
            }
            if (!delivery.sessionChanges.isEmpty()) {
                changes.effects().put(delivery.row.position(), List.copyOf(delivery.sessionChanges));
            }
        }
        return changes;
    }

    private @Nullable String laneOf(IncomingUpdate update) {
        return lanes.isUrgent(update) ? null : Inbox.orderedBy(update);
    }

    private static FailedEntry describe(String id, Throwable failure, long now) {
        // PostgreSQL refuses a NUL in text, which would make this transaction fail for ever.
        String message = Objects.toString(failure.getMessage(), "").replace('\0', ' ');
        return new FailedEntry(
                id,
                Instant.ofEpochMilli(now),
                failure.getClass().getName(),
                message.substring(0, Math.min(message.length(), LONGEST_ERROR_MESSAGE)));
    }

    private void forget(Delivery finished) {
        for (StoredEntry row : finished.rows()) {
            window.remove(row.position());
            CompletableFuture<Void> awaited = finishesAwaited.remove(row.id());
            if (awaited != null) {
                awaited.complete(null);
            }
        }
        lanes.uncommitted.committed(finished);
    }

    private void confirm(Arrival arrival) {
        if (durable) {
            arrival.safe().complete(null);
            return;
        }
        CompletableFuture<?>[] unfinished = arrival.updates().stream()
                .map(update -> finishesAwaited.get(update.id()))
                .filter(Objects::nonNull)
                .toArray(CompletableFuture[]::new);
        Futures.relay(CompletableFuture.allOf(unfinished), arrival.safe());
    }

    private <T> void answer(Request<T> request) {
        request.result().complete(request.call().apply(store));
    }
}
