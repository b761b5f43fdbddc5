package dev.lifecycle.queue.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.database.WriteRejectedException;
import dev.lifecycle.database.internal.CircuitBreaker;
import dev.lifecycle.internal.Backoff;
import dev.lifecycle.internal.ThreadContext;
import dev.lifecycle.internal.Threads;
import dev.lifecycle.queue.internal.store.RowLocks;
import dev.lifecycle.queue.spi.CallerTransaction;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.StagingChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stages entries for the queues of one storage: in the caller's transaction where that can be, and otherwise in a group
 * commit on a thread of its own. It tells the queues that run in this process, so that they start at once. Thread-safe.
 */
public final class StagingWriter {

    private static final int MOST_WAITING_CHANGES = 200_000;
    private static final long MOST_WAITING_BYTES = 64L << 20;
    private static final int CHANGES_PER_COMMIT = 2000;

    private static final Logger log = LoggerFactory.getLogger(StagingWriter.class);

    /** Changes that wait for a group commit. Those that are not patient fail in an outage. */
    private record Write(List<? extends StagingChange> changes, boolean patient, CompletableFuture<Void> stored) {

        long bytes() {
            return changes.stream()
                    .mapToLong(change -> change instanceof StagingChange.Put put ? put.payload().length : 0)
                    .sum();
        }
    }

    private final Map<String, DurableQueue<?>> running = new ConcurrentHashMap<>();
    private final QueueStorage storage;
    private final CircuitBreaker breaker;
    private final QueueThreads threads;
    private final Supplier<@Nullable CallerTransaction> transactions;
    private final ThreadPoolExecutor committer;

    /** Each stays here until it is stored or has failed. */
    @GuardedBy("this")
    private final Set<Write> waiting = new LinkedHashSet<>();

    /**
     * The writes that wait for the end of a transaction which they could not join, by its fate. They are not left to the
     * future's callbacks, which run in no set order.
     */
    @GuardedBy("this")
    private final IdentityHashMap<CompletableFuture<Boolean>, List<Write>> deferred = new IdentityHashMap<>();

    /** The fate that this thread's last deferred write waits for. */
    @SuppressWarnings("ThreadLocalUsage") // Each storage has an order of its own.
    private final ThreadLocal<CompletableFuture<Boolean>> lastDeferred = new ThreadLocal<>();

    @GuardedBy("this")
    private final LockedNames locked = new LockedNames();

    @GuardedBy("this")
    private int waitingChanges;

    @GuardedBy("this")
    private long waitingBytes;

    @GuardedBy("this")
    private boolean committing;

    @GuardedBy("this")
    private boolean closed;

    /**
     * Creates one with no thread yet.
     *
     * @param transactions gives the current thread's transaction, or null outside one
     */
    public StagingWriter(
            QueueStorage storage,
            CircuitBreaker breaker,
            QueueThreads threads,
            Supplier<@Nullable CallerTransaction> transactions) {
        this.storage = storage;
        this.breaker = breaker;
        this.threads = threads;
        this.transactions = transactions;
        this.committer = Threads.pool(1, threads.factory("staging"));
    }

    /** Has a queue of this process hear of what is staged for it, until the result is run. */
    public Runnable announceTo(String name, DurableQueue<?> queue) {
        running.put(name, queue);
        return () -> running.remove(name, queue);
    }

    /** Tells the queues of this process about changes that were committed in another way, such as with a finish. */
    public void announce(List<? extends StagingChange> committed) {
        for (StagingChange change : committed) {
            DurableQueue<?> queue = running.get(change.queue());
            if (queue != null && change instanceof StagingChange.Put put) {
                queue.noticeStaged(put.priority(), put.dueAtMillis());
            } else if (change instanceof StagingChange.Conditional condition) {
                announce(condition.changes());
            }
        }
    }

    /**
     * Stages the changes, all or none, after those of this thread's earlier calls. It blocks only for a statement in the
     * caller's transaction, whose failure it throws. Through an outage the changes wait in memory.
     *
     * @return completes, on a thread that must not be blocked, when they are committed. It fails with a {@link
     *     CancellationException} after a rollback, with a {@link RejectedExecutionException} if too much waits or this
     *     writer is closed, and with a {@link WriteRejectedException}.
     */
    public CompletableFuture<Void> stage(List<? extends StagingChange> changes) {
        return stage(changes, transactions.get());
    }

