package dev.lifecycle.queue.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.internal.PendingWrites.Arrival;
import dev.lifecycle.queue.internal.PendingWrites.Attempts;
import dev.lifecycle.queue.internal.PendingWrites.Request;
import dev.lifecycle.queue.internal.store.RowLocks;
import dev.lifecycle.queue.spi.FinishEffect;
import dev.lifecycle.queue.spi.LockLostException;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes a queue's pending arrivals and finishes in one transaction, so that they share a disk flush, and then tells
 * those who wait. If the storage rejects the transaction for a value in it, only the entry with that value fails. Used by
 * the queue's thread only.
 */
final class QueueCommitter<T> {

    private static final Logger log = LoggerFactory.getLogger(QueueCommitter.class);
    private static final int LONGEST_ERROR_MESSAGE = 1000;

    private final PendingWrites.Batch<T> pending = new PendingWrites.Batch<>();

    /** By id. A store that is not durable calls an entry safe only once it is finished. */
    private final Map<String, CompletableFuture<Void>> finishesAwaited = new HashMap<>();

    private final PendingWrites<T> writes;
    private final QueueStore store;
    private final Window<Job> window;
    private final Lanes lanes;
    private final JobFactory<T> jobs;
    private final QueueThreads threads;
    private final boolean durable;

    QueueCommitter(QueueParts<T> parts, PendingWrites<T> writes, Window<Job> window, Lanes lanes) {
        this.writes = writes;
        this.store = parts.store();
        this.window = window;
        this.lanes = lanes;
        this.jobs = parts.jobs();
        this.threads = parts.threads();
        this.durable = parts.durable();
    }

    /** Whether a failure of the store is one of the storage as a whole, and not of the one call. */
    private static boolean isOutage(RuntimeException failure) {
        return failure instanceof StorageException
                || failure instanceof LockLostException
                || failure instanceof SetupException;
    }

    /** After a throw, what was not written is still pending, and the next call writes it. */
    void commit() {
        writes.moveTo(pending);
        List<NewEntry<T>> arrived = new ArrayList<>();
        pending.arrivals.forEach(arrival -> arrived.addAll(arrival.entries()));
        if (tryWrite(pending.attempts, pending.finished, arrived) == null) {
            pending.attempts.clear();
            pending.finished.clear();
        } else {
            writeOneByOne(arrived);
        }
    }

    /** Tells those who offered entries what the last commit has made safe, and answers the requests. */
    void confirm() {
        pending.arrivals.forEach(this::confirm);
        pending.arrivals.clear();
        while (!pending.requests.isEmpty()) {
            answer(pending.requests.getFirst());
            pending.requests.removeFirst();
        }
    }

    /** Fails all who wait for a commit. */
    void refuse(Throwable cause) {
        writes.moveTo(pending);
        pending.refuse(cause);
    }

    /** Fails all who wait for anything, as nothing more will be committed. */
    void close() {
        refuse(writes.refusal());
        finishesAwaited.values().forEach(finish -> finish.completeExceptionally(writes.refusal()));
    }

    private void writeOneByOne(List<NewEntry<T>> arrived) {
        requireWritten(tryWrite(pending.attempts, List.of(), List.of()));
        pending.attempts.clear();
        while (!pending.finished.isEmpty()) {
            writeFinish(pending.finished.get(0));
            pending.finished.remove(0);
        }
        for (NewEntry<T> entry : arrived) {
            RuntimeException rejection = tryWrite(List.of(), List.of(), List.of(entry));
            if (rejection != null) {
                keepAsFailed(entry.row(), rejection);
            }
        }
    }

    private void writeFinish(Job job) {
        RuntimeException rejection = tryWrite(List.of(), List.of(job), List.of());
        if (rejection == null) {
            return;
        }
        if (RowLocks.caused(rejection)) {
            threads.after(LockedNames.PAUSE).thenRun(() -> writes.recordFinish(job));
            return;
        }
        log.error("The storage rejected the result of {}; it is kept among the failed ones", job, rejection);
        requireWritten(failWithoutEffects(job.rows(), job.handlerName(), rejection));
        forget(job, Ending.FAILED);
    }

    /** Stores an entry that was rejected as it is under an id of plain characters, if need be without its payload. */
    private void keepAsFailed(StoredEntry row, RuntimeException rejection) {
        String id = "rejected-" + UUID.nameUUIDFromBytes(row.id().getBytes(StandardCharsets.UTF_8));
        log.error("The storage rejected an entry; it is kept among the failed ones as {}", id, rejection);
        List<StoredEntry> stored = new ArrayList<>();
        Function<byte[], @Nullable RuntimeException> append = payload -> rejectionOf(() -> {
            QueueChanges changes = QueueChanges.none();
            changes.arrived().add(new StoredEntry(0, id, null, payload, 0, row.receivedAtMillis()));
            stored.addAll(store.write(changes));
        });
        if (append.apply(row.payload()) != null) {
            requireWritten(append.apply(new byte[0]));
        }
        requireWritten(failWithoutEffects(stored, null, rejection));
        jobs.dropped(Ending.FAILED, stored.size());
    }

