package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.BusErrorHandler;
import dev.lifecycle.bus.BusStatistics;
import dev.lifecycle.bus.Emitter;
import dev.lifecycle.bus.Handler;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.OwnerScope;
import dev.lifecycle.bus.Registration;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of one bus. It takes a triggered event to its handlers, in each of the ways there are. Thread-safe. */
public final class BusEngine {

    /** The ways to trigger an event. */
    enum Mode {
        SYNC,
        OR_THROW,
        PARALLEL,
        BACKGROUND
    }

    private static final Logger log = LoggerFactory.getLogger(LifecycleBus.class);
    private static final Duration THREAD_EXIT_TIMEOUT = Duration.ofSeconds(1);

    private static volatile @Nullable Function<LifecycleBus, BusEngine> finder;

    final SubscriptionRegistry registry = new SubscriptionRegistry();
    final BusCounters statistics = new BusCounters(registry);
    final Invoker invoker;
    final BusThreads workers;
    final EventQueue queue;
    final SpawnedTasks tasks;
    final LifecycleClock clock;
    final RemovedHandlers removedAtShutdown = new RemovedHandlers();
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Set while a container has yet to register its handlers. */
    volatile @Nullable BusContainer starting;

    private volatile CallerTransactions transactions = CallerTransactions.NONE;

    /** Creates one with the settings of {@link LifecycleBus.Builder}. */
    public BusEngine(
            int queueCapacity,
            int maxThreads,
            ThreadFactory threadFactory,
            BusErrorHandler errorHandler,
            LifecycleClock clock) {
        this.clock = clock;
        this.workers = new BusThreads(maxThreads, threadFactory);
        this.invoker = new Invoker(statistics, errorHandler);
        this.queue = new EventQueue(invoker, workers, statistics.queued, queueCapacity);
        this.tasks = new SpawnedTasks(invoker, threadFactory, statistics.tasks);
    }

    /** Called by {@link LifecycleBus} when it is loaded, so that it needs no public method that gives out its engine. */
    public static void findWith(Function<LifecycleBus, BusEngine> engineOfBus) {
        finder = engineOfBus;
    }

    /** The engine behind that bus. */
    public static BusEngine of(LifecycleBus bus) {
        return Objects.requireNonNull(finder).apply(bus);
    }

    /** Triggers events for the handlers of that owner, or for all if it is null. */
    public Emitter emitter(@Nullable String owner) {
        return new BusEmitter(this, owner);
    }

    /** See {@link LifecycleBus#owner}. */
    public OwnerScope scope(String owner) {
        return new BusOwnerScope(this, owner);
    }

    /** Who owns what this thread registers without naming an owner. */
    public String currentOwner() {
        return invoker.state().owner;
    }

    /** Registers a handler. */
    public Registration subscribe(Hook<?> hook, String owner, int priority, boolean once, Handler<?> handler) {
        return registry.add(new Subscription(registry, hook, owner, priority, once, handler));
    }

    /** See {@link LifecycleBus#unregister(String, Handler)}. */
    public int unregister(String name, Handler<?> handler) {
        return registry.removeNamed(name, subscription -> subscription.holds(handler));
    }

    /** See {@link LifecycleBus#unregister(String)}. */
    public int unregister(String name) {
        return registry.removeNamed(name, subscription -> true);
    }

    /** See {@link LifecycleBus#unregisterByOwner}. */
    public int unregisterByOwner(String owner) {
        return registry.removeOwned(owner);
    }

    /** See {@link LifecycleBus#cancelOwnerTasks}. */
    public List<String> cancelOwnerTasks(String owner) {
        return tasks.cancel(owner);
    }

    /** See {@link LifecycleBus#listHooks}. */
    public Map<String, Integer> listHooks() {
        return registry.countByName();
    }

    /** See {@link LifecycleBus#statistics}. */
    public BusStatistics statistics() {
        return statistics;
    }

    /** Tells the monitor of the present handlers and counters, then of each change. It replaces an earlier one. */
    public void monitor(BusMonitor monitor) {
        statistics.monitor(monitor);
    }

    /** Keeps the callers that are in a transaction from waiting for room in the queue. */
    public void useTransactions(CallerTransactions transactions) {
        this.transactions = transactions;
    }

