package dev.lifecycle.queue.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.internal.Backoff;
import dev.lifecycle.internal.KeyedExecutor;
import dev.lifecycle.queue.spi.StoredEntry;
import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one queue's jobs on the workers, each lane in order, and records their ends. Thread-safe. */
final class Lanes {

    private static final Logger log = LoggerFactory.getLogger(Lanes.class);

    private final KeyedExecutor<String> inOrder = new KeyedExecutor<>(Runnable::run, Integer.MAX_VALUE);

    /** The jobs that have left the state QUEUED and are not over. Additions and {@link #endOfStarted} lock it. */
    private final Set<Job> started = ConcurrentHashMap.newKeySet();

    /** The positions that another job has finished, until that is committed. A job of their own must not start. */
    private final Set<Long> finishedByOthers = ConcurrentHashMap.newKeySet();

    private final Set<TimedCall> timedCalls = ConcurrentHashMap.newKeySet();
    private final AtomicInteger generation = new AtomicInteger();
    private final QueueThreads threads;
    private final CrashIsolation crashIsolation;
    private final PendingWrites<?> writes;
    private final String timeoutSetting;
    private final boolean recordsStarts;
    private volatile boolean halted;

    Lanes(QueueThreads threads, PendingWrites<?> writes, String timeoutSetting, boolean recordsStarts) {
        this.recordsStarts = recordsStarts;
        this.threads = threads;
        this.crashIsolation = threads.crashIsolation;
        this.writes = writes;
        this.timeoutSetting = timeoutSetting;
    }

    String timeoutSetting() {
        return timeoutSetting;
    }

    Collection<Job> started() {
        return started;
    }

    Collection<TimedCall> timedCalls() {
        return timedCalls;
    }

    void submit(Job job) {
        job.attach(this, generation.get());
        job.loaded();
        String lane = job.row().lane();
        if (lane == null || job.isUrgent()) {
            schedule(job);
        } else {
            inOrder.submit(lane, () -> schedule(job));
        }
    }

    /** Keeps everything that was submitted so far from starting. One step does it for all, so no lane skips ahead. */
    void withdrawQueued() {
        generation.incrementAndGet();
    }

    /** As {@link #withdrawQueued}, but a job that has started does not take it for an outage of the storage. */
    void withdrawQueuedWithoutOutage() {
        synchronized (started) {
            int before = generation.getAndIncrement();
            started.stream().filter(job -> job.generation == before).forEach(job -> job.generation = before + 1);
        }
    }

    boolean hasWithdrawnSince(Job job) {
        return job.generation != generation.get();
    }

    boolean isHalted() {
        return halted;
    }

    /** Starts nothing from now on, and gives a future for the end of what has started. */
    CompletableFuture<Void> halt() {
        halted = true;
        started.forEach(this::abandonIfBackingOff);
        return endOfStarted();
    }

    /** Under the lock, so a job that starts meanwhile is either among these, or sees why it should not start. */
    CompletableFuture<Void> endOfStarted() {
        synchronized (started) {
            return CompletableFuture.allOf(started.stream().map(job -> job.over).toArray(CompletableFuture[]::new));
        }
    }

    /** Interrupts what has started, and leaves it stored. What a user has cancelled is finished, and never runs again. */
    void abandon() {
        for (Job job : started) {
            if (job.machine.abandon()) {
                log.warn("The drain's deadline has passed with {} unfinished; it stays stored", job);
                job.runInterruptionAction(threads.callbacks());
                release(job);
            } else if (job.interruption() == Interruption.CANCELLED) {
                finish(job, Ending.CANCELLED, null);
            }
        }
    }

    private CompletableFuture<Void> schedule(Job job) {
        CompletableFuture<?> ready = mustNotStart(job) ? null : job.readiness();
        if (ready == null) {
            dispatch(job);
        } else {
            job.awaited = ready;
            ready.whenComplete((any, cancelled) -> dispatch(job));
            if (mustNotStart(job)) {
                // The withdrawal may have come too early to see what the job waits for.
                ready.cancel(false);
            }
        }
        return job.over;
    }

    private void dispatch(Job job) {
        if (mustNotStart(job)) {
            withdraw(job);
        } else if (CrashIsolation.isSuspect(job)) {
            StoredEntry row = job.row();
            crashIsolation.queue(
                    job, () -> handToWorker(job), () -> writes.recordAttempts(row.position(), row.attempts()));
        } else {
            handToWorker(job);
        }
    }

    private void handToWorker(Job job) {
        threads.run(job, () -> start(job));
    }

