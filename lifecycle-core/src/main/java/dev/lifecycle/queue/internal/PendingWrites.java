package dev.lifecycle.queue.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.queue.spi.QueueStore;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;

/** Collects what other threads want of a queue's store, so that the queue's thread commits it in groups. Thread-safe. */
final class PendingWrites<T> {

    /** Offered entries, and the wait for them to be safe. */
    record Arrival<T>(List<NewEntry<T>> entries, CompletableFuture<Void> safe) {}

    /** A new attempt count, and the wait for its commit. */
    record Attempts(long position, int count, CompletableFuture<Void> committed) {}

    /** A call on the store from another thread. */
    record Request<R>(Function<QueueStore, R> call, CompletableFuture<R> result) {}

    /** What has been collected. Not thread-safe. */
    static final class Batch<T> {
        final List<Arrival<T>> arrivals = new ArrayList<>();
        final List<Attempts> attempts = new ArrayList<>();
        final Deque<Request<?>> requests = new ArrayDeque<>();
        final List<Job> finished = new ArrayList<>();

        /** Fails all that somebody waits for. Finishes are kept, to be written later. */
        void refuse(Throwable cause) {
            arrivals.forEach(arrival -> arrival.safe().completeExceptionally(cause));
            attempts.forEach(record -> record.committed().completeExceptionally(cause));
            requests.forEach(request -> request.result().completeExceptionally(cause));
            clearAwaited();
        }

        private void clearAwaited() {
            arrivals.clear();
            attempts.clear();
            requests.clear();
        }
    }

    private static final int FINISHES_WORTH_A_COMMIT = 256;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final String queue;
    private final long lingerNanos;

    @GuardedBy("lock")
    private final Batch<T> batch = new Batch<>();

    @GuardedBy("lock")
    private long firstFinishAt;

    @GuardedBy("lock")
    private boolean due;

    @GuardedBy("lock")
    private boolean takingRequests;

    @GuardedBy("lock")
    private boolean takingArrivals;

    /**
     * Creates one that refuses everything but finishes.
     *
     * @param linger how long a finish waits for a commit to share. A crash repeats the jobs finished in that time.
     */
    PendingWrites(String queue, Duration linger) {
        this.queue = queue;
        this.lingerNanos = linger.toNanos();
    }

    /** Sets what is taken from now on. Attempt counts go with the requests. */
    void take(boolean requests, boolean arrivals) {
        lock.lock();
        try {
            takingRequests = requests;
            takingArrivals = arrivals;
        } finally {
            lock.unlock();
        }
    }

    CompletableFuture<Void> offer(List<NewEntry<T>> entries) {
        var safe = new CompletableFuture<Void>();
        return post(true, into -> into.arrivals.add(new Arrival<>(entries, safe)), safe);
    }

    CompletableFuture<Void> recordAttempts(long position, int count) {
        var committed = new CompletableFuture<Void>();
        return post(false, into -> into.attempts.add(new Attempts(position, count, committed)), committed);
    }

    <R> CompletableFuture<R> request(Function<QueueStore, R> call) {
        var result = new CompletableFuture<R>();
        return post(false, into -> into.requests.add(new Request<>(call, result)), result);
    }

    private <R> CompletableFuture<R> post(boolean arrival, Consumer<Batch<T>> add, CompletableFuture<R> result) {
        lock.lock();
        try {
            if (!(arrival ? takingArrivals : takingRequests)) {
                return CompletableFuture.failedFuture(refusal());
            }
            add.accept(batch);
            wake();
            return result;
        } finally {
            lock.unlock();
        }
    }

    IllegalStateException refusal() {
        return new IllegalStateException("Could not use " + queue
                + ", which is not open: this process is stopped or stands by, or the storage is full or unreachable");
    }

    void recordFinish(Job job) {
        lock.lock();
        try {
            batch.finished.add(job);
            if (batch.finished.size() == 1) {
                firstFinishAt = System.nanoTime();
                changed.signal();
            } else if (batch.finished.size() == FINISHES_WORTH_A_COMMIT) {
                wake();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Ends the current or next {@link #await}. */
    void wake() {
        lock.lock();
        try {
            due = true;
            changed.signal();
        } finally {
            lock.unlock();
        }
    }

    /** Waits until a commit is due, or for that long. */
    void await(long nanos) throws InterruptedException {
        long end = System.nanoTime() + nanos;
        lock.lock();
        try {
            while (!due) {
                long now = System.nanoTime();
                long wait =
                        batch.finished.isEmpty() ? end - now : Math.min(end - now, firstFinishAt + lingerNanos - now);
                if (wait <= 0) {
                    break;
                }
                changed.awaitNanos(wait);
            }
            due = false;
        } finally {
            lock.unlock();
        }
    }

    void moveTo(Batch<T> taken) {
        lock.lock();
        try {
            taken.arrivals.addAll(batch.arrivals);
            taken.attempts.addAll(batch.attempts);
            taken.requests.addAll(batch.requests);
            taken.finished.addAll(batch.finished);
            batch.clearAwaited();
            batch.finished.clear();
        } finally {
            lock.unlock();
        }
    }
}
