package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.internal.Failures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One call of {@code emit}: priorities one after another, the handlers of each in parallel. */
final class ParallelEmit {

    private static final Logger log = LoggerFactory.getLogger(LifecycleBus.class);

    private final CompletableFuture<@Nullable Object> done = new CompletableFuture<>();
    private final Invoker invoker;
    private final BusThreads workers;
    private final EventRoute route;
    private final @Nullable Hook<?> hook;
    private final @Nullable Object original;
    private final EventContext context;
    private final @Nullable Object[] results;
    private volatile @Nullable Throwable fatal;

    private ParallelEmit(
            Invoker invoker, BusThreads workers, EventRoute route, @Nullable Hook<?> hook, @Nullable Object data) {
        this.invoker = invoker;
        this.workers = workers;
        this.route = route;
        this.hook = hook;
        this.original = data;
        this.context = invoker.captureContext(invoker.state(), route.event);
        this.results = new Object[route.handlers.length];
    }

    static CompletableFuture<@Nullable Object> start(
            Invoker invoker, BusThreads workers, EventRoute route, @Nullable Hook<?> hook, @Nullable Object data) {
        if (route.isEmpty() || invoker.isRunaway(invoker.state(), route, false, false)) {
            return CompletableFuture.<@Nullable Object>completedFuture(data);
        }
        var emit = new ParallelEmit(invoker, workers, route, hook, data);
        invoker.pending.begin();
        emit.continueFrom(0, data);
        return emit.done;
    }

    /** A loop, so that the stack does not grow with the number of priorities when no thread is free. */
    private void continueFrom(int from, @Nullable Object data) {
        int next = from;
        Object current = data;
        while (next < results.length && fatal == null) {
            var level = new Level(next, current);
            level.start();
            if (level.unfinished.decrementAndGet() > 0) {
                return;
            }
            next = level.end;
            current = level.outcome();
        }
        Throwable failure = fatal;
        if (failure == null) {
            done.complete(current);
        } else {
            done.completeExceptionally(failure);
        }
        invoker.pending.end();
    }

    /**
     * The handlers of one priority. Before a thread calls one, it makes sure that the rest is offered to the pool. So
     * handlers that block each get a thread, and quick ones share one.
     */
    private final class Level implements Runnable {

        private final AtomicInteger threadsAskedFor = new AtomicInteger();
        private final AtomicInteger unclaimed;
        private final AtomicInteger unfinished;
        private final int begin;
        private final int end;
        private final @Nullable Object data;

        Level(int begin, @Nullable Object data) {
            int after = begin;
            while (after < results.length && route.handlers[after].priority == route.handlers[begin].priority) {
                after++;
            }
            this.begin = begin;
            this.end = after;
            this.data = data;
            this.unclaimed = new AtomicInteger(begin);
            this.unfinished = new AtomicInteger(after - begin + 1); // and one for the thread that starts the level
        }

        void start() {
            if (!askForThread()) {
                work();
            }
        }

        private boolean askForThread() {
            threadsAskedFor.incrementAndGet();
            if (workers.tryInParallel(this)) {
                return true;
            }
            threadsAskedFor.decrementAndGet();
            return false;
        }

        @Override
        public void run() {
            threadsAskedFor.decrementAndGet();
            work();
        }

        private void work() {
            for (int index = unclaimed.getAndIncrement(); index < end; index = unclaimed.getAndIncrement()) {
                if (index + 1 < end && threadsAskedFor.get() == 0) {
                    askForThread();
                }
                call(index);
            }
        }

        private void call(int index) {
            Subscription handler = route.handlers[index];
            inContext(() -> {
                try {
                    results[index] = invoker.call(handler, route.event, data);
                } catch (Throwable failure) {
                    invoker.failed(route.event, handler.owner, data, failure, OnFailure.reportFor(hook));
                }
            });
            if (!(results[index] instanceof CompletionStage<?> started)) {
                finishOne();
                return;
            }
            started.whenComplete((result, failure) -> {
                results[index] = result;
                if (failure != null) {
                    inContext(() -> invoker.report(route.event, handler.owner, data, Failures.unwrap(failure)));
                }
                finishOne();
            });
        }

        private void inContext(Runnable work) {
            try {
                context.run(work);
            } catch (RuntimeException | Error failure) {
                log.error("A handler of '{}' ended its emit", route.event, failure);
                fatal = failure;
            }
        }

        private void finishOne() {
            if (unfinished.decrementAndGet() == 0) {
                continueFrom(end, outcome());
            }
        }

        @Nullable
        Object outcome() {
            Object current = data;
            for (int index = begin; index < end; index++) {
                Object result = results[index];
                if (result != null && Invoker.replaces(result, route.handlers[index], hook, original)) {
                    current = result;
                }
            }
            return current;
        }
    }
}
