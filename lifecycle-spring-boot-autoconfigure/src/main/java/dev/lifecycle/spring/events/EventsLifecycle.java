package dev.lifecycle.spring.events;

import dev.lifecycle.SetupException;
import dev.lifecycle.events.internal.EventRuntime;
import dev.lifecycle.events.internal.EventSink;
import dev.lifecycle.internal.Threads;
import dev.lifecycle.queue.internal.ManagedQueue;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/**
 * Makes the runtime of durable events once the application turns out to need it. Handlers start last and stop first, so
 * that all they use, the bot included, is there for them. Events are stored before and after that too. Thread-safe.
 */
final class EventsLifecycle implements SmartLifecycle, ManagedQueue.Source {

    /** Above the bot's. */
    static final int PHASE = Integer.MAX_VALUE - 256;

    private static final Logger log = LoggerFactory.getLogger(EventsLifecycle.class);

    private final CompletableFuture<EventRuntime> used = new CompletableFuture<>();
    private final EventSink sink = new EventSink(this::use, this::handlersChanged);
    private final Supplier<EventRuntime> factory;
    private final boolean allowMemory;
    private volatile boolean running;

    EventsLifecycle(Supplier<EventRuntime> factory, boolean allowMemory) {
        this.factory = factory;
        this.allowMemory = allowMemory;
    }

    EventSink sink() {
        return sink;
    }

    /** Completes when the application first needs the runtime. */
    CompletableFuture<EventRuntime> whenUsed() {
        return used.copy();
    }

    /** The runtime, or null if the application has not needed it. */
    @Nullable
    EventRuntime runtime() {
        return used.isDone() ? used.join() : null;
    }

    /** The runtime, which is made if need be, and started if the application has. */
    EventRuntime use() {
        EventRuntime runtime = runtime();
        if (runtime == null) {
            runtime = factory.get();
            requireSurvival(runtime);
            if (used.complete(runtime) && running) {
                startUnlessStopped(runtime);
            }
        }
        return runtime;
    }

    private void requireSurvival(EventRuntime runtime) {
        List<String> durable = sink.handlerIds();
        if (!allowMemory && !runtime.survivesRestart() && !durable.isEmpty()) {
            throw new SetupException(
                    "The handler %s is durable, but the storage is memory, so its events would be lost at a stop."
                            .formatted(durable.get(0)),
                    "Remove lifecycle.storage.backend=memory, and give the application a PostgreSQL DataSource. "
                            + "In a test, set lifecycle.events.allow-memory=true.");
        }
    }

    private void handlersChanged() {
        EventRuntime runtime = runtime();
        if (runtime != null) {
            runtime.handlersChanged();
        } else if (running) {
            // On another thread, since this one holds the bus's lock.
            Threads.named("events-start").newThread(this::useLate).start();
        }
    }

    private void useLate() {
        try {
            use();
        } catch (RuntimeException failure) {
            log.error("Could not start the durable handlers", failure);
        }
    }

    @Override
    public void start() {
        EventRuntime runtime = sink.handlerIds().isEmpty() ? runtime() : use();
        running = true;
        runtime = runtime != null ? runtime : runtime();
        if (runtime != null) {
            requireSurvival(runtime);
            startUnlessStopped(runtime);
        }
    }

    private synchronized void startUnlessStopped(EventRuntime runtime) {
        if (running) {
            runtime.start();
        }
    }

    @Override
    public synchronized void stop() {
        running = false;
        EventRuntime runtime = runtime();
        if (runtime != null) {
            runtime.stop();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    @Override
    public List<ManagedQueue> managedQueues() {
        EventRuntime runtime = runtime();
        return runtime == null ? List.of() : runtime.managedQueues();
    }
}
