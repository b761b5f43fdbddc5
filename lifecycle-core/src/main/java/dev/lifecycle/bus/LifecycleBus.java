package dev.lifecycle.bus;

import dev.lifecycle.bus.internal.BusDefaults;
import dev.lifecycle.bus.internal.BusEngine;
import dev.lifecycle.bus.internal.SubscriptionSettings;
import dev.lifecycle.internal.Threads;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * A bus of named, prioritized, owner-tagged hooks. {@code a.b.c} also reaches the handlers of {@code a.b}, {@code a}
 * and {@code *}. See {@link Emitter} for triggering and {@link Registrar} for listening. Thread-safe; it starts threads
 * only when it needs them, and they do not keep the JVM alive.
 */
public final class LifecycleBus implements Emitter, Registrar, AutoCloseable {

    /** The owner of the handlers that were registered without one. */
    public static final String DEFAULT_OWNER = "unowned";

    static {
        BusEngine.findWith(bus -> bus.engine);
    }

    private final BusEngine engine;
    private final Emitter everyone;
    private final Map<String, Long> timers = new ConcurrentHashMap<>();
    private final Duration drainTimeout;
    private final LifecycleClock clock;

    /** Creates a bus with the defaults of {@link Builder}. */
    public LifecycleBus() {
        this(builder());
    }

    private LifecycleBus(Builder options) {
        engine = new BusEngine(
                options.queueCapacity, options.maxThreads, options.threadFactory, options.errorHandler, options.clock);
        everyone = engine.emitter(null);
        drainTimeout = options.drainTimeout;
        clock = options.clock;
    }

    /** Begins a bus with other settings than the defaults. */
    public static Builder builder() {
        return new Builder();
    }

    /** The clock of this bus, and of every bot and adapter that reports on it. */
    public LifecycleClock clock() {
        return clock;
    }

    @Override
    public void publish(Object event) {
        everyone.publish(event);
    }

    @Override
    public void publishAsync(Object event) {
        everyone.publishAsync(event);
    }

    @Override
    public <T> T emitSync(Hook<T> hook, T data) {
        return everyone.emitSync(hook, data);
    }

    @Override
    public <T extends @Nullable Object> T emitSync(String name, T data) {
        return everyone.emitSync(name, data);
    }

    @Override
    public <T> T emitOrThrow(Hook<T> hook, T data) {
        return everyone.emitOrThrow(hook, data);
    }

    @Override
    public <T extends @Nullable Object> T emitOrThrow(String name, T data) {
        return everyone.emitOrThrow(name, data);
    }

