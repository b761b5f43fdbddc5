package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.BusErrorHandler;
import dev.lifecycle.bus.BusStatistics;
import dev.lifecycle.bus.Emitter;
import dev.lifecycle.bus.Handler;
import dev.lifecycle.bus.HandlerFailure;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.OwnerScope;
import dev.lifecycle.bus.Registration;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.internal.Permits;
import dev.lifecycle.time.LifecycleClock;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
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

    /** Stands for the hook of a published event, which no handler's result replaces. */
    static final Hook<Object> PUBLISHED = Hook.observed("published", Object.class);

    private static volatile @Nullable Function<LifecycleBus, BusEngine> finder;

    final SubscriptionRegistry registry = new SubscriptionRegistry();
    final BusCounters statistics = new BusCounters(registry);
    final Invoker invoker;
    final BusThreads workers;
    final EventQueue queue;
    final BackgroundDispatch background;
    final DurableDispatch durable;
    final ReactiveGuard reactive;
    final SpawnedTasks tasks;
    final LifecycleClock clock;
    final RemovedHandlers removedAtShutdown = new RemovedHandlers();
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Set while a container has yet to register its handlers. */
    volatile @Nullable BusContainer starting;

    /** Runs after a handler of a class was registered. */
    volatile Runnable classHandlerAdded = () -> {};

    private final int defaultConcurrency;

    /** Creates one with the settings of {@link LifecycleBus.Builder}. */
    public BusEngine(
            int queueCapacity,
            int maxThreads,
            ThreadFactory threadFactory,
            BusErrorHandler errorHandler,
            LifecycleClock clock) {
        this.clock = clock;
        this.workers = new BusThreads(maxThreads, threadFactory);
        this.invoker = new Invoker(statistics, errorHandler, this::defer);
        this.queue = new EventQueue(invoker, workers, statistics.queued, queueCapacity);
        this.background = new BackgroundDispatch(invoker, queue, workers);
        this.reactive = new ReactiveGuard(invoker);
        this.durable = new DurableDispatch(registry, invoker, reactive);
        this.tasks = new SpawnedTasks(invoker, threadFactory, statistics.tasks);
        // Half, so that one slow handler with many keys leaves threads for the others.
        this.defaultConcurrency = Math.max(1, maxThreads / 2);
    }

    private boolean defer(Subscription handler, Subscription.Target target, String event, @Nullable Object payload) {
        return background.defer(handler, target, event, payload);
    }

    /** Called by {@link LifecycleBus} when it is loaded, so that it needs no public method that gives out its engine. */
    public static void findWith(Function<LifecycleBus, BusEngine> engineOfBus) {
        finder = engineOfBus;
    }

    /** Whether the object has no engine, as a test's mock of the bus has none. */
    public static boolean isMock(LifecycleBus bus) {
        return of(bus) == null;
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
        SubscriptionSettings settings = SubscriptionSettings.withPriority(priority);
        return registry.add(new Subscription(this, hook, hook.payloadType(), owner, settings, once, handler, null));
    }

    /** Registers one handler for each of the hooks. Its concurrency counts over all of them. */
    public List<Registration> subscribe(
            List<? extends Hook<?>> hooks, String owner, SubscriptionSettings settings, Handler<?> handler) {
        Permits limit = prepareFor(settings);
        return hooks.stream()
                .<Registration>map(hook -> registry.add(
                        new Subscription(this, hook, hook.payloadType(), owner, settings, false, handler, limit)))
                .toList();
    }

    /** Registers a handler of the published events of that class and its subtypes. */
    public Registration subscribe(Class<?> type, String owner, SubscriptionSettings settings, Handler<?> handler) {
        Class<?> boxed = MethodType.methodType(type).wrap().returnType();
        Registration registration = registry.add(
                new Subscription(this, null, boxed, owner, settings, false, handler, prepareFor(settings)));
        classHandlerAdded.run();
        return registration;
    }

    private @Nullable Permits prepareFor(SubscriptionSettings settings) {
        if (settings.needsTransaction()) {
            invoker.carriesTransactions = true;
        }
        return settings.isKeyed() && settings.durable() == null
                ? new Permits(settings.concurrency() > 0 ? settings.concurrency() : defaultConcurrency)
                : null;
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

    /** Has the tracer make a span for each call of a handler. */
    public void trace(HandlerTracer tracer) {
        invoker.tracer = tracer;
        statistics.watched = true;
    }

    /** Tells a test kit of each reported failure, whatever the error handler is. It replaces an earlier observer. */
    public void observeFailures(Consumer<HandlerFailure> observer) {
        invoker.failureObserver = observer;
    }

    /** Keeps the callers that are in a transaction from waiting for room in the queue. */
    public void useTransactions(CallerTransactions transactions) {
        background.transactions = transactions;
    }

    /** Refuses the calls that must follow a transaction wherever the test says that a reactive one may be hidden from them. */
    public void guardAgainst(BooleanSupplier mayHideTransaction, Set<String> exemptHooks) {
        reactive.exempt = exemptHooks;
        reactive.mayHideTransaction = mayHideTransaction;
    }

    /** Notes that the application shuts down. {@code emitOrThrow} fails for the handlers that its container removes from now on. */
    public void beginShutdown() {
        removedAtShutdown.beginShutdown();
    }

    /**
     * Removes the handlers at the end of the application's shutdown. From now on {@code emitOrThrow} fails. The durable
     * ones stay, so that a later event of theirs is stored or refused, and never lost unseen.
     */
    public void endShutdown() {
        removedAtShutdown.addAll();
        for (Subscription handler : registry.all()) {
            if (!handler.durable) {
                removedAtShutdown.add(handler);
                handler.close();
            }
        }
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

    /**
     * Counts a new event and finds its handlers. Unless a handler may still refuse the event, it is also stored for the
     * durable ones.
     */
    EventRoute accept(Mode mode, String name, @Nullable Hook<?> hook, @Nullable String owner, @Nullable Object data) {
        EventRoute route = acceptWithoutStoring(mode, name, hook, owner, data);
        if (route.durable != null && mode != Mode.OR_THROW) {
            durable.store(route, data);
        }
        return route;
    }

    /** Counts a new event and finds its handlers. */
    EventRoute acceptWithoutStoring(
            Mode mode, String name, @Nullable Hook<?> hook, @Nullable String owner, @Nullable Object data) {
        BusContainer container = starting;
        EventRoute route = registry.route(name);
        statistics.count(route, hook);
        reactive.check(route, hook);
        if (removedAtShutdown.isShuttingDown() && (hook == null || !hook.isObserved())) {
            removedAtShutdown.warnIfMissed(route.event, owner, null);
        }
        return (container == null ? route : container.keep(mode, route.event, hook, owner, data)).to(owner);
    }

    /** Counts a published event and finds its handlers. */
    EventRoute acceptPublished(Mode mode, @Nullable String owner, Object event) {
        BusContainer container = starting;
        EventRoute route = registry.route(event.getClass());
        statistics.count(route, null);
        checkPublished(route, owner, event);
        return (container == null ? route : container.keepPublished(mode, owner, event)).to(owner);
    }

    void checkPublished(EventRoute route, @Nullable String owner, Object event) {
        reactive.check(route, null);
        if (removedAtShutdown.isShuttingDown()) {
            removedAtShutdown.warnIfMissed(route.event, owner, event.getClass());
        }
    }

    /**
     * In a transaction the event is stored first, so that it precedes the events that its handlers publish; their failure
     * rolls it back. Outside one it is stored last, as nothing could take it back.
     */
    void publish(EventRoute route, Object event) {
        boolean storeFirst =
                route.durable != null && (background.transactions.isActive() || invoker.state().transaction != null);
        if (storeFirst) {
            durable.store(route, event);
        }
        if (!route.isEmpty()) {
            invoker.runHere(route, PUBLISHED, event, OnFailure.THROW);
        }
        if (!storeFirst) {
            durable.store(route, event);
        }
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
        durable.store(route, data);
        return result;
    }

    CompletableFuture<@Nullable Object> runInParallel(EventRoute route, @Nullable Hook<?> hook, @Nullable Object data) {
        return ParallelEmit.start(invoker, workers, route, hook, data);
    }
}
