package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.queue.spi.StoredEntry;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One update from the moment it is in memory until it is finished. Thread-safe. */
public final class Delivery {

    /** Why a handler was told to end. */
    public enum Interruption {
        CANCELLED,
        TIMED_OUT,
        /** The drain's deadline has passed. The update stays in the inbox, whatever happens next. */
        ABANDONED
    }

    private enum Stage {
        QUEUED,
        DROPPED,
        STARTED,
        FINISHED
    }

    final StoredEntry row;
    final boolean urgent;
    volatile int generation;
    final AtomicInteger reruns = new AtomicInteger();

    /** Completes when the next update of the lane may start. */
    final CompletableFuture<Void> over = new CompletableFuture<>();

    private final IncomingUpdate update;
    private final Lanes lanes;
    private Stage stage = Stage.QUEUED;
    private @Nullable Thread thread;
    private @Nullable Runnable onInterruption;
    private volatile @Nullable Interruption interruption;
    private volatile @Nullable String handler;
    private volatile boolean reachedHandler;
    volatile long handlerStartedAt;
    volatile long interruptedAt;
    volatile @Nullable Throwable failure;
    volatile List<SessionChange> sessionChanges = List.of();
    volatile List<StoredEntry> restOfAlbum = List.of();
    private volatile List<StoredEntry> collected = List.of();
    private volatile @Nullable Function<String, @Nullable SessionChange> onFailure;
    boolean namedAsSlow;

    Delivery(StoredEntry row, IncomingUpdate update, boolean urgent, int generation, Lanes lanes) {
        this.row = row;
        this.update = update;
        this.urgent = urgent;
        this.generation = generation;
        this.lanes = lanes;
    }

    /** The update. */
    public IncomingUpdate update() {
        return update;
    }

    /** Whether a handler may have run for this update before. */
    public boolean mayBeRepeat() {
        return row.attempts() > 0 || reruns.get() > 0;
    }

    /** Why the handler was told to end, or null. */
    public @Nullable Interruption interruption() {
        return interruption;
    }

    /** Starts the clock that names a slow handler and ends one that is past its timeout. */
    public void handlerStarted(String name) {
        handlerStartedAt = System.nanoTime();
        handler = name;
        // Last, so that a cancellation finds this update either waiting or running.
        reachedHandler = true;
    }

    /** Changes what the log calls the running handler. */
    public void handlerNamed(String name) {
        handler = name;
    }

    /** The failure of an update whose handler ran past its timeout. */
    public static TimeoutException timeout(@Nullable Throwable thrown) {
        var timeout = new TimeoutException("The handler ran past lifecycle.bot.handler-timeout");
        timeout.initCause(thrown);
        return timeout;
    }

    /** Stops the handler's clock: waiting for replies to be sent is not the handler's time. */
    public void handlerEnded() {
        handler = null;
    }

    /** Sets what ends the handler's asynchronous part. It runs at once if the handler was already told to end. */
    public void onInterruption(Runnable action) {
        synchronized (this) {
            if (interruption == null) {
                onInterruption = action;
                return;
            }
        }
        action.run();
    }

    /** Goes on with the update on a worker, after it has waited without one. */
    public void resume(Runnable step) {
        lanes.resume(this, step);
    }

    /**
     * Cancels the running handlers of this sender's earlier updates in this chat, or else the latest of those updates
     * that still waits, and tells whether there was one. Payments are spared.
     */
    public boolean cancelOthers() {
        return lanes.cancellations.cancelFor(this);
    }

    /** Waits, with no worker, until the album that this update begins is whole, and gives its items. */
    public CompletableFuture<List<IncomingUpdate>> collectAlbum() {
        return lanes.albums.restOf(this).thenApply(rest -> {
            collected = List.copyOf(rest.keySet());
            return Stream.concat(Stream.of(update), rest.values().stream()).toList();
        });
    }

    /** Sets whether the other items of the collected album end together with this update. */
    public void takeWholeAlbum(boolean whole) {
        restOfAlbum = whole ? collected : List.of();
    }

    /** The latest change to a session that a finished update has made and the storage does not have yet. */
    public @Nullable SessionChange uncommittedSession(String key) {
        return lanes.uncommitted.session(key);
    }

