package dev.lifecycle.queue.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.QueueState;
import dev.lifecycle.queue.spi.LockLostException;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A stored queue at work: entries of one lane run in order, lanes run in parallel, and an entry is deleted only when its
 * job has finished. A thread of its own makes every call on the store: it takes the lock or stands by, commits arrivals
 * and finishes in groups, and loads what memory has room for. Thread-safe; no call blocks.
 *
 * @param <T> what an entry's payload stands for
 */
public final class DurableQueue<T> {

    private static final Logger log = LoggerFactory.getLogger(DurableQueue.class);
    private static final Duration LINGER = Duration.ofMillis(10);
    private static final Duration STAND_BY_INTERVAL = Duration.ofMillis(200);
    private static final Duration PRUNE_INTERVAL = Duration.ofSeconds(10);

    private final CompletableFuture<Void> firstContact = new CompletableFuture<>();
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private final QueueParts<T> parts;
    private final QueueStore store;
    private final QueueThreads threads;
    private final PendingWrites<T> writes;
    private final Lanes lanes;
    private final Watchdog watchdog;
    private final Window<Job> window;
    private final QueueGauge gauge;
    private final QueueCommitter<T> groupCommit;
    private final @Nullable Admission admission;
    private final @Nullable RestingLanes resting;
    private volatile CompletableFuture<Void> open = new CompletableFuture<>();
    private volatile CompletableFuture<Void> lockLost = CompletableFuture.completedFuture(null);
    private volatile CompletableFuture<Void> ended = CompletableFuture.completedFuture(null);
    private volatile boolean flowing;
    private volatile boolean stopping;
    private volatile boolean closing;

    // Only the queue's thread uses these.
    private boolean locked;
    private boolean reachable = true;
    private CompletableFuture<Void> pruneDue = CompletableFuture.completedFuture(null);

    /** Creates one that is {@linkplain #offer offered} its entries. It touches no storage before {@link #start}. */
    public DurableQueue(QueueParts<T> parts) {
        this(parts, false);
    }

    private DurableQueue(QueueParts<T> parts, boolean staged) {
        this.parts = parts;
        this.store = parts.store();
        this.threads = parts.threads();
        this.writes = new PendingWrites<>(parts.name(), parts.durable() ? LINGER : Duration.ZERO);
        this.lanes = new Lanes(
                threads, writes, parts.limits().timeoutSetting(), parts.jobs().mayCrashProcess());
        this.watchdog =
                new Watchdog(lanes.started(), lanes.timedCalls(), parts.limits().handlerTimeout(), threads.callbacks());
        this.window =
                new Window<>(store, this::jobOf, this::submit, parts.limits().memoryCapacity());
        this.gauge = new QueueGauge(parts, window);
        this.groupCommit = new QueueCommitter<>(parts, writes, window, lanes);
        this.admission = staged ? new Admission(store, window, parts.jobs(), threads, writes::wake) : null;
        this.resting = admission == null ? null : new RestingLanes(parts, writes, window, lanes, admission);
    }

    /** Creates one that takes the entries that are staged for it. It touches no storage before {@link #start}. */
    public static <T> DurableQueue<T> fedByStaging(QueueParts<T> parts) {
        return new DurableQueue<>(parts, true);
    }

    /** Notes that an entry has been staged for this queue, which otherwise finds it within half a second. */
    public void noticeStaged(StagingChange.Priority priority, long dueAtMillis) {
        requireNonNull(admission).notice(priority, dueAtMillis);
    }

    /**
     * Begins to take the lock.
     *
     * @return completes when this process holds it, stands by, or has found the storage unreachable; fails with a
     *     {@link SetupException} if the storage can never be used
     */
    public CompletableFuture<Void> start() {
        long interval = Watchdog.INTERVAL.toMillis();
        Future<?> watch = threads.timer().scheduleWithFixedDelay(watchdog, interval, interval, TimeUnit.MILLISECONDS);
        ended = threads.spawn(parts.role(), this::work);
        threads.crashIsolation.watch(lanes::endOfStarted, ended);
        ended.whenComplete((nothing, failure) -> watch.cancel(false));
        return firstContact;
    }

    /** Takes entries and starts jobs from now on, as soon as the lock is held. */
    public void flow() {
        flowing = true;
        writes.wake();
    }

    /**
     * Appends the entries, but for those whose id is known.
     *
     * @return completes on the queue's thread when they are safe; fails unless the queue {@linkplain #isOpen is open}
     */
    public CompletableFuture<Void> offer(List<NewEntry<T>> entries) {
        return stopping ? CompletableFuture.failedFuture(writes.refusal()) : writes.offer(entries);
    }

    /** Completes when the queue takes entries. */
    public CompletableFuture<Void> whenOpen() {
        return stopping ? new CompletableFuture<>() : open.copy();
    }

    /** Completes when {@link #holdsLock} is false, at once or on the queue's thread. */
    public CompletableFuture<Void> whenLockLost() {
        return lockLost.copy();
    }

