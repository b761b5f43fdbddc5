package dev.lifecycle.bus;

import dev.lifecycle.internal.Threads;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bus of named, prioritized, owner-tagged hooks. {@code a.b.c} also reaches the handlers of {@code a.b}, {@code a}
 * and {@code *}. See {@link Emitter} for triggering and {@link Registrar} for listening. Thread-safe; it starts threads
 * only when it needs them, and they do not keep the JVM alive.
 */
public final class LifecycleBus extends Emitter implements Registrar, AutoCloseable {

    /** The owner of the handlers that were registered without one. */
    public static final String DEFAULT_OWNER = "unowned";

    private static final Logger log = LoggerFactory.getLogger(LifecycleBus.class);
    private static final Duration THREAD_EXIT_TIMEOUT = Duration.ofSeconds(1);

    final Tasks tasks;
    private final Map<String, Long> timers = new ConcurrentHashMap<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Duration drainTimeout;
    private final LifecycleClock clock;

    /** Creates a bus with the defaults of {@link Builder}. */
    public LifecycleBus() {
        this(builder());
    }

    private LifecycleBus(Builder options) {
        super(
                new Dispatcher(
                        new Workers(options.maxThreads, options.threadFactory),
                        options.queueCapacity,
                        options.errorHandler),
                null);
        tasks = new Tasks(dispatcher.invoker, options.threadFactory, dispatcher.statistics.tasks);
        drainTimeout = options.drainTimeout;
        this.clock = options.clock;
    }

    /** Begins a bus with other settings than the defaults. */
    public static Builder builder() {
        return new Builder();
    }

    /** The clock of this bus, and of every bot and adapter that reports on it. */
    public LifecycleClock clock() {
        return clock;
    }

    /** Triggers events that only that owner's exact and parent handlers hear. An unknown owner hears nothing. */
    public Emitter to(String owner) {
        return new Emitter(dispatcher, checked(owner));
    }

    /** The scope of that owner. */
    public OwnerScope owner(String name) {
        return new OwnerScope(this, checked(name));
    }

    @Override
    public <T> Registration register(Hook<T> hook, int priority, Handler<? super T> handler) {
        return subscribe(hook, dispatcher.invoker.frame().owner, priority, false, handler);
    }

    @Override
    public <T> Registration once(Hook<T> hook, int priority, Handler<? super T> handler) {
        return subscribe(hook, dispatcher.invoker.frame().owner, priority, true, handler);
    }

    Registration subscribe(Hook<?> hook, String owner, int priority, boolean once, Handler<?> handler) {
        return dispatcher.registry.add(new Subscription(dispatcher.registry, hook, owner, priority, once, handler));
    }

    /** Removes that handler from exactly that name, and returns how often it was there. */
    public int unregister(String name, Handler<?> handler) {
        return dispatcher.registry.removeNamed(name, subscription -> subscription.holds(handler));
    }

    /** As {@link #unregister(String, Handler)}. */
    public int unregister(Hook<?> hook, Handler<?> handler) {
        return unregister(hook.name(), handler);
    }

    /** Removes the handlers of exactly that name, and returns their number. */
    public int unregister(String name) {
        return dispatcher.registry.removeNamed(name, subscription -> true);
    }

    /** As {@link #unregister(String)}. */
    public int unregister(Hook<?> hook) {
        return unregister(hook.name());
    }

    /** Removes the handlers of that owner, and returns their number. */
    public int unregisterByOwner(String owner) {
        return dispatcher.registry.removeOwned(owner);
    }

    /** Interrupts the owner's tasks, waits up to 5 s, and logs and returns the names of those that did not end. */
    public List<String> cancelOwnerTasks(String owner) {
        return tasks.cancel(owner);
    }

    /** The number of handlers on each name that has any, sorted by name. */
    public Map<String, Integer> listHooks() {
        return dispatcher.registry.countByName();
    }

    /** The counts that meters read. */
    public BusStatistics statistics() {
        return dispatcher.statistics;
    }

    /** Drops all handlers and timers. */
    public void clear() {
        dispatcher.registry.clear();
        timers.clear();
    }

    /** Starts or restarts a timer, on the monotonic clock. */
    public void startTimer(String id) {
        timers.put(id, System.nanoTime());
    }

    /** How long the timer has run; zero for an unknown id. */
    public Duration getDuration(String id) {
        return since(timers.get(id));
    }

    /** Forgets the timer and returns how long it ran; zero for an unknown id. */
    public Duration stopTimer(String id) {
        return since(timers.remove(id));
    }