    @Override
    public <T> CompletableFuture<T> emit(Hook<T> hook, T data) {
        return everyone.emit(hook, data);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> emit(String name, T data) {
        return everyone.emit(name, data);
    }

    @Override
    public <T> void fire(Hook<T> hook, T data) {
        everyone.fire(hook, data);
    }

    @Override
    public void fire(String name, @Nullable Object data) {
        everyone.fire(name, data);
    }

    @Override
    public <T> CompletableFuture<Void> fireWhenRoom(Hook<T> hook, T data) {
        return everyone.fireWhenRoom(hook, data);
    }

    @Override
    public CompletableFuture<EventEnvelope> submitEvent(
            Hook<EventEnvelope> type, String source, String message, @Nullable Object data, boolean background) {
        return everyone.submitEvent(type, source, message, data, background);
    }

    @Override
    public CompletableFuture<EventEnvelope> submitEvent(
            String type, String source, String message, @Nullable Object data, boolean background) {
        return everyone.submitEvent(type, source, message, data, background);
    }

    @Override
    public boolean hasHandlers(Hook<?> hook) {
        return everyone.hasHandlers(hook);
    }

    @Override
    public boolean hasHandlers(String name) {
        return everyone.hasHandlers(name);
    }

    /** Triggers events that only that owner's exact and parent handlers hear. An unknown owner hears nothing. */
    public Emitter to(String owner) {
        return engine.emitter(checked(owner));
    }

    /** The scope of that owner. */
    public OwnerScope owner(String name) {
        return engine.scope(checked(name));
    }

    @Override
    public <T> Registration register(Hook<T> hook, int priority, Handler<? super T> handler) {
        return engine.subscribe(hook, engine.currentOwner(), priority, false, handler);
    }

    @Override
    public <T> Registration register(Hook<T> hook, HandlerOptions<T> options, Handler<? super T> handler) {
        return engine.subscribe(List.of(hook), engine.currentOwner(), SubscriptionSettings.of(options), handler)
                .get(0);
    }

    @Override
    public <T> Registration register(Class<T> type, HandlerOptions<T> options, Handler<? super T> handler) {
        return engine.subscribe(type, engine.currentOwner(), SubscriptionSettings.of(options), handler);
    }

    @Override
    public <T> Registration once(Hook<T> hook, int priority, Handler<? super T> handler) {
        return engine.subscribe(hook, engine.currentOwner(), priority, true, handler);
    }

    /** Removes that handler from exactly that name, and returns how often it was there. */
    public int unregister(String name, Handler<?> handler) {
        return engine.unregister(name, handler);
    }

    /** As {@link #unregister(String, Handler)}. */
    public int unregister(Hook<?> hook, Handler<?> handler) {
        return unregister(hook.name(), handler);
    }

    /** Removes the handlers of exactly that name, and returns their number. */
    public int unregister(String name) {
        return engine.unregister(name);
    }

    /** As {@link #unregister(String)}. */
    public int unregister(Hook<?> hook) {
        return unregister(hook.name());
    }

    /** Removes the handlers of that owner, and returns their number. */
    public int unregisterByOwner(String owner) {
        return engine.unregisterByOwner(owner);
    }

    /** Interrupts the owner's tasks, waits up to 5 s, and logs and returns the names of those that did not end. */
    public List<String> cancelOwnerTasks(String owner) {
        return engine.cancelOwnerTasks(owner);
    }

    /** The number of handlers on each name that has any, sorted by name. */
    public Map<String, Integer> listHooks() {
        return engine.listHooks();
    }

    /** The counts that meters read. */
    public BusStatistics statistics() {
        return engine.statistics();
    }

    /** Drops all handlers and timers. */
    public void clear() {
        engine.clear();
        timers.clear();
    }

    /** Starts or restarts a timer, on the bus's {@link #clock}. */
    public void startTimer(String id) {
        timers.put(id, clock.nanos());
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
        return engine.awaitIdle(timeout);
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
        return engine.close(timeout);
    }

    private Duration since(@Nullable Long start) {
        return start == null ? Duration.ZERO : Duration.ofNanos(clock.nanos() - start);
    }

    private static String checked(String owner) {
        if (owner.isBlank()) {
            throw new IllegalArgumentException("The owner's name is blank.");
        }
        return owner;
    }

    /** The settings of a bus. Not thread-safe. */
    public static final class Builder {

        private int queueCapacity = BusDefaults.QUEUE_CAPACITY;
        private int maxThreads = BusDefaults.MAX_THREADS;
        private Duration drainTimeout = BusDefaults.DRAIN_TIMEOUT;
        private ThreadFactory threadFactory = Threads.named("bus");
        private BusErrorHandler errorHandler = (event, owner, failure) -> {};
        private LifecycleClock clock = LifecycleClock.system();

        private Builder() {}

        /** How many fired events may wait before {@code fire} holds the callers of the names that fill the queue. The default is 10,000. */
        public Builder queueCapacity(int queueCapacity) {
            this.queueCapacity = BusDefaults.positive("queueCapacity", queueCapacity);
            return this;
        }

        /** The most threads for {@code fire}, and as many again for {@code emit}. The default is 32. */
        public Builder maxThreads(int maxThreads) {
            this.maxThreads = BusDefaults.positive("maxThreads", maxThreads);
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
    }
}
