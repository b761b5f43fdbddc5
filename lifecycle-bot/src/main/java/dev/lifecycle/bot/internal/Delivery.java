package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.UnreadableUpdate;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.internal.Backoff;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.queue.internal.Ending;
import dev.lifecycle.queue.internal.Job;
import dev.lifecycle.queue.spi.FinishEffect;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The job of one update. Thread-safe. */
public final class Delivery extends Job {

    private static final Logger log = LoggerFactory.getLogger(Delivery.class);

    /** Waiting uses up none of these, so only a failure that looks like an outage and is none gets this far. */
    private static final int MOST_RERUNS = 5;

    final Inbox inbox;

    /** The lane of its chat's ordinary updates, even if this one is urgent. */
    final @Nullable String orderKey;

    /** Set while this is an urgent update whose handler has not ended. */
    volatile @Nullable CompletableFuture<Void> handlerEnded;

    /** Guarded by the inbox's {@link UncommittedSessions}, which alone uses it. */
    volatile UncommittedSessions.@Nullable Share sessionShare;

    volatile SessionLocks.@Nullable Held heldSession;

    /** Whether it was read from the storage, and so has not been in memory since it arrived. */
    final boolean readBack;

    private final IncomingUpdate update;

    // Read at once, as the inbox fails an update whose adapter throws here, and must not meet a throw later.
    private final @Nullable String migratedFrom;
    private final @Nullable String migratedTo;

    private volatile @Nullable String handler;
    private volatile Outcome outcome = Outcome.UNHANDLED;
    private volatile List<StoredEntry> restOfAlbum = List.of();
    private volatile List<StagingChange> staged = List.of();
    private volatile List<FinishEffect> lastEffects = List.of();
    private volatile List<Integer> draftIds = List.of();
    private volatile @Nullable Function<String, @Nullable SessionChange> onFailure;

    Delivery(
            Inbox inbox,
            StoredEntry row,
            IncomingUpdate update,
            @Nullable String orderKey,
            boolean urgent,
            boolean readBack) {
        super(row, urgent);
        this.readBack = readBack;
        this.inbox = inbox;
        this.update = update;
        this.orderKey = orderKey;
        this.migratedFrom = update.migratedFrom();
        this.migratedTo = update.migratedTo();
    }

    /** The update. */
    public IncomingUpdate update() {
        return update;
    }

    /** Sets what the log calls the code that runs for this update. */
    public void handlerNamed(String name) {
        handler = name;
    }

    /** Notes a draft of this update, so that the draft's stop button finds it. */
    public synchronized void showsDraft(int id) {
        draftIds = Stream.concat(draftIds.stream(), Stream.of(id)).toList();
    }

    /** Sets what is committed for each update id if this delivery ends among the failed. The function must not block. */
    public void onFailureStore(Function<String, @Nullable SessionChange> change) {
        onFailure = change;
    }

    /** Lets go on the later updates of the chat that wait for this one's changes to the scene. */
    public void sceneSettled() {
        inbox.immediates.ended(this);
    }

    /** Null, or else a future for the end of the chat's earlier urgent handlers, which may yet change the scene. */
    public @Nullable CompletableFuture<?> earlierUrgentHandlers() {
        return inbox.immediates.before(this);
    }

    /**
     * Cancels the running handlers of this sender's earlier updates in this chat, or else the latest of those updates that
     * still waits, and tells whether there was one. Payments are spared. It may block for one commit.
     */
    public boolean cancelOthers() {
        return new Cancellation(this).run();
    }

    /**
     * Waits, with no worker, until the album that this update begins is whole, and gives its items.
     *
     * @param apart tells the items to leave out, which then run by themselves
     */
    public CompletableFuture<List<IncomingUpdate>> collectAlbum(Predicate<IncomingUpdate> apart) {
        return new AlbumCollector(this).collectRest().thenApply(all -> {
            Map<StoredEntry, IncomingUpdate> rest = new LinkedHashMap<>(all);
            rest.values().removeIf(apart);
            restOfAlbum = List.copyOf(rest.keySet());
            return Stream.concat(Stream.of(update), rest.values().stream()).toList();
        });
    }

    /** Waits, with no worker, until that time has passed since this update arrived, and gives the next of its chat. */
    public CompletableFuture<List<IncomingUpdate>> updatesBehind(Duration sinceArrival, int most) {
        String lane = row().lane();
        if (lane == null) {
            return CompletableFuture.completedFuture(List.of());
        }
        long waited = Math.max(0, inbox.threads.clock().millis() - row().receivedAtMillis());
        return inbox.threads
                .after(Duration.ofMillis(Math.max(0, sinceArrival.toMillis() - waited)))
                .thenCompose(due ->
                        inbox.queue.request(store -> store.readLane(lane, row().position(), Long.MAX_VALUE, most)))
                .handle((rows, refusal) -> {
                    if (refusal != null) {
                        throw new StorageException("Could not read the next updates of a chat", refusal);
                    }
                    return rows.stream().map(inbox::decode).toList();
                });
    }

    /** Sets whether the other items of the collected album end together with this update. */
    public void takeWholeAlbum(boolean whole) {
        finishTogetherWith(whole ? restOfAlbum : List.of());
    }

    /** The latest change to a session that a handler has made and the storage does not have yet. */
    public @Nullable SessionChange uncommittedSession(String key) {
        return inbox.sessions.latest(key);
    }