    /** Notes that the application shuts down. {@code emitOrThrow} fails for the handlers that its container removes from now on. */
    public void beginShutdown() {
        removedAtShutdown.beginShutdown();
    }

    /** Removes all handlers at the end of the application's shutdown. From now on {@code emitOrThrow} fails. */
    public void endShutdown() {
        removedAtShutdown.addAll();
        registry.clear();
    }

    /** Interrupts all spawned tasks, and waits for them up to the timeout or 5 s, whichever is less. */
    public void cancelTasks(Duration timeout) {
        tasks.cancelAll(timeout.compareTo(SpawnedTasks.CANCEL_TIMEOUT) < 0 ? timeout : SpawnedTasks.CANCEL_TIMEOUT);
    }

    /** Removes all handlers. */
    public void clear() {
        registry.clear();
    }

    /** See {@link LifecycleBus#awaitIdle}. */
    public boolean awaitIdle(Duration timeout) {
        return invoker.pending.awaitIdle(timeout);
    }

    /** See {@link LifecycleBus#close(Duration)}. */
    public boolean close(Duration timeout) {
        if (closed.getAndSet(true)) {
            return awaitIdle(Duration.ZERO);
        }
        Deadline deadline = Deadline.in(timeout);
        boolean fromWorker = workers.includeCurrentThread();
        cancelTasks(timeout);
        if (!fromWorker) {
            awaitIdle(deadline.remaining());
        }
        queue.close();
        tasks.close();
        tasks.cancelAll(THREAD_EXIT_TIMEOUT);
        workers.shutdown();
        if (fromWorker) {
            return false;
        }
        // Again, for an event that was queued just as the queue closed.
        boolean drained = awaitIdle(deadline.remaining());
        if (!drained) {
            log.warn(
                    "The bus closed with {} events and asynchronous handlers unfinished; queued or running: {}",
                    invoker.pending.unfinished(),
                    queue.busyNames());
            queue.abandon();
            workers.interrupt();
        }
        workers.join(System.nanoTime() + THREAD_EXIT_TIMEOUT.toNanos());
        return drained;
    }

    /** Counts a new event and finds its handlers. */
    EventRoute accept(Mode mode, String name, @Nullable Hook<?> hook, @Nullable String owner, @Nullable Object data) {
        BusContainer container = starting;
        EventRoute route = registry.route(name);
        statistics.count(route, hook);
        return (container == null ? route : container.keep(mode, route.event, hook, owner, data)).to(owner);
    }

    @Nullable
    Object runHere(EventRoute route, @Nullable Hook<?> hook, @Nullable Object data) {
        return route.isEmpty() ? data : invoker.runHere(route, hook, data, OnFailure.reportFor(hook));
    }

    @Nullable
    Object runOrThrow(EventRoute route, @Nullable Hook<?> hook, @Nullable String owner, @Nullable Object data) {
        removedAtShutdown.requireNoneFor(route.event, owner);
        Object result = route.isEmpty() ? data : invoker.runHere(route, hook, data, OnFailure.THROW);
        // Again, because a handler may have been removed before its turn came.
        removedAtShutdown.requireNoneFor(route.event, owner);
        return result;
    }

    CompletableFuture<@Nullable Object> runInParallel(EventRoute route, @Nullable Hook<?> hook, @Nullable Object data) {
        return ParallelEmit.start(invoker, workers, route, hook, data);
    }

    void runInBackground(EventRoute route, @Nullable Hook<?> hook, @Nullable Object data) {
        if (!route.isEmpty()) {
            limitTransaction(route.event);
            awaitRoom(queue.add(route, hook, data));
        }
    }

    /** Bounds the queue's memory where callers do not wait for room. A handler is never refused: its event was accepted. */
    void limitTransaction(String event) {
        if (transactions.isActive() && queue.isAtLimit(event) && invoker.state().depth == 0) {
            queue.awaitBelowLimit(event);
        }
    }

    void awaitRoom(@Nullable CompletableFuture<Void> room) {
        // One of our own threads, running a future's continuation, may be the one that has to make the room.
        if (room == null || workers.includeCurrentThread()) {
            return;
        }
        if (transactions.isActive()) {
            transactions.waitLater(room);
            return;
        }
        try {
            room.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