    private void start(Job job) {
        Runnable retry = () -> handToWorker(job);
        if (crashIsolation.holdsBack(job, retry)) {
            return;
        }
        boolean starts = recordStart(job);
        synchronized (started) {
            // Asked again, as the record has taken a while.
            if (starts && crashIsolation.holdsBack(job, retry)) {
                return;
            }
            starts = starts
                    && !mustNotStart(job)
                    && job.machine.move(JobState.QUEUED, JobState.PREPARING)
                    && started.add(job);
        }
        if (!starts) {
            withdraw(job);
        } else if (CrashIsolation.isGivenUp(job)) {
            runStep(job, () -> {
                job.givingUp();
                job.fail(new IllegalStateException("The process died each time that this was handled"));
            });
        } else {
            runStep(job, job::run);
        }
    }

    /**
     * Stores the attempt count of an entry that has met a crash, before its handler runs. False if the queue is
     * suspended; the entry will then be loaded again.
     */
    private boolean recordStart(Job job) {
        int attempts = job.row().attempts();
        if (attempts == 0 || !recordsStarts || mustNotStart(job)) {
            return true;
        }
        return writes.recordAttempts(job.row().position(), attempts + 1)
                .handle((nothing, refusal) -> refusal == null)
                .join();
    }

    private boolean mustNotStart(Job job) {
        return halted
                || job.withdrawn
                || hasWithdrawnSince(job)
                || (!finishedByOthers.isEmpty()
                        && finishedByOthers.contains(job.row().position()));
    }

    /** A job that was cancelled in the queue is left alone: whoever finished it frees its lane. */
    private static void withdraw(Job job) {
        if (job.withdraw()) {
            job.over.complete(null);
        }
    }

    void resume(Job job, Runnable step) {
        threads.run(job, () -> {
            if (job.machine.moveTo(JobState.PREPARING)) {
                runStep(job, step);
            }
        });
    }

    private void runStep(Job job, Runnable step) {
        try {
            job.machine.runInterruptibly(step);
        } catch (Throwable failure) {
            job.fail(failure);
        }
    }

    void backOff(Job job, CompletableFuture<?> ready) {
        if (!job.machine.moveTo(JobState.BACKING_OFF)) {
            return;
        }
        job.whenOver(() -> ready.cancel(false));
        ready.whenComplete((any, failure) -> threads.retry().until(() -> tryRerun(job), Backoff.NETWORK::after));
        if (halted) {
            abandonIfBackingOff(job);
        }
    }

    /** Tells whether the job has been dealt with, which takes a storage that answers. */
    private CompletableFuture<Boolean> tryRerun(Job job) {
        if (job.state() != JobState.BACKING_OFF) {
            return CompletableFuture.completedFuture(true);
        }
        return writes.request(store -> store.contains(job.row().position())).handle((stillStored, refusal) -> {
            if (refusal != null) {
                return false;
            }
            if (stillStored) {
                job.generation = generation.get();
                resume(job, job::run);
            } else {
                job.finish(Ending.DUPLICATE);
            }
            return true;
        });
    }

    /** A stop does not wait for a back-off: the next holder of the lock runs the entry. */
    void abandonIfBackingOff(Job job) {
        if (job.machine.move(JobState.BACKING_OFF, JobState.ABANDONED)) {
            release(job);
        }
    }

    boolean cancel(Job job) {
        JobStateMachine.Cancellation result = job.machine.cancel();
        if (result == JobStateMachine.Cancellation.FINISHED) {
            recordFinish(job, Ending.CANCELLED, null);
        } else if (result == JobStateMachine.Cancellation.INTERRUPTED) {
            job.runInterruptionAction(threads.callbacks());
        }
        return result != JobStateMachine.Cancellation.TOO_LATE;
    }

    /** Cancels a job whose entry is not in memory, unless that has been done before. */
    boolean cancelStored(Job job) {
        job.attach(this, generation.get());
        return finishedByOthers.add(job.row().position()) && cancel(job);
    }

    void finish(Job job, Ending how, @Nullable Throwable failure) {
        if (job.machine.moveTo(JobState.FINISHED)) {
            recordFinish(job, how, failure);
        }
    }

    /** Called once the finish of the entry at that position is committed. */
    void forgetFinished(long position) {
        if (!finishedByOthers.isEmpty()) {
            finishedByOthers.remove(position);
        }
    }

    private void recordFinish(Job job, Ending how, @Nullable Throwable failure) {
        job.ending = how;
        job.failure = failure;
        try {
            if (failure != null) {
                job.failureMessage = Objects.toString(failure.getMessage(), "");
                job.logFailure(log, failure);
            }
        } catch (RuntimeException | Error unreadable) {
            log.error(
                    "Could not handle {}, nor read its {}",
                    job,
                    requireNonNull(failure).getClass().getName());
        } finally {
            // Logging takes memory, and the job must end even without any.
            job.companions().forEach(row -> finishedByOthers.add(row.position()));
            writes.recordFinish(job);
            // Only now, or a drain that looks in between would close the queue without this finish.
            release(job);
        }
    }

    private void release(Job job) {
        started.remove(job);
        job.over.complete(null);
    }
}
