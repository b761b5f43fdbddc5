package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.internal.Deadline;
import dev.lifecycle.internal.Threads;
import dev.lifecycle.time.LifecycleClock;
import io.netty.util.ResourceLeakDetector;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.spi.VertxTracerFactory;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One client's event loop, which owns all state of its calls, with timers and with helper threads for whatever may block. */
final class IoThread {

    /** A task that waits for its time. Cancelled on the loop, it is sure not to run. */
    interface Timer {
        Timer NONE = () -> {};

        void cancel();
    }

    private static final long CLOSE_MILLIS = 1000;

    private final LifecycleClock clock;
    private final ExecutorService helpers;
    private final ScheduledThreadPoolExecutor clockTimer;
    private final Vertx vertx;
    private final Context loop;
    private volatile @Nullable Thread loopThread;

    IoThread(String account, LifecycleClock clock) {
        this.clock = clock;
        helpers = Threads.poolWithoutQueue(Integer.MAX_VALUE, Threads.named(account + "-helper"));
        clockTimer = new ScheduledThreadPoolExecutor(
                1, Threads.named(account + "-timer"), new ThreadPoolExecutor.DiscardPolicy());
        clockTimer.setRemoveOnCancelPolicy(true);
        vertx = newVertx();
        loop = vertx.getOrCreateContext();
        execute(() -> {
            Thread.currentThread().setName("lifecycle-" + account + "-io");
            loopThread = Thread.currentThread();
        });
    }

    /** The first use of Vert.x switches Netty's leak detection off for the whole JVM, so the application's level is put back. */
    private static synchronized Vertx newVertx() {
        ResourceLeakDetector.Level level = ResourceLeakDetector.getLevel();
        Vertx created = Vertx.builder()
                .with(new VertxOptions()
                        .setEventLoopPoolSize(1)
                        .setInternalBlockingPoolSize(1)
                        .setUseDaemonThread(true)
                        .setDisableTCCL(true)
                        .setFileSystemOptions(new FileSystemOptions()
                                .setClassPathResolvingEnabled(false)
                                .setFileCachingEnabled(false)))
                // A tracer on the application's class path would record URLs, which hold the token.
                .withTracer(VertxTracerFactory.NOOP)
                .build();
        ResourceLeakDetector.setLevel(level);
        return created;
    }

    Vertx vertx() {
        return vertx;
    }

    /** The clock's count of nanoseconds. */
    long now() {
        return clock.nanos();
    }

    boolean isCurrent() {
        return Thread.currentThread().equals(loopThread);
    }

    /** Runs the task on the loop, later. After the close it is dropped: whatever it served has been failed. */
    void execute(Runnable task) {
        try {
            loop.runOnContext(ignored -> task.run());
        } catch (RejectedExecutionException closed) {
            // Nobody waits for it any more.
        }
    }

    /** Runs the task on a helper thread, or after the close on the calling one. */
    void offload(Runnable task) {
        try {
            helpers.execute(task);
        } catch (RejectedExecutionException closed) {
            task.run();
        }
    }

    /** Runs the task on the loop once that long has passed on the clock: for pacing and back-off. */
    Timer schedule(long nanos, Runnable task) {
        var cancelled = new AtomicBoolean();
        Future<?> wait = clock.schedule(
                clockTimer,
                Duration.ofNanos(nanos),
                () -> execute(() -> {
                    if (!cancelled.get()) {
                        task.run();
                    }
                }));
        return () -> {
            cancelled.set(true);
            wait.cancel(false);
        };
    }

    /** Runs the task on the loop once that much real time has passed: for limits on a socket. */
    Timer timeout(Duration limit, Runnable task) {
        long id = vertx.setTimer(limit.toMillis() + 1, fired -> task.run());
        return () -> vertx.cancelTimer(id);
    }

    /** Waits briefly for the threads to end, unless it is called from the loop. */
    void close() {
        boolean mayWait = !isCurrent();
        vertx.close();
        clockTimer.shutdownNow();
        helpers.shutdown();
        if (mayWait) {
            awaitThreads();
        }
    }

    private void awaitThreads() {
        Deadline deadline = Deadline.in(Duration.ofMillis(CLOSE_MILLIS));
        try {
            Thread thread = loopThread;
            if (thread != null) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline.remainingNanos());
            }
            clockTimer.awaitTermination(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
            helpers.awaitTermination(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
