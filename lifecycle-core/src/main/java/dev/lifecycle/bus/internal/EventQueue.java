package dev.lifecycle.bus.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.internal.KeyedExecutor;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The queue of {@code fire}, with a lane for each name, and one for each key of an owner. An event takes its place at once, which keeps the order. When
 * the queue is full, its caller then waits until there is room or the event starts.
 *
 * <p>A full queue still lets a few events of each name pass, so a slow name holds up only those who fire it.
 */
@SuppressWarnings("CollectionUndefinedEquality") // a waiting caller is known by its future's identity
final class EventQueue {

    /** How far past its capacity the queue may grow through callers that cannot wait. */
    static final int MAX_OVERFLOW = 100_000;

    static final int EVENTS_PER_TURN = 256;

    /** The reserve of a full queue is as large as its capacity, and is shared equally by at most this many names. */
    private static final int NAMES_IN_RESERVE = 100;

    private static final Duration STALL_TIMEOUT = Duration.ofSeconds(1);
    private static final Duration STALL_CHECK_INTERVAL = Duration.ofMillis(1);

    /** What the waiting callers wait for, the oldest first. */
    @GuardedBy("held")
    private final Set<CompletableFuture<Void>> held = new LinkedHashSet<>();

    private final KeyedExecutor<String> lanes;
    private final KeyedLanes keyedLanes;
    private final Invoker invoker;
    private final PaddedCounter size;
    private final int capacity;
    private volatile boolean anyHeld;
    private volatile boolean stalled;
    private volatile boolean closed;
    private volatile boolean abandoned;

    EventQueue(Invoker invoker, BusThreads workers, PaddedCounter size, int capacity) {
        this.lanes = new KeyedExecutor<>(workers::runInBackground, EVENTS_PER_TURN);
        this.keyedLanes = new KeyedLanes(workers::runInBackground);
        this.invoker = invoker;
        this.size = size;
        this.capacity = capacity;
    }

    /** Queues the event, and returns what the caller should wait for, if anything. */
    @Nullable
    CompletableFuture<Void> add(EventRoute route, @Nullable Hook<?> hook, @Nullable Object data) {
        if (closed) {
            invoker.runHere(route, hook, data, OnFailure.REPORT_ALL);
            return null;
        }
        return admit(route.event, route.handlers[0].owner, (context, room) -> {
            lanes.submit(route.lane, new Event(route, hook, data, context, room));
        });
    }

    /**
     * As {@link #add}, for one call of a handler that is known to want the event. The call takes its place by the key if
     * the handler goes by key, and otherwise by the name.
     *
     * @param target gives the handler when its turn comes, or null if it is gone
     */
    @Nullable
    CompletableFuture<Void> addCall(
            Subscription handler,
            Supplier<Subscription.@Nullable Target> target,
            String event,
            @Nullable String key,
            @Nullable Object data) {
        if (closed) {
            new Call(handler, target, event, data, invoker.captureContext(invoker.state(), event), null).run();
            return null;
        }
        return admit(event, handler.owner, (context, room) -> {
            var call = new Call(handler, target, event, data, context, room);
            if (handler.limit == null) {
                lanes.submit(EventNames.lane(event), call);
            } else {
                keyedLanes.submit(handler.owner, key, event, handler.limit, call);
            }
        });
    }

    private @Nullable CompletableFuture<Void> admit(String event, String owner, Submission submission) {
        DispatchState state = invoker.state();
        boolean fromHandler = state.depth > 0;
        if (fromHandler && invoker.isRunaway(state, event, owner, overflow() > MAX_OVERFLOW, false)) {
            return null;
        }
        EventContext context = invoker.captureContext(state, event);
        invoker.pending.begin();
        boolean mustWait = size.incrementPast(capacity) && !fromHandler && !fitsReserve(event);
        CompletableFuture<Void> room = mustWait ? hold() : null;
        submission.submit(context, room);
        if (mustWait) {
            releaseWhileRoom();
        }
        return room;
    }

    /** Whether the overflow is at its limit, and that name has more than its share of the reserve. */
    boolean isAtLimit(String name) {
        int overflow = overflow();
        if (stalled && overflow < MAX_OVERFLOW / 2) {
            stalled = false;
        }
        return overflow >= (stalled ? MAX_OVERFLOW / 2 : MAX_OVERFLOW) && !fitsReserve(name);
    }

