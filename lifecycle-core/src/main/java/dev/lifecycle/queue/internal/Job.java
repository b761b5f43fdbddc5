package dev.lifecycle.queue.internal;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.queue.spi.FinishEffect;
import dev.lifecycle.queue.spi.StoredEntry;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * One entry of a {@link DurableQueue}, from the moment that it is in memory until its finish is committed. A subclass
 * does the work, and moves the job through its {@linkplain JobState states} with the methods here. Thread-safe.
 */
public abstract class Job implements Window.Entry {

    final JobStateMachine machine = new JobStateMachine();

    /** Completes when the next job of the lane may start. */
    final CompletableFuture<Void> over = new CompletableFuture<>();

    /** Which of the queue's withdrawals this job comes after. */
    volatile int generation;

    /** Its {@link #readiness}, once that has been asked for. */
    volatile @Nullable CompletableFuture<?> awaited;

    /** Whether its state is {@code WITHDRAWN}, for a look that takes no lock. */
    volatile boolean withdrawn;

    volatile Ending ending = Ending.DONE;
    volatile @Nullable Throwable failure;

    /** Read when the job fails, as an exception's methods are the application's code. */
    volatile String failureMessage = "";

    /** Only the watchdog uses it. */
    boolean namedAsSlow;

    private final StoredEntry row;
    private final boolean urgent;
    private final AtomicInteger reruns = new AtomicInteger();
    private volatile @Nullable Lanes lanes;
    private volatile List<StoredEntry> companions = List.of();

    @GuardedBy("machine")
    private @Nullable Runnable onInterruption;

    /**
     * Creates a queued job.
     *
     * @param urgent whether it runs on the urgent workers, and waits for no other job of its lane
     */
    protected Job(StoredEntry row, boolean urgent) {
        this.row = row;
        this.urgent = urgent;
    }

    /**
     * Begins the work, on a worker and in the state {@link JobState#PREPARING}, and sees to it that the job is finished
     * in the end. A throw fails the job. It is called again for each rerun.
     */
    protected abstract void run();

    /**
     * Called once when the job is the first of its lane, on a thread that must not be blocked. It stays queued until the
     * result completes. A withdrawal cancels the result.
     */
    protected @Nullable CompletableFuture<?> readiness() {
        return null;
    }

    /** Called on a worker in place of {@link #run}, just before the job is failed for having met too many crashes. */
    protected void givingUp() {}

    /** Logs why the job has failed. */
    protected void logFailure(Logger log, Throwable cause) {
        log.error("Could not handle {}; it is kept among the failed ones", this, cause);
    }

    /** Called on the queue's thread when the job has entered memory, before any later job of the queue can start. */
    protected void loaded() {}

    /** The handler that has run for it, which is stored if the job fails. Called on the queue's thread and the timer. */
    public @Nullable String handlerName() {
        return null;
    }

    /** What commits together with the finish. Called on the queue's thread, again for each attempt to commit. */
    protected List<FinishEffect> effects(Ending how) {
        return List.of();
    }

    /** Called on the queue's thread when the storage has rejected a transaction that had this job's effects in it. */
    protected void rolledBack() {}

    /**
     * Called on the queue's thread once the finish is committed.
     *
     * @param entries how many entries have left the queue with this job
     */
    protected void committed(Ending how, int entries) {}

    @Override
    public final StoredEntry row() {
        return row;
    }

    @Override
    public final boolean isUrgent() {
        return urgent;
    }

    @Override
    public final boolean withdraw() {
        if (machine.moveTo(JobState.WITHDRAWN)) {
            withdrawn = true;
            CompletableFuture<?> ready = awaited;
            if (ready != null) {
                ready.cancel(false);
            }
        }
        return state() == JobState.WITHDRAWN;
    }

    /** Its present state. */
    public final JobState state() {
        return machine.state();
    }

    /** Why it was told to end, or null. */
    public final @Nullable Interruption interruption() {
        return machine.interruption();
    }

    /** How often this process has run it again. */
    public final int reruns() {
        return reruns.get();
    }

    /** Whether a handler may have run for this entry before. */
    public final boolean mayBeRepeat() {
        return row.attempts() > 0 || reruns() > 0;
    }