    /** Completes when no other update of the account has the session. This one keeps it until it is finished. */
    public CompletableFuture<Void> lockSession(String key) {
        return inbox.sessionLocks.lock(this, key);
    }

    /** What decides whether a later urgent update keeps this one from changing the scene. */
    public Overtaking overtaking() {
        return new Overtaking(this);
    }

    /**
     * Makes changes to sessions, but for those that a later update has overridden.
     *
     * @param timers what is staged with a change, by its key
     * @param commitWithFinish whether they are shown to other updates at once and committed with this one's finish. If
     *     not, the caller stores them.
     * @return those that count
     */
    public List<SessionChange> changeSessions(
            List<SessionChange> changes, Map<String, StagingChange> timers, boolean commitWithFinish) {
        return inbox.sessions.change(this, changes, timers, commitWithFinish);
    }

    /** Has the change commit with this update's finish. */
    public synchronized void stageWithFinish(StagingChange change) {
        staged = Stream.concat(staged.stream(), Stream.of(change)).toList();
    }

    /** The id that the group had before, if a notice of that has arrived and is not finished, as when it waits in the old chat. */
    public @Nullable String formerIdInWaitingNotice(String group) {
        return inbox.formerIds.get(group);
    }

    /**
     * Whether the handler failed only because storage or platform was unreachable. It may block for a write to the
     * storage, as a handler may have met the same database's outage before the inbox has.
     */
    public boolean isOutage(Throwable failure) {
        if (reruns() >= MOST_RERUNS) {
            return false;
        }
        if (reportsOutage(failure)) {
            return true;
        }
        CompletableFuture<Boolean> probe = inbox.queue.request(store -> {
            store.probe();
            return true;
        });
        return probe.handle((written, refusal) -> refusal != null || hasMetStorageOutage())
                .join();
    }

    /** Whether the failure itself says that storage or platform was unreachable, however often the update has run. */
    public boolean reportsOutage(Throwable failure) {
        return Failures.chain(failure)
                .anyMatch(cause -> cause instanceof StorageException || inbox.adapter.isOutage(cause));
    }

    /** Keeps the update and its chat waiting, and processes it again when the outage is over. */
    public void rerunAfterOutage(Throwable cause) {
        log.warn("An outage stopped {}; it will run again: {}", this, cause.toString());
        rerunAfter(inbox.threads
                .after(Backoff.NETWORK.after(reruns() + 1))
                .thenCompose(nothing -> inbox.adapter.whenReachable()));
    }

    /** Lets the update leave the inbox with that outcome, unless it has ended already. */
    public void finish(Outcome reached) {
        outcome = reached;
        finish(Ending.DONE);
    }

    @Override
    public @Nullable String handlerName() {
        return handler;
    }

    @Override
    protected void loaded() {
        inbox.immediates.loaded(this);
        if (migratedFrom != null && migratedTo != null) {
            inbox.formerIds.put(migratedTo, migratedFrom);
            whenOver(() -> inbox.formerIds.remove(migratedTo));
        }
    }

    @Override
    protected void run() {
        if (update instanceof UnreadableUpdate unreadable) {
            fail(unreadable.cause());
        } else if (update instanceof SceneEvent event && inbox.forwarder != null) {
            inbox.forwarder.forward(event, this);
        } else {
            inbox.processor.process(this);
        }
    }

    @Override
    protected void givingUp() {
        if (!(update instanceof UnreadableUpdate)) {
            inbox.processor.givingUp(this);
        }
    }

    @Override
    protected List<FinishEffect> effects(Ending how) {
        var ifFailed = onFailure;
        if (sessionShare == null && staged.isEmpty() && (how != Ending.FAILED || ifFailed == null)) {
            return List.of();
        }
        List<FinishEffect> effects = new ArrayList<>(staged);
        if (sessionShare != null) {
            effects.addAll(inbox.sessions.toCommit(this));
        }
        if (how == Ending.FAILED && ifFailed != null) {
            rows().stream()
                    .map(StoredEntry::id)
                    .map(ifFailed)
                    .filter(Objects::nonNull)
                    .forEach(effects::add);
        }
        lastEffects = effects;
        return effects;
    }

    @Override
    protected void rolledBack() {
        if (sessionShare != null) {
            inbox.sessions.rolledBack(this);
        }
    }

    @Override
    protected void committed(Ending how, int entries) {
        if (sessionShare != null) {
            inbox.sessions.committed(this);
        }
        for (FinishEffect effect : lastEffects) {
            if (effect instanceof StagingChange change) {
                inbox.staging.announce(List.of(change));
            }
        }
        if (!(update instanceof SceneEvent) || inbox.forwarder == null) {
            inbox.count(how, outcome, entries);
        }
    }

    boolean hasDraft(@Nullable Integer id) {
        return id == null ? !draftIds.isEmpty() : draftIds.contains(id);
    }

    /** Whether this came before the other, in the same chat. */
    boolean precedes(Delivery other) {
        return row().position() < other.row().position() && orderKey != null && orderKey.equals(other.orderKey);
    }

    boolean hasSameSenderAs(Delivery other) {
        Sender sender = update.sender();
        Sender otherSender = other.update.sender();
        return sender != null && otherSender != null && sender.id().equals(otherSender.id());
    }

    @Override
    public String toString() {
        Chat chat = update.chat();
        String running = handler;
        return "update " + row().id()
                + (chat == null ? "" : " of chat " + chat.id())
                + (running == null ? "" : " in " + running);
    }
}
