package dev.lifecycle.queue.internal;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Lets each key have only so many tasks on an executor at once, so that no key takes all its threads. Thread-safe. */
final class KeyedLimiter {

    private static final class Share {
        final Deque<Runnable> waiting = new ArrayDeque<>(0);
        int active;
    }

    @GuardedBy("this")
    private final Map<String, Share> shares = new HashMap<>();

    private final Executor executor;
    private final int limit;

    KeyedLimiter(Executor executor, int limit) {
        this.executor = executor;
        this.limit = limit;
    }

    void execute(String key, Runnable task) {
        synchronized (this) {
            Share share = shares.computeIfAbsent(key, unused -> new Share());
            if (share.active == limit) {
                share.waiting.add(task);
                return;
            }
            share.active++;
        }
        start(key, task);
    }

    private void start(String key, Runnable task) {
        executor.execute(() -> {
            try {
                task.run();
            } finally {
                Runnable next = nextOrRelease(key);
                if (next != null) {
                    start(key, next);
                }
            }
        });
    }

    private synchronized @Nullable Runnable nextOrRelease(String key) {
        Share share = requireNonNull(shares.get(key));
        Runnable next = share.waiting.poll();
        if (next == null && --share.active == 0) {
            shares.remove(key);
        }
        return next;
    }
}
