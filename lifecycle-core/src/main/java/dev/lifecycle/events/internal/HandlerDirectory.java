package dev.lifecycle.events.internal;

import dev.lifecycle.bus.internal.BusDefaults;
import dev.lifecycle.bus.internal.DurableDispatch;
import dev.lifecycle.bus.internal.Subscriber;
import dev.lifecycle.bus.internal.SubscriptionSettings;
import dev.lifecycle.internal.Backoff;
import dev.lifecycle.internal.Permits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A bus's handlers by the ids that stored events name them with, and the classes that they take. Thread-safe. */
final class HandlerDirectory {

    /** With the two connections of the storage, that fills the usual pool of ten. */
    private static final int DEFAULT_CONCURRENCY = 8;

    private static final SubscriptionSettings.Durable DEFAULT_RETRIES = new SubscriptionSettings.Durable(
            "", BusDefaults.ATTEMPTS, new Backoff(BusDefaults.RETRY_DELAY, BusDefaults.MAX_RETRY_DELAY));

    private record Snapshot(Map<Subscriber, String> ids, Map<String, List<Subscriber>> byId) {}

    private final Map<String, Permits> permits = new ConcurrentHashMap<>();
    private final AtomicBoolean stale = new AtomicBoolean(true);
    private final DurableDispatch bus;
    private final EventTypes types;
    private volatile Snapshot snapshot = new Snapshot(Map.of(), Map.of());
    private volatile boolean complete;

    HandlerDirectory(DurableDispatch bus, EventTypes types) {
        this.bus = bus;
        this.types = types;
    }

    /**
     * Whether the handler can be expected after a restart. One that is for a single call cannot, nor can a lambda that
     * watches every payload, such as a test's.
     */
    static boolean isLasting(Subscriber handler) {
        return !handler.isOnce() && (handler.id() != null || handler.payloadType() != Object.class);
    }

    /** Its attempts and delays. A handler that is not durable itself gets the defaults for a scheduled event. */
    static SubscriptionSettings.Durable retriesOf(Subscriber handler) {
        return Objects.requireNonNullElse(handler.settings().durable(), DEFAULT_RETRIES);
    }

    /** Has the next look-up read the bus's handlers anew. */
    void invalidate() {
        stale.set(true);
    }

    /** Notes that the application has registered its handlers. Until then no event is refused for an unknown class. */
    void markComplete() {
        complete = true;
    }

    /** The handler's id, or null if it has just been removed and had none of its own. */
    @Nullable
    String idOf(Subscriber handler) {
        String own = handler.id();
        if (own != null) {
            return own;
        }
        String derived = current().ids().get(handler);
        return derived != null ? derived : refresh().ids().get(handler);
    }

    boolean has(String id) {
        return withId(id).stream().anyMatch(Subscriber::isRegistered);
    }

    /** The handler with that id, if it can take a payload of the class with that name. */
    @Nullable
    Subscriber find(String id, @Nullable String typeName) {
        for (Subscriber handler : withId(id)) {
            if (handler.isRegistered() && takes(handler, typeName)) {
                return handler;
            }
        }
        return null;
    }

    private boolean takes(Subscriber handler, @Nullable String typeName) {
        if (typeName == null || !handler.takesPayload()) {
            return true;
        }
        Class<?> type = types.find(typeName);
        return type != null && handler.payloadType().isAssignableFrom(type);
    }

    /** Whether a handler is meant for such events, as one that hears everything is not. */
    boolean hasHandlerFor(String typeName, String event) {
        Class<?> type = type(typeName);
        return type != null && current().ids().keySet().stream().anyMatch(handler -> isMeantFor(handler, type, event));
    }

    /** Refuses to schedule an event that one of its handlers would lose in a failure or a crash. */
    void requireReliable(Class<?> type, String event) {
        for (Subscriber handler : current().ids().keySet()) {
            if (handler.returnsBeforeItRuns() && isMeantFor(handler, type, event)) {
                throw new IllegalStateException(
                        ("A %s cannot be scheduled: its handler %s is @Async and returns nothing, so the event "
                                        + "would count as handled before the method has run. Remove @Async, or return a CompletableFuture.")
                                .formatted(type.getName(), handler.id()));
            }
        }
    }

    private static boolean isMeantFor(Subscriber handler, Class<?> type, String event) {
        boolean hears = handler.byClass()
                ? handler.payloadType() != Object.class
                : (event + ".").startsWith(handler.name() + ".");
        return hears && handler.isRegistered() && handler.payloadType().isAssignableFrom(type);
    }

    Permits permitsOf(String id) {
        return permits.computeIfAbsent(id, unused -> {
            int wanted = withId(id).stream()
                    .mapToInt(handler -> handler.settings().concurrency())
                    .findFirst()
                    .orElse(0);
            return new Permits(wanted > 0 ? wanted : DEFAULT_CONCURRENCY);
        });
    }

    List<EventRoutes.OwnedHandler> consumers() {
        return consumers(handler -> true);
    }

    List<EventRoutes.OwnedHandler> durableConsumers() {
        return consumers(handler -> handler.settings().durable() != null);
    }

    private List<EventRoutes.OwnedHandler> consumers(Predicate<Subscriber> filter) {
        return refresh().ids().entrySet().stream()
                .filter(entry -> filter.test(entry.getKey()))
                .map(entry -> new EventRoutes.OwnedHandler(
                        entry.getValue(), entry.getKey().owner()))
                .distinct()
                .toList();
    }

    /** The known class of that name, or null. */
    @Nullable
    Class<?> type(String name) {
        current();
        return types.find(name);
    }

    /**
     * The class under whose name to store the payload.
     *
     * @throws IllegalArgumentException if this application would not know that class after a restart
     */
    Class<?> storableTypeOf(Object payload) {
        Class<?> type = EventTypes.storedTypeOf(payload);
        if (complete && types.find(type.getName()) == null) {
            refresh();
            if (types.find(type.getName()) == null) {
                throw new IllegalArgumentException(
                        ("A %s cannot be stored: no handler declares that class, so it could "
                                        + "not be read after a restart. Take it or a sealed interface of it as a handler's "
                                        + "parameter, or list it in lifecycle.events.types (EventOptions.types).")
                                .formatted(type.getName()));
            }
        }
        return type;
    }

    private List<Subscriber> withId(String id) {
        return current().byId().getOrDefault(id, List.of());
    }

    private Snapshot current() {
        return stale.get() ? refresh() : snapshot;
    }

    private synchronized Snapshot refresh() {
        stale.set(false);
        Map<Subscriber, String> ids = new LinkedHashMap<>();
        Map<String, List<Subscriber>> byId = new HashMap<>();
        Set<Class<?>> declared = new HashSet<>();
        for (Subscriber handler : bus.subscribers()) {
            String id = Objects.requireNonNullElseGet(handler.id(), () -> deriveId(handler, byId.keySet()));
            ids.put(handler, id);
            byId.computeIfAbsent(id, unused -> new ArrayList<>(1)).add(handler);
            declared.add(handler.payloadType());
        }
        types.addDeclared(declared);
        snapshot = new Snapshot(ids, byId);
        return snapshot;
    }

    /** A lambda is known by its owner, what it listens to, and its place among those that share both. */
    private static String deriveId(Subscriber handler, Set<String> taken) {
        String base = (isLasting(handler) ? "" : "passing ") + handler.owner() + "(" + handler.name() + ")";
        String id = base;
        for (int place = 2; taken.contains(id); place++) {
            id = base + place;
        }
        return id;
    }
}
