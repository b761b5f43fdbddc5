package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.queue.spi.QueueStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Collects what other threads want written, so that the inbox's thread commits it in groups. Thread-safe. */
final class Mailbox {

    /** Updates from an adapter, and its wait for them to be safe. */
    record Arrival(List<? extends IncomingUpdate> updates, CompletableFuture<Void> safe) {}

    /** A new attempt count, and the wait for its commit. */
    record Attempts(long position, int count, CompletableFuture<Void> committed) {}

    /** A call on the store from another thread. */
    record Request<T>(Function<QueueStore, T> call, CompletableFuture<T> result) {}

    /** What has been collected. */
    static final class Contents {
        final List<Arrival> arrivals = new ArrayList<>();
        final List<Attempts> attempts = new ArrayList<>();
        final List<Request<?>> requests = new ArrayList<>();
        final List<Delivery> finished = new ArrayList<>();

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
    private final Contents contents = new Contents();
    private final long lingerNanos;
    private long firstFinishAt;
    private boolean due;
    private boolean writable;
    private boolean takingArrivals;

    /**
     * Creates one that refuses everything but finishes.
     *
     * @param linger how long a finish waits for a commit to share. A crash repeats the updates finished in that time.
     */
    Mailbox(Duration linger) {
        this.lingerNanos = linger.toNanos();
    }

    void admit(boolean writes, boolean arrivals) {
        locked(() -> {
            writable = writes;
            takingArrivals = arrivals;
        });
    }

    CompletableFuture<Void> store(List<? extends IncomingUpdate> updates) {
        var safe = new CompletableFuture<Void>();
        return post(() -> takingArrivals && contents.arrivals.add(new Arrival(updates, safe)), safe);
    }

    CompletableFuture<Void> recordAttempts(long position, int count) {
        var committed = new CompletableFuture<Void>();
        return post(() -> writable && contents.attempts.add(new Attempts(position, count, committed)), committed);
    }

    <T> CompletableFuture<T> request(Function<QueueStore, T> call) {
        var result = new CompletableFuture<T>();
        return post(() -> writable && contents.requests.add(new Request<>(call, result)), result);
    }

    private <T> CompletableFuture<T> post(BooleanSupplier add, CompletableFuture<T> result) {
        locked(() -> {
            if (add.getAsBoolean()) {
                wake();
            } else {
                result.completeExceptionally(refusal());
            }
        });
        return result;
    }

    static IllegalStateException refusal() {
        return new IllegalStateException(
                "The inbox is not open: the bot is stopped or stands by, or its storage is full or unreachable");
    }

    void recordFinish(Delivery delivery) {
        locked(() -> {
            contents.finished.add(delivery);
            if (contents.finished.size() == 1) {
                firstFinishAt = System.nanoTime();
                changed.signal();
            } else if (contents.finished.size() == FINISHES_WORTH_A_COMMIT) {
                wake();
            }
        });
    }

    /** Ends the current or next {@link #await}. */
    void wake() {
        locked(() -> {
            due = true;
            changed.signal();
        });
    }

    /** Waits until a commit is due, or for that long. */
    void await(long nanos) throws InterruptedException {
        long end = System.nanoTime() + nanos;
        lock.lock();
        try {
            while (!due) {
                long now = System.nanoTime();
                long wait = contents.finished.isEmpty()
                        ? end - now
                        : Math.min(end - now, firstFinishAt + lingerNanos - now);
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

    void moveTo(Contents taken) {
        locked(() -> {
            taken.arrivals.addAll(contents.arrivals);
            taken.attempts.addAll(contents.attempts);
            taken.requests.addAll(contents.requests);
            taken.finished.addAll(contents.finished);
            contents.clearAwaited();
            contents.finished.clear();
        });
    }

    private void locked(Runnable step) {
        lock.lock();
        try {
            step.run();
        } finally {
            lock.unlock();
        }
    }
}
