package dev.lifecycle.queue.internal;

import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StagedDue;
import dev.lifecycle.queue.spi.StagingChange.Priority;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/**
 * Moves a queue's staged entries into it when they are due and memory has room. A writer in this process says when there
 * are some; those of other processes are found by a poll. Used by the queue's thread, but for {@link #notice}.
 */
final class Admission {

    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
    private static final int MOST_AT_ONCE = 500;

    /** When that many came at once, more are let gather for a moment, so that they share the cost of a commit. */
    private static final int ENTRIES_THAT_SHOW_LOAD = 3;

    private static final long GATHERING_NANOS = Duration.ofMillis(5).toNanos();

    /** At thousands a second, commits take a good part of the database's time, so the entries gather for longer. */
    private static final int ENTRIES_THAT_SHOW_HEAVY_LOAD = 20;

    private static final long LONG_GATHERING_NANOS = Duration.ofMillis(20).toNanos();

    /** After an entry was due and could not be taken, as an open transaction is replacing it. */
    private static final long SKIPPED_PAUSE_MILLIS = 50;

    /** What is known of the staged entries of one priority. */
    private static final class Known {
        final AtomicBoolean someAreReady = new AtomicBoolean();
        final AtomicLong nextDueMillis = new AtomicLong(Long.MAX_VALUE);
    }

    private final Known normal = new Known();
    private final Known bulk = new Known();
    private final QueueStore store;
    private final Window<Job> window;
    private final JobFactory<?> jobs;
    private final QueueThreads threads;
    private final Runnable wake;
    private volatile long gatherUntilNanos = System.nanoTime();
    private long nextPollNanos = System.nanoTime();
    private CompletableFuture<Void> alarm = CompletableFuture.completedFuture(null);
    private long alarmAtMillis = Long.MAX_VALUE;
    private volatile boolean holdingTimed;

    Admission(QueueStore store, Window<Job> window, JobFactory<?> jobs, QueueThreads threads, Runnable wake) {
        this.jobs = jobs;
        this.store = store;
        this.window = window;
        this.threads = threads;
        this.wake = wake;
    }

    /** Notes that an entry has been staged. Thread-safe. */
    void notice(Priority priority, long dueAtMillis) {
        Known known = known(priority);
        boolean isNews = dueAtMillis == 0
                ? !known.someAreReady.getAndSet(true)
                : known.nextDueMillis.getAndAccumulate(dueAtMillis, Math::min) > dueAtMillis;
        if (isNews) {
            wake.run();
        }
    }

    void admit() {
        holdingTimed = jobs.holdsTimedEntries();
        if (System.nanoTime() - gatherUntilNanos < 0) {
            return;
        }
        if (System.nanoTime() - nextPollNanos >= 0) {
            poll();
        }
        for (Priority priority : Priority.values()) {
            if (canAdmit(priority)) {
                admit(priority);
            }
        }
        setAlarm();
    }

    /** How long the queue's thread may sleep before {@link #admit} has work, unless it is woken. */
    long patienceNanos() {
        long now = System.nanoTime();
        boolean hasWork = canAdmit(Priority.NORMAL) || canAdmit(Priority.BULK);
        return Math.max(0, Math.max(gatherUntilNanos - now, hasWork ? 0 : nextPollNanos - now));
    }

    /** Whether entries are known to be due and still staged. */
    boolean hasDue() {
        return isDue(normal) || isDue(bulk);
    }

    /** Whether an entry's time has come, and {@link JobFactory#holdsTimedEntries} or a pause keeps it staged. Thread-safe. */
    boolean holdsBackDue() {
        return (holdingTimed || System.nanoTime() - gatherUntilNanos < 0)
                && normal.nextDueMillis.get() <= threads.clock().millis();
    }

    void close() {
        alarm.cancel(false);
    }

    private void admit(Priority priority) {
        Known known = known(priority);
        Instant now = Instant.ofEpochMilli(dueUntilMillis());
        int limit = Math.min(MOST_AT_ONCE, room(priority));
        // Both are reset before the query, so that an entry which commits after its snapshot sets them again.
        known.someAreReady.set(false);
        boolean wasTimed = known.nextDueMillis.getAndUpdate(due -> due <= now.toEpochMilli() ? Long.MAX_VALUE : due)
                <= now.toEpochMilli();
        long pollWasAt = nextPollNanos;
        // Should the query fail, the poll finds the entries again.
        nextPollNanos = System.nanoTime();
        List<StoredEntry> rows = priority == Priority.NORMAL && jobs.ordersAcrossPriorities()
                ? store.admitInLaneOrder(now, limit)
                : store.admit(priority, now, limit);
        rows.forEach(row -> jobs.admitted(row, priority));
        rows.forEach(window::admitted);
        if (rows.size() == limit) {
            known.someAreReady.set(true);
        } else if (rows.size() >= ENTRIES_THAT_SHOW_LOAD) {
            gatherUntilNanos = System.nanoTime()
                    + (rows.size() >= ENTRIES_THAT_SHOW_HEAVY_LOAD ? LONG_GATHERING_NANOS : GATHERING_NANOS);
            // More are expected, so their writers need not wake this thread meanwhile.
            known.someAreReady.set(true);
        }
        // Only the earliest due time was known, and its entry may have been removed since.
        long nextDue = wasTimed ? store.stagedDue().of(priority) : Long.MAX_VALUE;
        if (rows.isEmpty() && nextDue <= now.toEpochMilli()) {
            nextPollNanos += TimeUnit.MILLISECONDS.toNanos(SKIPPED_PAUSE_MILLIS);
        } else {
            known.nextDueMillis.accumulateAndGet(nextDue, Math::min);
            nextPollNanos = pollWasAt;
        }
    }

    private void poll() {
        StagedDue due = store.stagedDue();
        nextPollNanos = System.nanoTime() + POLL_INTERVAL.toNanos();
        for (Priority priority : Priority.values()) {
            known(priority).nextDueMillis.accumulateAndGet(due.of(priority), Math::min);
        }
    }

    private void setAlarm() {
        long now = threads.clock().millis();
        long next = LongStream.of(normal.nextDueMillis.get(), bulk.nextDueMillis.get())
                .filter(due -> due > now)
                .min()
                .orElse(Long.MAX_VALUE);
        if (next != alarmAtMillis || (alarm.isDone() && next != Long.MAX_VALUE)) {
            alarm.cancel(false);
            alarmAtMillis = next;
            if (next != Long.MAX_VALUE) {
                alarm = threads.after(Duration.ofMillis(next - now));
                alarm.thenRun(wake);
            }
        }
    }

    private boolean canAdmit(Priority priority) {
        return isDue(known(priority)) && room(priority) > 0;
    }

    private boolean isDue(Known known) {
        return known.someAreReady.get() || known.nextDueMillis.get() <= dueUntilMillis();
    }

    /** An entry without a due time is stored with 0, so it is never held. */
    private long dueUntilMillis() {
        return holdingTimed ? 0 : threads.clock().millis();
    }

    private int room(Priority priority) {
        return window.room(priority == Priority.BULK);
    }

    private Known known(Priority priority) {
        return priority == Priority.NORMAL ? normal : bulk;
    }
}