    /** As {@link #stage(List)}, in that transaction or in none, whichever this thread has. */
    public CompletableFuture<Void> stage(
            List<? extends StagingChange> changes, @Nullable CallerTransaction transaction) {
        return stage(changes, transaction, true);
    }

    /**
     * As {@link #stage(List)}, but it throws a refusal. Outside a transaction it blocks until the changes are committed,
     * and throws if that fails, as in an outage.
     */
    public void stageOrThrow(List<? extends StagingChange> changes) {
        stageOrThrow(changes, transactions.get());
    }

    /** As {@link #stageOrThrow(List)}, in that transaction or in none, whichever this thread has. */
    public void stageOrThrow(List<? extends StagingChange> changes, @Nullable CallerTransaction transaction) {
        CompletableFuture<Void> stored = stage(changes, transaction, transaction != null);
        if (transaction == null || stored.isCompletedExceptionally()) {
            try {
                stored.join();
            } catch (CompletionException wrapped) {
                if (!(wrapped.getCause() instanceof CancellationException)) {
                    throw wrapped.getCause() instanceof RuntimeException cause ? cause : wrapped;
                }
            }
        }
    }

    /** Completes when all that waits for a group commit now has been stored or has failed. */
    public synchronized CompletableFuture<Void> whenFlushed() {
        return CompletableFuture.allOf(waiting.stream().map(Write::stored).toArray(CompletableFuture[]::new))
                .exceptionally(failed -> null);
    }

    /** Fails all that waits or comes later, and tells how many changes waited. */
    public int close() {
        List<Write> lost;
        synchronized (this) {
            closed = true;
            lost = List.copyOf(waiting);
        }
        end(lost, new RejectedExecutionException("The storage was closed before this could be stored"));
        committer.shutdown();
        return lost.stream().mapToInt(write -> write.changes().size()).sum();
    }

    private CompletableFuture<Void> stage(
            List<? extends StagingChange> changes, @Nullable CallerTransaction transaction, boolean patient) {
        WriteBarrier barrier = ThreadContext.unitOfWork() instanceof WriteBarrier unit ? unit : null;
        catchUp();
        CompletableFuture<Void> stored;
        if (transaction == null) {
            stored = submit(new Write(changes, patient, new CompletableFuture<>()));
        } else if (storage.stageIn(transaction, changes)) {
            stored = transaction.fate().thenAccept(committed -> {
                if (!committed) {
                    throw rolledBack();
                }
                announce(changes);
            });
        } else {
            stored = defer(new Write(changes, patient, new CompletableFuture<>()), transaction.fate());
        }
        if (barrier != null && !stored.isDone()) {
            barrier.finishAfter(stored);
        }
        return stored;
    }

    private static CancellationException rolledBack() {
        return new CancellationException("The transaction was rolled back");
    }

    /** It is refused now or never: after the commit, its caller could no longer take back what led to it. */
    private CompletableFuture<Void> defer(Write write, CompletableFuture<Boolean> fate) {
        synchronized (this) {
            RuntimeException refusal = refusalOf(write);
            if (refusal != null) {
                return CompletableFuture.failedFuture(refusal);
            }
            deferred.computeIfAbsent(fate, same -> new ArrayList<>(1)).add(write);
        }
        lastDeferred.set(fate);
        fate.thenRun(() -> release(fate));
        return write.stored().copy();
    }

    /** Keeps this thread from overtaking its own writes, whose transaction another thread has only just ended. */
    private void catchUp() {
        CompletableFuture<Boolean> fate = lastDeferred.get();
        if (fate != null && fate.isDone()) {
            lastDeferred.remove();
            release(fate);
        }
    }

    private void release(CompletableFuture<Boolean> fate) {
        boolean committed = fate.join();
        List<Write> writes;
        synchronized (this) {
            writes = deferred.remove(fate);
            if (writes == null) {
                return;
            }
            if (committed && !closed) {
                for (Write write : writes) {
                    enqueue(write);
                }
                return;
            }
        }
        if (committed) {
            log.error("A transaction committed after the storage had closed, so what it left to be stored is lost");
        }
        end(writes, committed ? new RejectedExecutionException("The storage is closed") : rolledBack());
    }

