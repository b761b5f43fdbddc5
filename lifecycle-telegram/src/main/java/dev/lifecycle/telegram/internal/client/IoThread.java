package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.internal.Threads;
import io.netty.util.ResourceLeakDetector;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.impl.VertxThread;
import io.vertx.core.internal.VertxBootstrap;
import io.vertx.core.internal.VertxInternal;
import io.vertx.core.spi.VertxThreadFactory;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** One client's event loop, which owns all state of its calls, and helper threads for whatever may block. */
final class IoThread {

    static final long NO_TIMER = -1;

    private static final long CLOSE_MILLIS = 1000;

    private final Queue<Thread> vertxThreads = new ConcurrentLinkedQueue<>();
    private final ExecutorService helpers;
    private final Vertx vertx;
    private final Context loop;

    IoThread(String account) {
        String name = "lifecycle-" + account;
        helpers = Threads.poolWithoutQueue(Integer.MAX_VALUE, Threads.named(account + "-helper"));
        // The public builder can neither name threads nor leave out the host's Vert.x tracers, which record URLs.
        vertx = keepingLeakDetection(() -> VertxBootstrap.create()
                .options(new VertxOptions()
                        .setEventLoopPoolSize(1)
                        .setInternalBlockingPoolSize(1)
                        .setUseDaemonThread(true)
                        .setDisableTCCL(true)
                        .setFileSystemOptions(new FileSystemOptions()
                                .setClassPathResolvingEnabled(false)
                                .setFileCachingEnabled(false)))
                .serviceProviders(List.of())
                .threadFactory(new VertxThreadFactory() {
                    @Override
                    public VertxThread newVertxThread(
                            Runnable task, String ignored, boolean worker, long limit, TimeUnit unit) {
                        var thread = new VertxThread(task, name + (worker ? "-tls" : "-io"), worker, limit, unit);
                        vertxThreads.add(thread);
                        return thread;
                    }
                })
                .init()
                .vertx());
        loop = ((VertxInternal) vertx).createEventLoopContext();
    }

    /** The first Vert.x instance turns Netty's leak detection off for the whole JVM, the host's servers included. */
    private static synchronized Vertx keepingLeakDetection(Supplier<Vertx> factory) {
        ResourceLeakDetector.Level level = ResourceLeakDetector.getLevel();
        try {
            return factory.get();
        } finally {
            ResourceLeakDetector.setLevel(level);
        }
    }

    Vertx vertx() {
        return vertx;
    }

    boolean isCurrent() {
        return vertxThreads.contains(Thread.currentThread());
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

    /** Runs the task on the loop, never early. */
    long schedule(long nanos, Runnable task) {
        return vertx.setTimer(Math.max(0, nanos) / 1_000_000 + 1, id -> task.run());
    }

    void cancel(long timer) {
        if (timer != NO_TIMER) {
            vertx.cancelTimer(timer);
        }
    }

    /** Waits briefly for the threads to end, unless it is called from the loop. */
    void close() {
        boolean mayWait = !isCurrent();
        vertx.close();
        helpers.shutdown();
        if (mayWait) {
            awaitThreads();
        }
    }

    private void awaitThreads() {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(CLOSE_MILLIS);
        try {
            for (Thread thread : vertxThreads) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
            helpers.awaitTermination(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
