package dev.lifecycle.bot.internal;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.delivery.InboxStatus;
import dev.lifecycle.bot.delivery.InboxStatus.State;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.database.internal.CircuitBreaker;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.LockLostException;
import dev.lifecycle.queue.spi.QueueStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One account's inbox at work. A thread of its own makes every call on the store: it takes the lock or stands by,
 * commits arrivals and finishes in groups, and feeds the lanes. Thread-safe.
 */
public final class Inbox implements UpdatePipeline {

    private static final Logger log = LoggerFactory.getLogger(Inbox.class);
    private static final Duration LINGER = Duration.ofMillis(10);
    private static final Duration STAND_BY_INTERVAL = Duration.ofMillis(200);
    private static final Duration PRUNE_INTERVAL = Duration.ofSeconds(10);

    private final CompletableFuture<Void> firstContact = new CompletableFuture<>();
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private final String name;
    private final QueueStore store;
    private final CircuitBreaker guard;
    private final Workers workers;
    private final DeliveryLimits limits;
    private final Mailbox mailbox;
    private final Lanes lanes;
    private final Window window;
    private final Committer committer;

    private volatile CompletableFuture<Void> open = new CompletableFuture<>();
    private volatile CompletableFuture<Void> ended = CompletableFuture.completedFuture(null);
    private volatile Level level = new Level(State.CLOSED, 0, 0, 0);
    private volatile boolean flowing;
    private volatile boolean stopping;
    private volatile boolean closing;

    // Only the inbox's thread uses these.
    private boolean locked;
    private boolean reachable = true;
    private Deadline nextPrune = Deadline.in(Duration.ZERO);

    private record Level(State state, long stored, int inMemory, long oldestArrivalMillis) {}

    /** Creates the account's only inbox. It touches no storage before {@link #start}. */
    public Inbox(InboxParts parts) {
        this(parts, parts.adapter().name(), parts.storage().inbox(accountOf(parts.adapter())), parts.limits());
    }

    /** Creates one of an account's several inboxes, which the log calls by that name. */
    public Inbox(InboxParts parts, String name, QueueStore store, DeliveryLimits limits) {
        boolean durable = parts.storage().isDurable();
        this.name = name;
        this.store = store;
        this.guard = parts.guard();
        this.workers = parts.workers();
        this.limits = limits;
        this.mailbox = new Mailbox(durable ? LINGER : Duration.ZERO);
        this.lanes = new Lanes(parts.adapter(), parts.processor(), workers, mailbox, store.sharesSessions());
        this.window = new Window(store, parts.adapter(), lanes, limits.queueCapacity());
        this.committer = new Committer(mailbox, store, window, lanes, durable);
    }

    /** The key under which the storage keeps an adapter's data. */
    public static String accountOf(Adapter adapter) {
        return adapter.platform() + ":" + adapter.accountId();
    }

    /** What the update keeps its order in: its chat, else its sender, else nothing. */
    public static @Nullable String orderedBy(IncomingUpdate update) {
        Chat chat = update.chat();
        if (chat != null) {
            return chat.id();
        }
        Sender sender = update.sender();
        return sender == null ? null : sender.id();
    }

    @Override
    public CompletableFuture<Void> start() {
        var watchdog = new Watchdog(lanes.running(), limits.handlerTimeout(), workers.callbacks());
        long interval = Watchdog.INTERVAL.toMillis();
        Future<?> watch = workers.timer().scheduleWithFixedDelay(watchdog, interval, interval, TimeUnit.MILLISECONDS);
        ended = workers.spawn("inbox", this::work);
        workers.suspects.watch(lanes, ended);
        ended.whenComplete((nothing, failure) -> watch.cancel(false));
        return firstContact;
    }

    @Override
    public void flow() {
        flowing = true;
        mailbox.wake();
    }

    @Override
    public CompletableFuture<Void> accept(List<? extends IncomingUpdate> updates) {
        return stopping ? CompletableFuture.failedFuture(Mailbox.refusal()) : mailbox.store(updates);
    }

    @Override
    public CompletableFuture<Void> whenOpen() {
        return stopping ? new CompletableFuture<>() : open.copy();
    }

    /** Whether {@link #accept} is worth calling now. */
    public boolean isOpen() {
        return !stopping && open.isDone();
    }

    @Override
    public boolean holdsLock() {
        State state = level.state();
        return state == State.ACTIVE || state == State.FULL;
    }

    /** Fails unless this process holds the lock. */
    @Override
    public CompletableFuture<List<FailedEntry>> failed(int limit) {
        return mailbox.request(held -> held.failed(limit));
    }

    /** Fails unless this process holds the lock. */
    @Override
    public CompletableFuture<Boolean> replay(String id) {
        return mailbox.request(held -> {
            window.fallBehind();
            return held.replay(id);
        });
    }

    @Override
    public InboxStatus status() {
        Level last = level;
        long age = last.oldestArrivalMillis() == 0 ? 0 : System.currentTimeMillis() - last.oldestArrivalMillis();
        return new InboxStatus(last.state(), last.stored(), last.inMemory(), Duration.ofMillis(age), lanes.outcomes());
    }

