package dev.lifecycle.events.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.internal.Futures;
import dev.lifecycle.internal.Permits;
import dev.lifecycle.queue.internal.Ending;
import dev.lifecycle.queue.internal.Job;
import dev.lifecycle.queue.internal.JobState;
import dev.lifecycle.queue.spi.FinishEffect;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the jobs of events and of schedules share. Before one starts, it waits with no thread for its time, for what
 * this process may lack to handle it, and for a permit.
 */
abstract class EventJob extends Job {

    private static final Duration WAIT_IN_STORAGE = Duration.ofMinutes(1);

    final EventParts parts;
    final QueueRunner runner;
    private final AtomicReference<@Nullable Runnable> releasePermit = new AtomicReference<>();

    /** Null if it cannot be read. The run then reads it again, and fails the job with the cause. */
    private volatile @Nullable EventHeader header;

    private volatile List<StagingChange> staged = List.of();

    EventJob(EventParts parts, QueueRunner runner, StoredEntry row) {
        super(row, false);
        this.parts = parts;
        this.runner = runner;
        this.header = parts.codec().headerIfReadable(row.payload());
    }

    /** What this process lacks to handle the entry, as it stands in a sentence, or null. */
    abstract @Nullable String missing(EventHeader header);

    /** What limits how many such jobs run at once. */
    abstract Permits permits(EventHeader header);

    /** Does the work, on a worker and with a permit. */
    abstract void handle(EventHeader header);

    final EventHeader header() {
        EventHeader known = header;
        return known != null ? known : parts.codec().headerOf(row().payload());
    }

    final String eventId() {
        return EventIds.ofEventIn(row().id());
    }

    final void setHeader(EventHeader changed) {
        header = changed;
    }

    @Override
    protected final @Nullable CompletableFuture<?> readiness() {
        EventHeader known = header;
        if (known == null) {
            return null;
        }
        runner.leading.add(this);
        whenOver(() -> {
            if (state() != JobState.FINISHED) {
                runner.leading.remove(this);
            }
        });
        var ready = new CompletableFuture<Void>();
        advance(known, ready);
        return ready;
    }

    /** Whether it waits for a later time, or for something that this process lacks. */
    final boolean isAtRest() {
        EventHeader known = header();
        return state().isWaiting() && (known.notBefore() > parts.clock().millis() || missing(known) != null);
    }

    private void advance(EventHeader known, CompletableFuture<Void> ready) {
        long early =
                known.notBefore() == 0 ? 0 : known.notBefore() - parts.clock().millis();
        String missing = missing(known);
        if (early <= 0 && missing == null) {
            takePermit(known, ready);
        } else if (early <= 0 && canWaitInStorage()) {
            ready.complete(null);
        } else {
            await(known, early > 0 ? null : missing, wait -> {
                Futures.cancelling(ready, wait);
                wait.thenRun(() -> advance(known, ready));
            });
        }
    }

    @Override
    protected final void run() {
        EventHeader known = header();
        String missing = missing(known);
        if (missing != null) {
            postponeFor(missing);
        } else if (releasePermit.get() != null) {
            handle(known);
        } else {
            var permit = new CompletableFuture<Void>();
            takePermit(known, permit);
            block(permit, this::run);
        }
    }

    /** Has the job wait for something that has gone since it was queued, or that too many wait for in memory. */
    final void postponeFor(String missing) {
        EventHeader known = header();
        settle();
        if (canWaitInStorage()) {
            stageAgain(known.postponed(
                    known.failures(), parts.clock().millis() + WAIT_IN_STORAGE.toMillis(), mayBeRepeat()));
        } else {
            await(known, missing, this::rerunAfter);
        }
    }

    private boolean canWaitInStorage() {
        return row().lane() == null && runner.waiting.isCrowded();
    }

    /**
     * Waits for what is missing, or else for the header's time. When many wait already, a key waits outside memory.
     *
     * @param begin makes the job wait for the future
     */
    final void await(EventHeader known, @Nullable String missing, Consumer<CompletableFuture<Void>> begin) {
        if (row().lane() != null && (missing == null ? runner.isCrowdedByBackOffs() : runner.waiting.isCrowded())) {
            var inMemory = new CompletableFuture<Void>();
            begin.accept(inMemory);
            runner.rest(
                    this,
                    missing == null ? known.notBefore() : parts.clock().millis() + WAIT_IN_STORAGE.toMillis(),
                    inMemory);
        } else if (missing == null) {
            begin.accept(runner.backOffUntil(known.notBefore()));
        } else {
            begin.accept(runner.waiting.until(missing, row().position(), () -> missing(known) == null));
        }
    }

    private void takePermit(EventHeader known, CompletableFuture<Void> permit) {
        Permits permits = permits(known);
        releasePermit.set(() -> permits.release(permit));
        permits.acquire(permit);
        whenOver(this::givePermitBack);
    }

    private void givePermitBack() {
        Runnable release = releasePermit.getAndSet(null);
        if (release != null) {
            release.run();
        }
    }

    /** Ends this attempt, so that another job can have its permit. */
    final void settle() {
        beginSettling();
        givePermitBack();
    }

    /** The payload, or null if the event has none. */
    final @Nullable Object payload(EventHeader known) {
        String type = known.type();
        return type == null
                ? null
                : parts.codec().read(body(), requireNonNull(parts.handlers().type(type)));
    }

    final byte[] body() {
        return EventCodec.bodyOf(row().payload());
    }

    /** Finishes the job, and stages its entry for the header's time in the same commit. It loses its place in a lane. */
    final void stageAgain(EventHeader later) {
        stageWithFinish(List.of(new StagingChange.Put(
                runner.name,
                row().id(),
                null,
                parts.codec().join(later, body()),
                StagingChange.Priority.NORMAL,
                later.notBefore(),
                null)));
        finish(Ending.DONE);
    }

    final void stageWithFinish(List<StagingChange> changes) {
        staged = changes;
    }

    @Override
    protected final List<FinishEffect> effects(Ending how) {
        return List.copyOf(staged);
    }

    @Override
    protected final void committed(Ending how, int entries) {
        runner.leading.remove(this);
        parts.writer().announce(staged);
    }

    @Override
    public final @Nullable String handlerName() {
        EventHeader known = header;
        return known == null ? null : known.handler();
    }

    @Override
    public final String toString() {
        EventHeader known = header;
        return (known == null ? "the entry " : "the event '" + known.event() + "' ") + row().id() + " of "
                + runner.name;
    }
}
