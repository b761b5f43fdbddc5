package dev.lifecycle.bus.internal;

import dev.lifecycle.internal.KeyedExecutor;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs the background calls that go by key: one owner's key at a time, and each handler within its limit. Thread-safe. */
final class KeyedLanes {

    private final Map<String, Integer> unfinishedByName = new ConcurrentHashMap<>();
    private final KeyedExecutor<Object> lanes;
    private final BusThreads workers;

    KeyedLanes(BusThreads workers) {
        this.lanes = new KeyedExecutor<>(workers::runInBackground, EventQueue.EVENTS_PER_TURN);
        this.workers = workers;
    }

    /** A call with no key waits for nothing but the limit. */
    void submit(String owner, @Nullable String key, String event, ConcurrencyLimit limit, KeyedExecutor.Task call) {
        unfinishedByName.merge(event, 1, Integer::sum);
        lanes.submit(key == null ? new Object() : new OwnerKey(owner, key), new LimitedCall(event, limit, call));
    }

    /** How many calls for events of that name wait or run. */
    int unfinished(String event) {
        return unfinishedByName.getOrDefault(event, 0);
    }

    Set<String> busyNames() {
        return unfinishedByName.keySet();
    }

    private record OwnerKey(String owner, String key) {}

    private final class LimitedCall implements KeyedExecutor.Task, Runnable {

        private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
        private final String event;
        private final ConcurrencyLimit limit;
        private final KeyedExecutor.Task call;

        LimitedCall(String event, ConcurrencyLimit limit, KeyedExecutor.Task call) {
            this.event = event;
            this.limit = limit;
            this.call = call;
        }

        @Override
        public CompletableFuture<?> start() {
            if (limit.acquireOrQueue(this)) {
                run();
            }
            return ended;
        }

        /** Makes this call, and then those that are given the turn. A loop, since a closed bus has no other thread. */
        @Override
        public void run() {
            for (LimitedCall next = this; next != null; ) {
                next = next.runAndPassOn();
            }
        }

        private @Nullable LimitedCall runAndPassOn() {
            CompletableFuture<?> running;
            try {
                running = call.start();
            } catch (RuntimeException | Error failure) {
                endAndStartNext();
                throw failure;
            }
            if (running != null && !running.isDone()) {
                running.whenComplete((result, failure) -> endAndStartNext());
                return null;
            }
            LimitedCall next = end();
            // The lane that called this one must not wait for the calls of other keys.
            return next == null || workers.tryInBackground(next) ? null : next;
        }

        private void endAndStartNext() {
            LimitedCall next = end();
            if (next != null) {
                workers.runInBackground(next);
            }
        }

        private @Nullable LimitedCall end() {
            unfinishedByName.computeIfPresent(event, (same, count) -> count == 1 ? null : count - 1);
            var next = (LimitedCall) limit.release();
            ended.complete(null);
            return next;
        }
    }
}