    @Override
    public CompletableFuture<Void> drain() {
        stopping = true;
        mailbox.wake();
        return ended.isDone() ? CompletableFuture.completedFuture(null) : drained;
    }

    @Override
    public CompletableFuture<Void> halt() {
        return lanes.halt();
    }

    @Override
    public void abandon() {
        lanes.abandon();
    }

    @Override
    public CompletableFuture<Void> close() {
        closing = true;
        mailbox.wake();
        return ended;
    }

    private void work() {
        try (store) {
            while (!closing) {
                attemptCycle();
                publish();
                firstContact.complete(null);
                mailbox.await(patienceNanos());
            }
            release();
        } catch (InterruptedException interrupted) {
            log.warn("Gave up waiting for the storage of {}; updates that were just finished may repeat", name);
        } catch (SetupException unusable) {
            firstContact.completeExceptionally(unusable);
        } finally {
            mailbox.admit(false, false);
            lanes.withdrawQueued();
            committer.close();
            level = new Level(State.CLOSED, store.size(), 0, 0);
            drained.complete(null);
        }
    }

    private void attemptCycle() {
        try {
            guard.call(this::cycle);
        } catch (StorageException unreachable) {
            suspend();
            committer.refuse(unreachable);
        }
    }

    private boolean cycle() {
        try {
            if (!locked) {
                locked = !stopping && store.tryLock();
            } else if (!reachable) {
                store.probe();
            }
            if (locked) {
                exchange();
            }
            reachable = true;
        } catch (LockLostException lost) {
            log.warn("{}; this one stands by", lost.getMessage());
            suspend();
            committer.refuse(lost);
            locked = false;
            reachable = true;
        } catch (RuntimeException | Error failure) {
            suspend();
            if (failure instanceof SetupException && !firstContact.isDone()) {
                throw failure;
            }
            throw failure instanceof StorageException known ? known : new StorageException(failure.toString(), failure);
        }
        return locked;
    }

    private void exchange() {
        // Pruning comes first so that, after a long pause, an id that the platform has reused is not taken for a
        // repeat.
        if (nextPrune.hasPassed() && !store.prune(Instant.now())) {
            nextPrune = Deadline.in(PRUNE_INTERVAL);
        }
        mailbox.admit(true, flowing && reachable && !stopping && !isFull());
        committer.commit();
        // First, so that whoever hears that an update is safe finds it counted.
        level = levelIn(level.state());
        committer.confirm();
        if (flowing) {
            window.refill();
        }
    }

    /** Whatever has not started goes back to the inbox, since another process may take the lock at any moment. */
    private void suspend() {
        reachable = false;
        window.reset();
        mailbox.admit(false, false);
        publish();
    }

    private boolean isFull() {
        return store.size() >= limits.inboxCapacity();
    }

    private State state() {
        if (!reachable) {
            return State.UNREACHABLE;
        }
        if (!locked) {
            return State.STANDING_BY;
        }
        return isFull() ? State.FULL : State.ACTIVE;
    }

    private void publish() {
        State state = state();
        logChange(level.state(), state);
        level = levelIn(state);
        boolean working = locked && reachable;
        boolean accepting = state == State.ACTIVE && flowing && !stopping;
        mailbox.admit(working, accepting);
        if (accepting) {
            open.complete(null);
        } else if (open.isDone()) {
            open = new CompletableFuture<>();
        }
        // A single failed attempt is no reason to give up the drain; a cooldown is.
        boolean stuck = !flowing || (reachable ? !locked : guard.failure() != null);
        if (stopping && (stuck || store.size() == 0)) {
            drained.complete(null);
        }
    }

    private Level levelIn(State state) {
        return new Level(state, store.size(), window.positions().size(), window.oldestArrivalMillis());
    }

    private void logChange(State before, State now) {
        if (now == State.STANDING_BY && before != now) {
            log.info("Another process holds the inbox of {}; standing by", name);
        } else if (before == State.STANDING_BY && locked) {
            log.info("Took over the inbox of {}, with {} updates in it", name, store.size());
        } else if (now == State.FULL && before != now) {
            log.warn("The inbox of {} is full with {} updates; intake pauses", name, store.size());
        }
    }

    private long patienceNanos() {
        if (!reachable) {
            return guard.remainingCooldownNanos();
        }
        if (!locked) {
            return STAND_BY_INTERVAL.toNanos();
        }
        return flowing && window.canAdvance() ? 0 : nextPrune.remainingNanos();
    }

    /** One try that passes the guard by: a cooldown is no reason to let finished updates repeat. */
    private void release() {
        if (!locked) {
            return;
        }
        try {
            mailbox.admit(false, false);
            committer.commit();
            committer.confirm();
            window.reset();
            store.release(window.positions());
        } catch (StorageException | LockLostException failure) {
            log.warn("Could not record the stop of {}, so finished updates may repeat: {}", name, failure.getMessage());
        }
    }
}
