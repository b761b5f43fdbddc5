package dev.lifecycle.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Runs the tasks of one key one at a time, in the order submitted, and different keys in parallel. An idle key takes
 * no memory. Thread-safe and unbounded: callers limit what they submit.
 */
public final class KeyedExecutor<K> {

    /** Work that may hold its key beyond its own return. */
    @FunctionalInterface
    public interface Task {

        /**
         * Starts the work. The key is held, with no thread, until the result completes, well or not; null frees it at
         * once. So does a throw, which goes on to the executor.
         */
        @Nullable
        CompletableFuture<?> start();
    }

    @GuardedBy("lanes")
    private final Map<K, Lane> lanes = new HashMap<>();

    private final Executor executor;
    private final int tasksPerTurn;

    /**
     * Creates one that runs its tasks on the executor.
     *
     * @param tasksPerTurn how many tasks a key runs in a row before it queues behind the other keys again. An executor
     *     that runs on the calling thread needs {@link Integer#MAX_VALUE}, or the stack grows with the backlog.
     */
    public KeyedExecutor(Executor executor, int tasksPerTurn) {
        this.executor = executor;
        this.tasksPerTurn = tasksPerTurn;
    }

    /** Queues the task behind the others of its key. */
    public void submit(K key, Task task) {
        Lane lane;
        synchronized (lanes) {
            Lane busy = lanes.get(key);
            if (busy != null) {
                busy.waiting.add(task);
                return;
            }
            lane = new Lane(key);
            lane.waiting.add(task);
            lanes.put(key, lane);
        }
        executor.execute(lane);
    }

    /** The keys that have a task running or waiting. */
    public Set<K> busyKeys() {
        synchronized (lanes) {
            return Set.copyOf(lanes.keySet());
        }
    }

    /** How many keys have a task running or waiting. */
    public int busyKeyCount() {
        synchronized (lanes) {
            return lanes.size();
        }
    }

    /** How many tasks of that key have not started. */
    public int waiting(K key) {
        synchronized (lanes) {
            Lane lane = lanes.get(key);
            return lane == null ? 0 : lane.waiting.size();
        }
    }

    private final class Lane implements Runnable {

        private final K key;
        private final ArrayDeque<Task> waiting = new ArrayDeque<>(2);

        Lane(K key) {
            this.key = key;
        }

        @Override
        public void run() {
            for (int started = 0; started < tasksPerTurn; started++) {
                Task task = takeOrRetire();
                if (task == null) {
                    return;
                }
                CompletableFuture<?> hold;
                try {
                    hold = task.start();
                } catch (RuntimeException | Error failure) {
                    queueAgain();
                    throw failure;
                }
                if (hold != null && !hold.isDone() && !endedWhileSubscribing(hold)) {
                    return;
                }
            }
            queueAgain();
        }

        /** Whichever of this thread and the completing one comes second goes on, so the lane never recurses. */
        private boolean endedWhileSubscribing(CompletableFuture<?> hold) {
            var firstArrived = new AtomicBoolean();
            hold.whenComplete((result, failure) -> {
                if (firstArrived.getAndSet(true)) {
                    queueAgain();
                }
            });
            return firstArrived.getAndSet(true);
        }

        private @Nullable Task takeOrRetire() {
            synchronized (lanes) {
                return retireIfEmpty() ? null : waiting.poll();
            }
        }

        private void queueAgain() {
            synchronized (lanes) {
                if (retireIfEmpty()) {
                    return;
                }
            }
            executor.execute(this);
        }

        @GuardedBy("lanes")
        private boolean retireIfEmpty() {
            return waiting.isEmpty() && lanes.remove(key, this);
        }
    }
}