    private @Nullable RuntimeException failWithoutEffects(
            List<StoredEntry> rows, @Nullable String handler, RuntimeException rejection) {
        QueueChanges changes = QueueChanges.none();
        for (StoredEntry row : rows) {
            // The message may quote the very value that was rejected.
            String plain = Objects.toString(rejection.getMessage(), "").replaceAll("[^ -~]", "?");
            changes.finished().add(row.position());
            changes.failed().put(row.position(), describe(row, handler, rejection, plain));
        }
        return rejectionOf(() -> store.write(changes));
    }

    /** A storage that rejects a write with none of the application's values in it cannot be used at all. */
    private static void requireWritten(@Nullable RuntimeException rejection) {
        if (rejection != null) {
            throw new StorageException("The storage rejects every write: " + rejection.getMessage(), rejection);
        }
    }

    private static @Nullable RuntimeException rejectionOf(Runnable call) {
        try {
            call.run();
            return null;
        } catch (RuntimeException failure) {
            if (isOutage(failure)) {
                throw failure;
            }
            return failure;
        }
    }

    /** Commits these together and acts on that, or else gives the reason why they were rejected. An outage is thrown. */
    private @Nullable RuntimeException tryWrite(
            List<Attempts> attempts, List<Job> finished, List<NewEntry<T>> offered) {
        Map<String, NewEntry<T>> byId = new LinkedHashMap<>();
        offered.forEach(entry -> byId.putIfAbsent(entry.row().id(), entry));
        List<StoredEntry> stored = new ArrayList<>();
        RuntimeException rejection = rejectionOf(() -> {
            QueueChanges changes = changes(attempts, finished, byId.values());
            if (!changes.isEmpty()) {
                stored.addAll(store.write(changes));
            }
        });
        if (rejection != null) {
            finished.forEach(Job::rolledBack);
            return rejection;
        }
        attempts.forEach(record -> record.committed().complete(null));
        finished.forEach(job -> forget(job, job.ending));
        if (stored.size() < offered.size()) {
            jobs.dropped(Ending.DUPLICATE, offered.size() - stored.size());
        }
        for (StoredEntry row : stored) {
            if (!durable) {
                finishesAwaited.put(row.id(), new CompletableFuture<>());
            }
            NewEntry<T> entry = requireNonNull(byId.get(row.id()));
            window.stored(row, entry.urgent(), same -> jobs.newJob(same, entry.item()));
        }
        return null;
    }

    private QueueChanges changes(List<Attempts> attempts, List<Job> finished, Collection<NewEntry<T>> arrived) {
        QueueChanges changes = QueueChanges.none();
        arrived.forEach(entry -> changes.arrived().add(entry.row()));
        attempts.forEach(record -> changes.attempts().put(record.position(), record.count()));
        for (Job job : finished) {
            Throwable failure = job.failure;
            for (StoredEntry row : job.rows()) {
                changes.finished().add(row.position());
                if (failure != null) {
                    changes.failed().put(row.position(), describe(row, job.handlerName(), failure, job.failureMessage));
                }
            }
            List<FinishEffect> effects = job.effects(job.ending);
            if (!effects.isEmpty()) {
                changes.effects().put(job.row().position(), effects);
            }
        }
        return changes;
    }

    private FailedEntry describe(StoredEntry row, @Nullable String handler, Throwable failure, String message) {
        String start = message.substring(0, Math.min(message.length(), LONGEST_ERROR_MESSAGE));
        return new FailedEntry(
                row.id(), threads.clock().instant(), failure.getClass().getName(), start, row.lane(), handler);
    }

    private void forget(Job job, Ending how) {
        List<StoredEntry> rows = job.rows();
        job.committed(how, rows.size());
        for (StoredEntry row : rows) {
            window.remove(row.position());
            lanes.forgetFinished(row.position());
            CompletableFuture<Void> awaited = finishesAwaited.remove(row.id());
            if (awaited != null) {
                awaited.complete(null);
            }
        }
    }

    private void confirm(Arrival<T> arrival) {
        if (durable) {
            arrival.safe().complete(null);
            return;
        }
        CompletableFuture<?>[] unfinished = arrival.entries().stream()
                .map(entry -> finishesAwaited.get(entry.row().id()))
                .filter(Objects::nonNull)
                .toArray(CompletableFuture[]::new);
        Futures.relay(CompletableFuture.allOf(unfinished), arrival.safe());
    }

    private <R> void answer(Request<R> request) {
        RuntimeException rejection =
                rejectionOf(() -> request.result().complete(request.call().apply(store)));
        if (rejection != null) {
            request.result().completeExceptionally(rejection);
        }
    }
}