    /** Whether {@link JobFactory#holdsTimedEntries} or a pause keeps an entry staged whose time has come. */
    public boolean holdsBackDue() {
        return admission != null && holdsLock() && admission.holdsBackDue();
    }

    /** Whether the queue takes entries now. */
    public boolean isOpen() {
        return !stopping && open.isDone();
    }

    /** Whether this process holds the lock, and can reach the storage. */
    public boolean holdsLock() {
        QueueState state = gauge.state();
        return state == QueueState.ACTIVE || state == QueueState.FULL;
    }

    /**
     * Makes a short call on the store, on the queue's thread, where the future completes too. It fails unless this process
     * holds the lock and can reach the storage.
     */
    public <R> CompletableFuture<R> request(Function<QueueStore, R> call) {
        return writes.request(call);
    }

    /** Queues a failed entry again, and tells whether there was one. It is a {@link #request}. */
    public CompletableFuture<Boolean> replay(String id) {
        return request(held -> {
            window.fallBehind();
            return held.replay(id, threads.clock().instant());
        });
    }

    /**
     * Has a lane wait outside memory. Its jobs are given up, and made anew at that time. Only for a queue that is fed by staging.
     *
     * @param first the lane's first job, which is queued or backs off until the future completes
     * @param inMemory is completed at that time only if the lane could not leave memory
     */
    public void rest(Job first, long untilMillis, CompletableFuture<Void> inMemory) {
        requireNonNull(resting).rest(first, untilMillis, inMemory);
    }

    /** The jobs that have started and are not over. A live view. */
    public Collection<Job> startedJobs() {
        return Collections.unmodifiableCollection(lanes.started());
    }

    /** The jobs of a lane, in order. It is a {@link #request}. */
    public CompletableFuture<List<Job>> jobsOf(String lane) {
        return request(held -> window.entriesOf(lane));
    }

    /**
     * Cancels the lane's latest entry before that position which the filter accepts and which can still be cancelled,
     * even if it is not in memory, and gives its job. It is a {@link #request}.
     */
    public CompletableFuture<Optional<Job>> cancelLatest(String lane, long before, Predicate<Job> filter) {
        return request(
                held -> new LaneCancellation(held, window, lanes, parts.jobs()).cancelLatest(lane, before, filter));
    }

    /**
     * Loads all that has not started anew, and ends the back-offs whose entries are gone, if one of those positions has been
     * deleted behind the queue's back. Running jobs go on. It is a {@link #request}.
     */
    public CompletableFuture<Boolean> reloadIfAnyIsGone(Collection<Long> positions) {
        return request(held -> {
            if (positions.stream().allMatch(held::contains)) {
                return false;
            }
            held.recount();
            lanes.withdrawQueuedWithoutOutage();
            window.reset();
            lanes.started().stream()
                    .filter(job -> job.state() == JobState.BACKING_OFF
                            && !held.contains(job.row().position()))
                    .forEach(Job::cancel);
            return true;
        });
    }

    /** What this process held at its last commit. */
    public QueueStatus status() {
        return gauge.status();
    }

    /** The names of the handlers and other calls that have been running for more than 30 s, each once. */
    public List<String> slow() {
        return watchdog.slow();
    }

    /** Refuses further entries. The future completes when no stored one is left that this process could run. */
    public CompletableFuture<Void> drain() {
        stopping = true;
        writes.wake();
        return ended.isDone() ? CompletableFuture.completedFuture(null) : drained;
    }

    /** Starts no further job. The future completes when those that have started are over. */
    public CompletableFuture<Void> halt() {
        return lanes.halt();
    }

    /** Interrupts and names the jobs that have started. Their entries stay stored. Call it after {@link #halt}. */
    public void abandon() {
        lanes.abandon();
    }

    /** Commits the last finishes and gives up the lock. Cancelling the future interrupts that. */
    public CompletableFuture<Void> close() {
        closing = true;
        writes.wake();
        return ended;
    }

    private Job jobOf(StoredEntry row) {
        Job alarm = resting == null ? null : resting.alarmIn(row);
        return alarm != null ? alarm : parts.jobs().newJob(row, null);
    }

    private void submit(Job job) {
        if (!job.isUrgent()) {
            gauge.noteLoad();
        }
        lanes.submit(job);
    }

    private void work() {
        try (store) {
            while (!closing) {
                turn();
            }
            release();
        } catch (InterruptedException interrupted) {
            log.warn("Gave up waiting for the storage of {}; what was just finished may repeat", parts.name());
        } catch (SetupException unusable) {
            firstContact.completeExceptionally(unusable);
        } finally {
            pruneDue.cancel(false);
            if (admission != null) {
                admission.close();
            }
            writes.take(false, false);
            withdrawQueued();
            groupCommit.close();
            gauge.close();
            open = new CompletableFuture<>();
            lockLost.complete(null);
            drained.complete(null);
        }
    }

    private void turn() throws InterruptedException {
        try {
            attemptCycle();
            publish();
            firstContact.complete(null);
        } catch (OutOfMemoryError anotherThreadsFault) {
            // A handler that fills the heap must not end this thread, which every lane depends on.
            reachable = false;
            writes.wake();
        }
        awaitWork();
    }