    /** Whether the storage has been unreachable since this job was queued or last run again. */
    public final boolean hasMetStorageOutage() {
        return lanes().hasWithdrawnSince(this);
    }

    /**
     * Frees the worker until the future has completed, well or not, and then runs the next step on a worker. The step
     * is dropped if the job is cancelled or abandoned meanwhile.
     *
     * @return false, having done nothing, if the job has been told to end
     */
    public final boolean block(CompletableFuture<?> until, Runnable next) {
        if (!machine.moveTo(JobState.BLOCKED)) {
            return false;
        }
        until.whenComplete((any, thrown) -> lanes().resume(this, next));
        return true;
    }

    /** Notes that the handler is about to run. False if the job has been told to end, so that it must not. */
    public final boolean beginHandling() {
        return machine.moveTo(JobState.HANDLING);
    }

    /** Notes that the handler has ended or will not run. From now on the job is not cancelled, and only {@link #runTimed} is timed. */
    public final void beginSettling() {
        machine.moveTo(JobState.SETTLING);
    }

    /**
     * Runs code of the application that the job waits for after its handler, and that the watchdog would not see otherwise.
     * Past the timeout it is interrupted, and if it ignores that, the job fails.
     *
     * @param name what the log and the queue's status call it
     */
    public final void runTimed(String name, Runnable code) {
        var call = new TimedCall(this, name);
        Collection<TimedCall> calls = lanes().timedCalls();
        calls.add(call);
        try {
            code.run();
        } finally {
            calls.remove(call);
            call.end();
        }
    }

    /** Keeps the job's lane, and runs it anew once the future has completed and the storage can be reached. */
    public final void rerunAfter(CompletableFuture<?> ready) {
        reruns.incrementAndGet();
        lanes().backOff(this, ready);
    }

    /** Sets what ends the handler's asynchronous part. It runs at once if the job has been told to end already. */
    public final void onInterruption(Runnable action) {
        synchronized (machine) {
            if (machine.interruption() == null) {
                onInterruption = action;
                return;
            }
        }
        action.run();
    }

    /** Finishes a waiting job at once, or tells a running one to end. False if its handler has ended or is ending. */
    public final boolean cancel() {
        return lanes().cancel(this);
    }

    /** Sets the later entries of the lane that this job has dealt with too, and that end with it. */
    public final void finishTogetherWith(List<StoredEntry> others) {
        companions = others;
    }

    /** Lets the entry leave the queue. Only the first of the calls that finish a job counts. */
    public final void finish(Ending how) {
        lanes().finish(this, how, null);
    }

    /** Logs the cause and moves the entry to the failed ones, unless the job has ended already. */
    public final void fail(Throwable cause) {
        lanes().finish(this, Ending.FAILED, cause);
    }

    /** Runs a short action once the job is finished, withdrawn or abandoned. */
    public final void whenOver(Runnable action) {
        over.thenRun(action);
    }

    /** The failure of a job whose handler ran past its timeout. */
    public final TimeoutException timeout(@Nullable Throwable thrown) {
        var timeout = new TimeoutException("The handler ran past " + lanes().timeoutSetting());
        timeout.initCause(thrown);
        return timeout;
    }

    TimeoutException timeoutOf(TimedCall call) {
        return new TimeoutException("Gave up on " + call.name + ", which ran past " + lanes().timeoutSetting());
    }

    void attach(Lanes owner, int currentGeneration) {
        lanes = owner;
        generation = currentGeneration;
    }

    List<StoredEntry> companions() {
        return companions;
    }

    /** The entries that leave the queue with this job. */
    protected final List<StoredEntry> rows() {
        return companions.isEmpty()
                ? List.of(row)
                : Stream.concat(Stream.of(row), companions.stream()).toList();
    }

    /** Ends the handler's asynchronous part after an interruption. That is the application's code, hence the executor. */
    void runInterruptionAction(Executor executor) {
        Runnable action;
        synchronized (machine) {
            action = onInterruption;
            onInterruption = null;
        }
        if (action != null) {
            executor.execute(action);
        }
    }

    private Lanes lanes() {
        return requireNonNull(lanes);
    }
}
