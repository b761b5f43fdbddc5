package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.Hook;
import dev.lifecycle.internal.KeyedExecutor;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The queue of {@code fire}. An event takes its place at once, which keeps the order; when that place is past the
 * bound, its caller is held until there is room.
 */
final class EventQueue {

    private static final int EVENTS_PER_TURN = 256;

    /** How far handlers may go past the bound before a repeated name counts as a runaway. */
    private static final int FLOOD = 100_000;

    private final Queue<CompletableFuture<Void>> held = new ArrayDeque<>();
    private final KeyedExecutor<String> lanes;
    private final Invoker invoker;
    private final PaddedCounter size;
    private final int capacity;
    private volatile boolean anyHeld;
    private volatile boolean closed;
    private volatile boolean abandoned;

    EventQueue(Invoker invoker, BusThreads workers, PaddedCounter size, int capacity) {
        this.lanes = new KeyedExecutor<>(workers::runInBackground, EVENTS_PER_TURN);
        this.invoker = invoker;
        this.size = size;
        this.capacity = capacity;
    }

    /** Queues the event, and returns what the caller should wait for, if anything. */
    @Nullable
    CompletableFuture<Void> add(EventRoute route, @Nullable Hook<?> hook, @Nullable Object data) {
        if (closed) {
            invoker.runHere(route, hook, data, false);
            return null;
        }
        DispatchState frame = invoker.frame();
        boolean fromHandler = frame.depth > 0;
        if (fromHandler && invoker.isRunaway(frame, route, size.count() - capacity > FLOOD, false)) {
            return null;
        }
        var event = new Event(route, hook, data, invoker.handoff(frame, route.event));
        invoker.activity.begin();
        boolean full = size.inPast(capacity);
        lanes.submit(route.event, event);
        return full && !fromHandler ? hold() : null;
    }

    Set<String> busyNames() {
        return lanes.busyKeys();
    }

    /** Later events run on their caller's thread. */
    void close() {
        closed = true;
    }

    /** Skips what is still queued, and lets the held callers go. */
    void abandon() {
        abandoned = true;
        release();
    }

    private CompletableFuture<Void> hold() {
        var room = new CompletableFuture<Void>();
        synchronized (held) {
            held.add(room);
            anyHeld = true;
        }
        release();
        return room;
    }

    private void release() {
        while (anyHeld) {
            CompletableFuture<Void> next;
            synchronized (held) {
                next = abandoned || size.count() - held.size() < capacity ? held.poll() : null;
                anyHeld = !held.isEmpty();
            }
            if (next == null) {
                return;
            }
            next.complete(null);
        }
    }

    private final class Event implements KeyedExecutor.Task, Runnable {

        private final EventRoute route;
        private final @Nullable Hook<?> hook;
        private final @Nullable Object data;
        private final EventContext context;

        Event(EventRoute route, @Nullable Hook<?> hook, @Nullable Object data, EventContext context) {
            this.route = route;
            this.hook = hook;
            this.data = data;
            this.context = context;
        }

        @Override
        public @Nullable CompletableFuture<?> start() {
            try {
                size.out();
                release();
                if (!closed) {
                    Thread.interrupted(); // one that the last event left behind is not meant for this one
                }
                if (!abandoned) {
                    context.run(this);
                }
                return null;
            } finally {
                invoker.activity.end();
            }
        }

        @Override
        public void run() {
            invoker.runInOrder(route, hook, data, false);
        }
    }
}