    /**
     * Waits, with no worker, until no update of any of the account's inboxes has the session, and keeps it until this
     * one's finish is committed. Null where the account has only one inbox.
     */
    public @Nullable CompletableFuture<Void> lockSharedSession(String key) {
        return lanes.sessionLocks == null ? null : lanes.sessionLocks.lock(this, key);
    }

    /** Has the changes committed in the transaction that finishes this update. */
    public void finishWith(List<SessionChange> changes) {
        sessionChanges = changes;
    }

    /** Sets what is committed for each update id if this delivery ends among the failed. The function must not block. */
    public void onFailureStore(Function<String, @Nullable SessionChange> change) {
        onFailure = change;
    }

    void failed(Throwable cause) {
        failure = cause;
        var change = onFailure;
        if (change != null) {
            sessionChanges = Stream.concat(
                            sessionChanges.stream(),
                            rows().stream().map(StoredEntry::id).map(change).filter(Objects::nonNull))
                    .toList();
        }
    }

    /** Runs a short action once the update is finished. */
    public void whenOver(Runnable action) {
        over.thenRun(action);
    }

    /** Whether the handler failed only because storage or platform was unreachable. It may block. */
    public boolean isOutage(Throwable cause) {
        return lanes.reruns.isOutage(this, cause);
    }

    /** Keeps the update and its chat waiting, and processes it again when the outage is over. */
    public void rerunAfterOutage(Throwable cause) {
        lanes.reruns.rerun(this, cause);
    }

    /** Lets the update leave the inbox. Only the first call counts. */
    public void finish(Outcome outcome) {
        lanes.finish(this, outcome, null);
    }

    /** Reports the cause and moves the update to the failed ones. Only the first call counts. */
    public void fail(Throwable cause) {
        lanes.finish(this, Outcome.FAILED, cause);
    }

    /** The running handler's name, or null while none runs. */
    @Nullable
    String handler() {
        return handler;
    }

    boolean hasReachedHandler() {
        return reachedHandler;
    }

    /** What leaves the inbox with this delivery. */
    List<StoredEntry> rows() {
        return restOfAlbum.isEmpty()
                ? List.of(row)
                : Stream.concat(Stream.of(row), restOfAlbum.stream()).toList();
    }

    /** Keeps a crash from now on from counting against this update. */
    void takeBackStart() {
        lanes.takeBackStart(this);
    }

    synchronized boolean start() {
        return leaveQueue(Stage.STARTED);
    }

    synchronized boolean drop() {
        return leaveQueue(Stage.DROPPED);
    }

    /** Tells whether this is the first finish of a delivery that has started. */
    synchronized boolean beginFinish() {
        boolean first = stage == Stage.STARTED;
        if (first) {
            stage = Stage.FINISHED;
        }
        return first;
    }

    private boolean leaveQueue(Stage next) {
        if (stage == Stage.QUEUED) {
            stage = next;
        }
        return stage == next;
    }

    /** Runs a step so that an interruption reaches this thread during it, and never afterwards. */
    void runInterruptibly(Runnable step) {
        Thread current = Thread.currentThread();
        synchronized (this) {
            thread = current;
        }
        try {
            step.run();
        } finally {
            synchronized (this) {
                // A resumed step may already run on another worker.
                if (thread == current) {
                    thread = null;
                }
            }
            Thread.interrupted();
        }
    }

    /** Tells the handler to end. The action that ends its asynchronous part is users' code, so it gets the executor. */
    void interrupt(Interruption reason, Executor executor) {
        Runnable action;
        synchronized (this) {
            if (interruption != null && reason != Interruption.ABANDONED) {
                return;
            }
            interruptedAt = System.nanoTime();
            interruption = reason;
            action = onInterruption;
            onInterruption = null;
            if (thread != null) {
                thread.interrupt();
            }
        }
        if (action != null) {
            executor.execute(action);
        }
    }

    @Override
    public String toString() {
        Chat chat = update.chat();
        String running = handler;
        return "update " + row.id() + (chat == null ? "" : " of chat " + chat.id())
                + (running == null ? "" : " in " + running);
    }
}