    /**
     * Waits for queued events, running emits and started asynchronous handlers, but not for spawned tasks.
     *
     * @return false if the time ran out or the thread was interrupted
     */
    public boolean awaitIdle(Duration timeout) {
        return dispatcher.invoker.activity.awaitIdle(timeout);
    }

    /** As {@link #close(Duration)}, with the builder's drain timeout. */
    @Override
    public void close() {
        close(drainTimeout);
    }

    /**
     * Cancels the spawned tasks, waits as {@link #awaitIdle} does, and ends the threads. What outlasts the timeout is
     * interrupted or dropped, and logged. Handlers stay, and from now on run on the caller's thread. A second call
     * does nothing; one from a background handler leaves the rest to finish by itself.
     *
     * @return whether every event had finished
     */
    public boolean close(Duration timeout) {
        if (closed.getAndSet(true)) {
            return awaitIdle(Duration.ZERO);
        }
        long began = System.nanoTime();
        Workers workers = dispatcher.workers;
        boolean fromWorker = workers.includeCurrentThread();
        tasks.cancelAll(timeout.compareTo(Tasks.CANCEL_TIMEOUT) < 0 ? timeout : Tasks.CANCEL_TIMEOUT);
        if (!fromWorker) {
            awaitIdle(timeout.minus(since(began)));
        }
        dispatcher.queue.close();
        tasks.close();
        tasks.cancelAll(THREAD_EXIT_TIMEOUT);
        workers.shutdown();
        if (fromWorker) {
            return false;
        }
        // Again, for an event that was queued just as the queue closed.
        boolean drained = awaitIdle(timeout.minus(since(began)));
        if (!drained) {
            log.warn(
                    "The bus closed with {} events and asynchronous handlers unfinished; queued or running: {}",
                    dispatcher.invoker.activity.unfinished(),
                    dispatcher.queue.busyNames());
            dispatcher.queue.abandon();
            workers.interrupt();
        }
        workers.join(System.nanoTime() + THREAD_EXIT_TIMEOUT.toNanos());
        return drained;
    }

    private static Duration since(@Nullable Long nanoTime) {
        return nanoTime == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - nanoTime);
    }

    private static String checked(String owner) {
        if (owner.isBlank()) {
            throw new IllegalArgumentException("The owner's name is blank.");
        }
        return owner;
    }

    /** The settings of a bus. Not thread-safe. */
    public static final class Builder {

        private int queueCapacity = 10_000;
        private int maxThreads = 32;
        private Duration drainTimeout = Duration.ofSeconds(24);
        private ThreadFactory threadFactory = Threads.named("bus");
        private BusErrorHandler errorHandler = (event, owner, failure) -> {};
        private LifecycleClock clock = LifecycleClock.system();

        private Builder() {}

        /** How many fired events may wait before {@code fire} holds its caller. The default is 10,000. */
        public Builder queueCapacity(int queueCapacity) {
            this.queueCapacity = positive("queueCapacity", queueCapacity);
            return this;
        }

        /** The most threads for {@code fire}, and as many again for {@code emit}. The default is 32. */
        public Builder maxThreads(int maxThreads) {
            this.maxThreads = positive("maxThreads", maxThreads);
            return this;
        }

        /** How long {@code close()} waits for unfinished events. The default is 24 s. */
        public Builder drainTimeout(Duration drainTimeout) {
            if (drainTimeout.isNegative()) {
                throw new IllegalArgumentException("drainTimeout is negative: " + drainTimeout + ".");
            }
            this.drainTimeout = drainTimeout;
            return this;
        }

        /** Makes the threads of {@code fire}, {@code emit} and {@code spawn}. The default makes daemon threads. */
        public Builder threadFactory(ThreadFactory threadFactory) {
            this.threadFactory = threadFactory;
            return this;
        }

        /** Hears of each failed handler. Failures are logged and counted with or without one. */
        public Builder errorHandler(BusErrorHandler errorHandler) {
            this.errorHandler = errorHandler;
            return this;
        }

        /** The time that expiry, back-off and pacing go by. The default is the machine's. */
        public Builder clock(LifecycleClock clock) {
            this.clock = clock;
            return this;
        }

        /** Creates the bus. */
        public LifecycleBus build() {
            return new LifecycleBus(this);
        }

        private static int positive(String name, int value) {
            if (value < 1) {
                throw new IllegalArgumentException(name + " must be at least 1, but is " + value + ".");
            }
            return value;
        }
    }
}
