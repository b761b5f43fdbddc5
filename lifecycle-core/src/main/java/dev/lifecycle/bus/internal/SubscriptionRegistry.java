package dev.lifecycle.bus.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bus.EventName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Who listens to what. Names form a tree under {@code *}, and each caches its route, so a trigger is one look-up
 * without a lock, and a change costs only the routes at and below its name.
 */
final class SubscriptionRegistry {

    /** How many names without a handler may gather before they are forgotten. */
    static final int SPARE_NAMES = 4096;

    private final Map<String, Topic> topics = new ConcurrentHashMap<>();

    @GuardedBy("this")
    private final Map<String, Set<Subscription>> byOwner = new HashMap<>();

    private final Topic root = new Topic(EventNames.EVERYTHING, null);

    @GuardedBy("this")
    private int sweepAt = SPARE_NAMES;

    @GuardedBy("this")
    private @Nullable BusMonitor monitor;

    private final ClassRoutes classes = new ClassRoutes();
    private volatile @Nullable DurableSink sink;

    EventRoute route(Class<?> type) {
        EventRoute route = classes.known(type);
        return route != null ? route : resolve(type);
    }

    private synchronized EventRoute resolve(Class<?> type) {
        return classes.resolve(type, this::route);
    }

    /** Whether an event of that class has a handler by class, or a name that may get one. */
    synchronized boolean mayBeHeard(Class<?> type) {
        return type.isAnnotationPresent(EventName.class) || classes.hasHandlerFor(type);
    }

    @Nullable
    DurableSink sink() {
        return sink;
    }

    synchronized void install(DurableSink newSink) {
        all().stream().filter(handler -> handler.durable).forEach(newSink::subscribed);
        sink = newSink;
    }

    EventRoute route(String name) {
        Topic topic = topics.get(name);
        EventRoute route = topic == null ? null : topic.route;
        return route != null ? route : resolve(topic == null ? EventNames.canonical(name) : name);
    }

    private synchronized EventRoute resolve(String name) {
        return topicAfterSweep(name).resolve();
    }

    synchronized Subscription add(Subscription subscription) {
        DurableSink storing = subscription.durable ? sink : null;
        if (storing != null) {
            storing.subscribed(subscription);
        }
        watch(subscription);
        if (subscription.byClass) {
            classes.add(subscription);
        } else {
            Topic topic = topicAfterSweep(subscription.name);
            topic.handlers.add(subscription);
            topic.invalidate();
            classes.namesChanged();
        }
        byOwner.computeIfAbsent(subscription.owner, owner -> new LinkedHashSet<>())
                .add(subscription);
        return subscription;
    }

    /** True for the one call that removed it. */
    synchronized boolean remove(Subscription subscription) {
        Set<Subscription> owned = byOwner.get(subscription.owner);
        if (owned == null || !owned.remove(subscription)) {
            return false;
        }
        if (owned.isEmpty()) {
            byOwner.remove(subscription.owner);
        }
        subscription.target = null;
        if (subscription.byClass) {
            classes.remove(subscription);
        } else {
            Topic topic = topic(subscription.name);
            topic.handlers.remove(subscription);
            topic.invalidate();
            classes.namesChanged();
        }
        DurableSink storing = subscription.durable ? sink : null;
        if (storing != null) {
            storing.unsubscribed(subscription);
        }
        BusMonitor.HandlerMonitor watching = subscription.monitor;
        if (watching != null) {
            watching.removed();
        }
        return true;
    }

    synchronized int removeNamed(String name, Predicate<Subscription> which) {
        Topic topic = topicAfterSweep(EventNames.canonical(name));
        return removeAll(topic.handlers.stream().filter(which).toList());
    }

    synchronized int removeOwned(String owner) {
        classes.forget(); // the owner's classes may be among those that were published
        return removeAll(ownedBy(owner));
    }

    synchronized Set<Subscription> ownedBy(String owner) {
        return Set.copyOf(byOwner.getOrDefault(owner, Set.of()));
    }

    synchronized void clear() {
        removeAll(all());
    }

    synchronized List<Subscription> all() {
        List<Subscription> all = new ArrayList<>();
        byOwner.values().forEach(all::addAll);
        return all;
    }

    Map<String, Integer> countByName() {
        Map<String, Integer> counts = new TreeMap<>();
        all().forEach(subscription -> counts.merge(subscription.name, 1, Integer::sum));
        return counts;
    }

    synchronized void monitor(BusMonitor monitor) {
        this.monitor = monitor;
        all().forEach(this::watch);
    }

    int knownNames() {
        return topics.size();
    }

    @GuardedBy("this")
    private void watch(Subscription subscription) {
        if (monitor != null) {
            subscription.monitor = monitor.handlerAdded(subscription.name, subscription.owner);
        }
    }

    private int removeAll(Collection<Subscription> subscriptions) {
        subscriptions.forEach(this::remove);
        return subscriptions.size();
    }

    @GuardedBy("this")
    private Topic topicAfterSweep(String name) {
        if (topics.size() >= sweepAt) {
            sweep(root);
            sweepAt = 2 * topics.size() + SPARE_NAMES;
        }
        return topic(name);
    }

    private Topic topic(String name) {
        Topic topic = name.equals(EventNames.EVERYTHING) ? root : topics.get(name);
        if (topic == null) {
            Topic parent = topic(EventNames.parent(name));
            topic = new Topic(name, parent);
            parent.children.add(topic);
            topics.put(name, topic);
        }
        return topic;
    }

    /** Forgets the names with no handler at or below them, and tells whether this is one. */
    private boolean sweep(Topic topic) {
        topic.children.removeIf(this::sweep);
        boolean unused = topic.children.isEmpty() && topic.handlers.isEmpty();
        if (unused) {
            topic.route = null;
            topics.remove(topic.name);
        }
        return unused;
    }

    private static final class Topic {

        private final String name;
        private final @Nullable Topic parent;
        private final List<Topic> children = new ArrayList<>();
        private final Set<Subscription> handlers = new LinkedHashSet<>(2);

        /** Built from the parent's, so where it is null it is null all the way down. */
        private volatile @Nullable EventRoute route;

        Topic(String name, @Nullable Topic parent) {
            this.name = name;
            this.parent = parent;
        }

        EventRoute resolve() {
            EventRoute known = route;
            if (known == null) {
                known = new EventRoute(name, mergeWith(parent == null ? EventRoute.NO_HANDLERS : parent.resolve().all));
                route = known;
            }
            return known;
        }

        private Subscription[] mergeWith(Subscription[] inherited) {
            if (handlers.isEmpty()) {
                return inherited;
            }
            Subscription[] merged = handlers.toArray(new Subscription[handlers.size() + inherited.length]);
            System.arraycopy(inherited, 0, merged, handlers.size(), inherited.length);
            Arrays.sort(merged, Subscription.BY_PRIORITY);
            return merged;
        }

        void invalidate() {
            if (route != null) {
                route = null;
                children.forEach(Topic::invalidate);
            }
        }
    }
}
