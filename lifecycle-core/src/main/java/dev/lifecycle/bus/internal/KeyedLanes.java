package dev.lifecycle.bus.internal;

import dev.lifecycle.internal.KeyedExecutor;
import dev.lifecycle.internal.Permits;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs the background calls that go by key: one owner's key at a time, and each handler within its limit. Thread-safe. */
final class KeyedLanes {

    private final Map<String, Integer> unfinishedByName = new ConcurrentHashMap<>();
    private final KeyedExecutor<Object> lanes;
    private final Executor workers;

    KeyedLanes(Executor workers) {
        this.lanes = new KeyedExecutor<>(workers, EventQueue.EVENTS_PER_TURN);
        this.workers = workers;
    }

    /** A call with no key waits for nothing but the limit. */
    void submit(String owner, @Nullable String key, String event, Permits limit, KeyedExecutor.Task call) {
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
        private final CompletableFuture<Void> permit = new CompletableFuture<>();
        private final String event;
        private final Permits limit;
        private final KeyedExecutor.Task call;

        LimitedCall(String event, Permits limit, KeyedExecutor.Task call) {
            this.event = event;
            this.limit = limit;
            this.call = call;
        }

        @Override
        public CompletableFuture<?> start() {
            limit.acquire(permit);
            if (permit.isDone()) {
                run();
            } else {
                // Not on the thread that frees the permit, whose own lane must not wait for the calls of other keys.
                permit.thenRun(() -> workers.execute(this));
            }
            return ended;
        }

        @Override
        public void run() {
            CompletableFuture<?> running = null;
            try {
                running = call.start();
            } finally {
                if (running == null) {
                    end();
                } else {
                    running.whenComplete((result, failure) -> end());
                }
            }
        }

        private void end() {
            unfinishedByName.computeIfPresent(event, (same, count) -> count == 1 ? null : count - 1);
            limit.release(permit);
            ended.complete(null);
        }
    }
}
