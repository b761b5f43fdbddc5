package dev.lifecycle.events.internal;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.SetupException;
import dev.lifecycle.bus.internal.DurableEvent;
import dev.lifecycle.bus.internal.DurableSink;
import dev.lifecycle.bus.internal.Subscriber;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Takes a bus's durable events to a runtime, which need not exist before there is one. Thread-safe. */
public final class EventSink implements DurableSink {

    @GuardedBy("this")
    private final Map<String, List<Subscriber>> byId = new HashMap<>();

    private final Supplier<EventRuntime> runtime;
    private final Runnable onChange;

    /**
     * Creates one.
     *
     * @param onChange hears that a durable handler comes or goes; it must not block
     */
    public EventSink(Supplier<EventRuntime> runtime, Runnable onChange) {
        this.runtime = runtime;
        this.onChange = onChange;
    }

    /** The ids of the durable handlers, sorted. */
    public synchronized List<String> handlerIds() {
        return byId.keySet().stream().sorted().toList();
    }

    @Override
    public void store(DurableEvent event) {
        runtime.get().store(event);
    }

    @Override
    public CompletableFuture<Void> storeWithoutWaiting(DurableEvent event) {
        return runtime.get().storeWithoutWaiting(event);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // One handler on several names has one instance of its settings.
    public void subscribed(Subscriber subscriber) {
        synchronized (this) {
            List<Subscriber> same = byId.computeIfAbsent(idOf(subscriber), id -> new ArrayList<>(1));
            if (!same.isEmpty() && same.get(0).settings() != subscriber.settings()) {
                throw new SetupException(
                        "Two durable handlers, owned by '%s' and '%s', have the id '%s'."
                                .formatted(same.get(0).owner(), subscriber.owner(), idOf(subscriber)),
                        "Give each an id of its own.");
            }
            same.add(subscriber);
        }
        onChange.run();
    }

    @Override
    public void unsubscribed(Subscriber subscriber) {
        synchronized (this) {
            byId.computeIfPresent(
                    idOf(subscriber), (id, same) -> same.remove(subscriber) && same.isEmpty() ? null : same);
        }
        onChange.run();
    }

    private static String idOf(Subscriber subscriber) {
        return requireNonNull(subscriber.settings().durable()).id();
    }
}