    private void attemptCycle() {
        try {
            parts.breaker().call(this::cycle);
        } catch (StorageException unreachable) {
            suspend();
            groupCommit.refuse(unreachable);
        }
    }

    private boolean cycle() {
        try {
            if (!locked) {
                locked = !stopping && store.tryLock();
                if (locked) {
                    parts.jobs().tookLock();
                }
            } else if (!reachable) {
                suspend();
                store.probe();
            }
            if (locked) {
                exchange();
            }
            reachable = true;
        } catch (LockLostException lost) {
            log.warn("{}; this one stands by", lost.getMessage());
            suspend();
            groupCommit.refuse(lost);
            locked = false;
            reachable = true;
        } catch (RuntimeException | Error failure) {
            // What one value causes has been dealt with where it was written, so this concerns the whole storage.
            suspend();
            if (failure instanceof SetupException && !firstContact.isDone()) {
                throw failure;
            }
            throw failure instanceof StorageException known ? known : new StorageException(failure.toString(), failure);
        }
        return locked;
    }

    private void exchange() {
        // Pruning comes first so that, after a long pause, an id that has been reused is not taken for a repeat.
        if (pruneDue.isDone()
                && !store.prune(threads.clock().instant(), parts.jobs().keepsFailed())) {
            pruneDue = threads.after(PRUNE_INTERVAL);
            pruneDue.thenRun(writes::wake);
        }
        // Before the finishes, as somebody may be waiting for these to start.
        if (admission != null && isAdmitting()) {
            admission.admit();
        }
        writes.take(true, flowing && reachable && !stopping && !isFull());
        groupCommit.commit();
        // Before the confirmation, so that whoever hears that an entry is safe finds it counted.
        gauge.update(gauge.state());
        groupCommit.confirm();
        if (resting != null) {
            resting.flush(store);
        }
        if (flowing) {
            window.refill();
        }
    }

    /** Gives back whatever has not started, since another process may take the lock at any moment. */
    private void suspend() {
        reachable = false;
        withdrawQueued();
        parts.jobs().suspended();
        writes.take(false, false);
        publish();
    }

    private void withdrawQueued() {
        lanes.withdrawQueued();
        window.reset();
    }

    private boolean isAdmitting() {
        return flowing && !lanes.isHalted();
    }

    private boolean isFull() {
        return store.size() >= parts.limits().storedCapacity();
    }

    private QueueState state() {
        if (!reachable) {
            return QueueState.UNREACHABLE;
        }
        if (!locked) {
            return QueueState.STANDING_BY;
        }
        return isFull() ? QueueState.FULL : QueueState.ACTIVE;
    }

    /** Shows other threads the state that the last cycle has left. */
    private void publish() {
        QueueState state = state();
        gauge.update(state);
        boolean accepting = state == QueueState.ACTIVE && flowing && !stopping;
        writes.take(locked && reachable, accepting);
        // Each future is renewed before the other completes, as whoever hears of one asks for the other next.
        if (holdsLock() && lockLost.isDone()) {
            lockLost = new CompletableFuture<>();
        }
        if (accepting) {
            open.complete(null);
        } else if (open.isDone()) {
            open = new CompletableFuture<>();
        }
        if (!holdsLock()) {
            lockLost.complete(null);
        }
        // A single failed attempt is no reason to give up the drain; a cooldown is.
        boolean cannotGoOn = !flowing || (reachable ? !locked : parts.breaker().failure() != null);
        boolean empty = store.size() == 0 && (admission == null || !admission.hasDue());
        if (stopping && (cannotGoOn || empty)) {
            drained.complete(null);
        }
    }

    private void awaitWork() throws InterruptedException {
        if (!reachable) {
            CompletableFuture<Void> cooledDown =
                    threads.after(Duration.ofNanos(parts.breaker().remainingCooldownNanos()));
            cooledDown.thenRun(writes::wake);
            writes.await(PRUNE_INTERVAL.toNanos());
            cooledDown.cancel(false);
        } else if (!locked) {
            writes.await(STAND_BY_INTERVAL.toNanos());
        } else {
            boolean moreToDo = pruneDue.isDone() || (flowing && window.canAdvance());
            long patience = admission != null && isAdmitting() ? admission.patienceNanos() : PRUNE_INTERVAL.toNanos();
            writes.await(moreToDo ? 0 : patience);
        }
    }

    /** Commits the last finishes once, bypassing the circuit breaker. Otherwise they would run again after the restart. */
    private void release() {
        if (!locked) {
            return;
        }
        try {
            writes.take(false, false);
            groupCommit.commit();
            groupCommit.confirm();
            withdrawQueued();
            store.release(parts.jobs().mayCrashProcess() ? window.positions() : List.of());
        } catch (StorageException | LockLostException failure) {
            log.warn(
                    "Could not record the stop of {}, so what was just finished may repeat: {}",
                    parts.name(),
                    failure.getMessage());
        }
    }
}
