package dev.lifecycle.bus.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.OwnerScope;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tasks that owners spawned, each on a thread of its own. */
final class SpawnedTasks {

    static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(5);

    private static final Logger log = LoggerFactory.getLogger(LifecycleBus.class);

    private final Set<Running> running = ConcurrentHashMap.newKeySet();
    private final Invoker invoker;
    private final ThreadFactory threads;
    private final AtomicInteger count;

    @GuardedBy("this")
    private boolean closed;

    SpawnedTasks(Invoker invoker, ThreadFactory threads, AtomicInteger count) {
        this.invoker = invoker;
        this.threads = threads;
        this.count = count;
    }

    synchronized CompletableFuture<@Nullable Void> spawn(String owner, @Nullable String name, OwnerScope.Task task) {
        if (closed) {
            throw new IllegalStateException("The bus is closed, so '" + owner + "' cannot spawn a task.");
        }
        var started = new Running(owner, name, task);
        running.add(started);
        count.incrementAndGet();
        try {
            started.thread.start();
        } catch (RuntimeException | Error noThread) {
            started.forget();
            throw noThread;
        }
        return started.done;
    }

    List<String> cancel(String owner) {
        return cancel(task -> task.owner.equals(owner), CANCEL_TIMEOUT);
    }

    void cancelAll(Duration timeout) {
        cancel(task -> !task.cancelled, timeout);
    }

    synchronized void close() {
        closed = true;
    }

    /** Spares the calling task, which could not wait for itself. */
    private List<String> cancel(Predicate<Running> which, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        List<Running> chosen;
        synchronized (this) {
            chosen = running.stream()
                    .filter(task -> task.thread != Thread.currentThread() && which.test(task))
                    .toList();
        }
        chosen.forEach(Running::cancel);
        chosen.forEach(task -> BusThreads.join(task.thread, deadline));
        List<Running> stuck = chosen.stream().filter(running::contains).toList();
        stuck.forEach(
                task -> log.warn("The task '{}' owned by '{}' did not end when interrupted", task.name, task.owner));
        return stuck.stream().map(task -> task.name).toList();
    }

    private final class Running implements Runnable {

        private final CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
        private final EventContext context = new EventContext(invoker, 0, null, null);
        private final String owner;
        private final String name;
        private final OwnerScope.Task task;
        private final Thread thread;
        private volatile boolean cancelled;

        Running(String owner, @Nullable String name, OwnerScope.Task task) {
            this.owner = owner;
            this.task = task;
            this.thread = threads.newThread(this);
            this.name = name != null ? name : thread.getName();
        }

        void cancel() {
            cancelled = true;
            thread.interrupt();
        }

        void forget() {
            if (running.remove(this)) {
                count.decrementAndGet();
            }
        }

        @Override
        public void run() {
            invoker.state().owner = owner;
            try {
                context.run(this::runTask);
            } finally {
                forget();
            }
        }

        private void runTask() {
            try {
                task.run();
                forget();
                done.complete(null);
            } catch (Throwable failure) {
                if (!(cancelled && failure instanceof InterruptedException)) {
                    log.error("The task '{}' owned by '{}' failed", name, owner, failure);
                }
                forget();
                done.completeExceptionally(failure);
            }
        }
    }
}
