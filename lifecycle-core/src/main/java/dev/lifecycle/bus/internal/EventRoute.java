package dev.lifecycle.bus.internal;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The handlers that an event of one name reaches, in their order. A change to them makes a new route. */
final class EventRoute {

    static final Subscription[] NO_HANDLERS = {};

    final String event;
    final Subscription[] handlers;

    /** Set by the first trigger. Racing threads set the same one. */
    @Nullable
    LongAdder counter;

    private volatile @Nullable Directed directed;
    private volatile @Nullable Link links;

    /** Threads may lose each other's counts, which only puts off the links. */
    private int untilHot;

    EventRoute(String event, Subscription[] handlers) {
        this.event = event;
        this.handlers = handlers;
        this.untilHot = Link.suits(handlers) ? Link.HOT : 0;
    }

    /** Counts a use, and returns the first link once the route is hot. */
    @Nullable
    Link links() {
        int left = untilHot;
        if (left > 0) {
            untilHot = left - 1;
            if (left == 1 && links == null) {
                links = Link.chain(handlers);
            }
        }
        return links;
    }

    boolean isEmpty() {
        return handlers.length == 0;
    }

    /** The owner's exact and parent handlers; all of the route for no owner. */
    EventRoute to(@Nullable String owner) {
        if (owner == null) {
            return this;
        }
        Directed known = directed;
        if (known == null) {
            known = splitByOwner();
            directed = known;
        }
        return known.byOwner.getOrDefault(owner, known.unknownOwner);
    }

    EventRoute only(Predicate<Subscription> wanted) {
        return new EventRoute(event, Arrays.stream(handlers).filter(wanted).toArray(Subscription[]::new));
    }

    private Directed splitByOwner() {
        Map<String, EventRoute> byOwner = new HashMap<>();
        Arrays.stream(handlers)
                .filter(handler -> !handler.name.equals(EventNames.EVERYTHING))
                .collect(Collectors.groupingBy(handler -> handler.owner))
                .forEach((owner, own) -> byOwner.put(owner, new EventRoute(event, own.toArray(NO_HANDLERS))));
        return new Directed(byOwner, new EventRoute(event, NO_HANDLERS));
    }

    private record Directed(Map<String, EventRoute> byOwner, EventRoute unknownOwner) {}
}