    private synchronized CompletableFuture<Void> submit(Write write) {
        RuntimeException refusal = refusalOf(write);
        if (refusal != null) {
            return CompletableFuture.failedFuture(refusal);
        }
        enqueue(write);
        return write.stored().copy();
    }

    @GuardedBy("this")
    private @Nullable RuntimeException refusalOf(Write write) {
        if (closed) {
            return new RejectedExecutionException("The storage is closed");
        }
        if (!waiting.isEmpty()
                && (waitingChanges + write.changes().size() > MOST_WAITING_CHANGES
                        || waitingBytes + write.bytes() > MOST_WAITING_BYTES)) {
            return new RejectedExecutionException(
                    "%d entries of %d bytes already wait to be stored".formatted(waitingChanges, waitingBytes));
        }
        return !write.patient() && breaker.remainingCooldownNanos() > 0
                ? new StorageException("The storage is unreachable", breaker.failure())
                : null;
    }

    @GuardedBy("this")
    private void enqueue(Write write) {
        waiting.add(write);
        waitingChanges += write.changes().size();
        waitingBytes += write.bytes();
        beginCommitting();
    }

    private synchronized void beginCommitting() {
        if (!committing && !closed) {
            committing = true;
            committer.execute(this::commitAll);
        }
    }

    private void commitAll() {
        for (List<Write> group = nextGroup(); !group.isEmpty(); group = nextGroup()) {
            try {
                commit(group);
            } catch (StorageException | OutOfMemoryError outage) {
                end(impatient(), outage);
                long pause = Math.max(
                        breaker.remainingCooldownNanos(),
                        Backoff.NETWORK.first().toNanos());
                threads.after(Duration.ofNanos(pause)).thenRunAsync(this::commitAll, committer);
                return;
            }
        }
    }

    private void commit(List<Write> group) {
        List<StagingChange> changes = new ArrayList<>();
        group.forEach(write -> changes.addAll(write.changes()));
        try {
            breaker.call(() -> {
                storage.stage(changes);
                return true;
            });
        } catch (StorageException outage) {
            throw outage;
        } catch (RuntimeException rejection) {
            if (group.size() == 1 && RowLocks.caused(rejection)) {
                pause(group.get(0));
            } else if (group.size() == 1) {
                log.error("The storage rejected an entry of {}", changes.get(0).queue(), rejection);
                end(group, rejection);
            } else {
                for (Write write : group) {
                    if (!isPaused(write)) {
                        commit(List.of(write));
                    }
                }
            }
            return;
        }
        announce(changes);
        end(group, null);
    }

    private synchronized void pause(Write write) {
        CompletableFuture<Void> over = threads.after(LockedNames.PAUSE);
        locked.pause(write.changes(), over);
        over.thenRun(this::beginCommitting);
    }

    private synchronized boolean isPaused(Write write) {
        return locked.holdBack(write.changes());
    }

    private synchronized List<Write> nextGroup() {
        locked.endPausesThatAreOver();
        List<Write> group = new ArrayList<>();
        int changes = 0;
        for (Iterator<Write> next = waiting.iterator(); next.hasNext() && changes < CHANGES_PER_COMMIT; ) {
            Write write = next.next();
            if (!locked.holdBack(write.changes())) {
                group.add(write);
                changes += write.changes().size();
            }
        }
        committing = !group.isEmpty();
        return group;
    }

    private synchronized List<Write> impatient() {
        return waiting.stream().filter(write -> !write.patient()).toList();
    }

    private void end(List<Write> writes, @Nullable Throwable failure) {
        synchronized (this) {
            for (Write write : writes) {
                if (waiting.remove(write)) {
                    waitingChanges -= write.changes().size();
                    waitingBytes -= write.bytes();
                }
            }
        }
        for (Write write : writes) {
            if (failure == null) {
                write.stored().complete(null);
            } else {
                write.stored().completeExceptionally(failure);
            }
        }
    }
}
