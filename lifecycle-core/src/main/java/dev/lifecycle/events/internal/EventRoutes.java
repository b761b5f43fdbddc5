package dev.lifecycle.events.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.database.internal.CircuitBreaker;
import dev.lifecycle.queue.spi.ConsumerRoute;
import dev.lifecycle.queue.spi.QueueStorage;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Chooses the queue for each handler's events. An owner has one, named after the owner that it was made for. The storage
 * records by a handler's id which queues it has used, so a renamed owner goes on with the same queue, in the same order.
 * Thread-safe; a call may block for the storage.
 */
final class EventRoutes {

    /** How the names of the owners' queues begin. */
    static final String PREFIX = "events:";

    /** A handler by its id, and its present owner. */
    record OwnedHandler(String id, String owner) {}

    private final Map<OwnedHandler, String> queueByConsumer = new ConcurrentHashMap<>();
    private final Map<String, String> queueByOwner = new ConcurrentHashMap<>();
    private final Set<ConsumerRoute> recorded = ConcurrentHashMap.newKeySet();
    private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();
    private final QueueStorage storage;
    private final CircuitBreaker breaker;
    private final HandlerDirectory handlers;
    private final Runnable onNewRoute;

    EventRoutes(QueueStorage storage, CircuitBreaker breaker, HandlerDirectory handlers, Runnable onNewRoute) {
        this.storage = storage;
        this.breaker = breaker;
        this.handlers = handlers;
        this.onNewRoute = onNewRoute;
    }

    /** Where to write the handler's events. */
    String queueOf(OwnedHandler consumer) {
        String queue = queueByConsumer.get(consumer);
        if (queue == null) {
            record(List.of(consumer));
            onNewRoute.run();
        }
        return requireNonNull(queueByConsumer.get(consumer));
    }

    /** The queues that may hold events for this process's handlers, as far as any process has recorded. */
    Set<String> queuesToRun() {
        record(handlers.durableConsumers());
        return recorded.stream()
                .filter(route -> handlers.has(route.consumer()))
                .map(ConsumerRoute::queue)
                .collect(Collectors.toSet());
    }

    /** The queues that this process has written to, or is ready to. */
    Collection<String> queuesInUse() {
        return queueByOwner.values();
    }

    /** The ids of the handlers that have used the queue and that this process lacks. */
    List<String> absentFrom(String queue) {
        return recorded.stream()
                .filter(route -> route.queue().equals(queue) && !handlers.has(route.consumer()))
                .map(ConsumerRoute::consumer)
                .sorted()
                .toList();
    }

    private synchronized void record(List<OwnedHandler> consumers) {
        breaker.call(storage::routes).forEach(this::note);
        for (OwnedHandler consumer : consumers) {
            String queue = queueByOwner.get(consumer.owner());
            if (queue == null) {
                queue = choose(consumer.owner());
                queueByOwner.put(consumer.owner(), queue);
            }
            var route = new ConsumerRoute(consumer.id(), queue);
            if (!recorded.contains(route)) {
                breaker.call(() -> {
                    storage.addRoutes(List.of(route));
                    return true;
                });
                note(route);
            }
            queueByConsumer.put(consumer, queue);
        }
    }

    /** Tells the listener the name of each queue that any process has recorded, now and later. It may hear one twice. */
    void onQueue(Consumer<String> listener) {
        listeners.add(listener);
        recorded.forEach(route -> listener.accept(route.queue()));
    }

    private void note(ConsumerRoute route) {
        if (recorded.add(route)) {
            listeners.forEach(listener -> listener.accept(route.queue()));
        }
    }

    private String choose(String owner) {
        Set<OwnedHandler> present = Set.copyOf(handlers.consumers());
        Set<String> used = new TreeSet<>();
        for (ConsumerRoute route : recorded) {
            if (present.contains(new OwnedHandler(route.consumer(), owner))) {
                used.add(route.queue());
            }
        }
        if (used.contains(namedAfter(owner))) {
            return namedAfter(owner);
        }
        // Two owners in one queue would hold up each other's keys.
        present.forEach(other -> used.remove(namedAfter(other.owner())));
        used.removeAll(queueByOwner.values());
        return used.stream().findFirst().orElse(namedAfter(owner));
    }

    /** In a queue's name a {@code #} would mark a partition. */
    private static String namedAfter(String owner) {
        return PREFIX + owner.replace("%", "%25").replace("#", "%23");
    }
}