    /**
     * Waits briefly for the overflow to fall below its limit. If it does not, the caller may be holding what the
     * handlers need. Callers are then refused at once until half of the overflow has run, so that handlers can catch up.
     *
     * @throws RejectedExecutionException if the queue is still at its limit
     */
    void awaitBelowLimit(String name) {
        Deadline deadline = Deadline.in(STALL_TIMEOUT);
        while (isAtLimit(name)) {
            if (stalled || deadline.hasPassed()) {
                stalled = true;
                throw refusal(name);
            }
            LockSupport.parkNanos(STALL_CHECK_INTERVAL.toNanos());
        }
    }

    /** As {@link #awaitBelowLimit}, for a caller that cannot wait. */
    void requireBelowLimit(String name) {
        if (isAtLimit(name)) {
            throw refusal(name);
        }
    }

    private RejectedExecutionException refusal(String name) {
        return new RejectedExecutionException(("The bus refuses '%s' in a transaction: %d events wait, and their "
                        + "handlers do not keep up. Try again when lifecycle.bus.queue has fallen.")
                .formatted(name, size.count()));
    }

    Set<String> busyNames() {
        Set<String> names = new TreeSet<>(lanes.busyKeys());
        names.addAll(keyedLanes.busyNames());
        return names;
    }

    /** Later events run on their caller's thread. */
    void close() {
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }

    /** Skips what is still queued, and lets the waiting callers go. */
    void abandon() {
        abandoned = true;
        releaseWhileRoom();
    }

    private int overflow() {
        return size.count() - capacity;
    }

    private boolean fitsReserve(String name) {
        return lanes.waiting(EventNames.lane(name)) + keyedLanes.unfinished(name)
                        < Math.max(1, capacity / NAMES_IN_RESERVE)
                && lanes.busyKeyCount() + keyedLanes.busyNames().size() < NAMES_IN_RESERVE;
    }

    private CompletableFuture<Void> hold() {
        var room = new CompletableFuture<Void>();
        synchronized (held) {
            held.add(room);
            anyHeld = true;
        }
        return room;
    }

    private void releaseWhileRoom() {
        while (anyHeld) {
            CompletableFuture<Void> oldest;
            synchronized (held) {
                if (held.isEmpty() || (!abandoned && size.count() - held.size() >= capacity)) {
                    return;
                }
                oldest = held.iterator().next();
                forget(oldest);
            }
            oldest.complete(null);
        }
    }

    private void forget(CompletableFuture<Void> room) {
        synchronized (held) {
            held.remove(room);
            anyHeld = !held.isEmpty();
        }
    }

    private interface Submission {
        void submit(EventContext context, @Nullable CompletableFuture<Void> room);
    }

    /** What has a place in the queue. */
    private abstract class Queued implements KeyedExecutor.Task, Runnable {

        private final EventContext context;
        private final @Nullable CompletableFuture<Void> room;

        Queued(EventContext context, @Nullable CompletableFuture<Void> room) {
            this.context = context;
            this.room = room;
        }

        @Override
        public @Nullable CompletableFuture<?> start() {
            try {
                size.decrement();
                if (room != null) {
                    forget(room);
                    room.complete(null);
                }
                releaseWhileRoom();
                if (!closed) {
                    Thread.interrupted(); // an interrupt that the last event left behind is not meant for this one
                }
                if (!abandoned) {
                    context.run(this);
                }
                return null;
            } finally {
                invoker.pending.end();
            }
        }
    }

    private final class Event extends Queued {

        private final EventRoute route;
        private final @Nullable Hook<?> hook;
        private final @Nullable Object data;

        Event(
                EventRoute route,
                @Nullable Hook<?> hook,
                @Nullable Object data,
                EventContext context,
                @Nullable CompletableFuture<Void> room) {
            super(context, room);
            this.route = route;
            this.hook = hook;
            this.data = data;
        }

        @Override
        public void run() {
            invoker.runInOrder(route, hook, data, OnFailure.REPORT_ALL);
        }
    }

    private final class Call extends Queued {

        private final Subscription handler;
        private final Supplier<Subscription.@Nullable Target> target;
        private final String event;
        private final @Nullable Object data;
        private @Nullable CompletableFuture<?> running;

        Call(
                Subscription handler,
                Supplier<Subscription.@Nullable Target> target,
                String event,
                @Nullable Object data,
                EventContext context,
                @Nullable CompletableFuture<Void> room) {
            super(context, room);
            this.handler = handler;
            this.target = target;
            this.event = event;
            this.data = data;
        }

        /** An asynchronous handler holds its key until it ends. It does not hold the lane of a name. */
        @Override
        public @Nullable CompletableFuture<?> start() {
            super.start();
            return handler.limit == null ? null : running;
        }

        @Override
        public void run() {
            Subscription.Target current = target.get();
            if (current != null) {
                running = invoker.invoke(handler, current, event, data, null);
                invoker.track(running, event, handler.owner, data);
            }
        }
    }
}
