package dev.lifecycle.bus.internal;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The handlers that an event of one name or class reaches, in their order. A change to them makes a new route. */
final class EventRoute {

    static final Subscription[] NO_HANDLERS = {};

    final String event;
    final String lane;
    final Subscription[] all;

    /** Those that the triggering call runs or queues: all but the durable ones. */
    final Subscription[] handlers;

    /** Null if there is none. */
    final Subscription @Nullable [] durable;

    /** Those of the handlers whose background calls go by key, or null if there is none. */
    final Subscription @Nullable [] keyed;

    /** The rest of the handlers, which a fired event runs together. */
    final EventRoute unkeyed;

    /** Set by the first trigger. Racing threads set the same one. */
    @Nullable
    LongAdder counter;

    private volatile @Nullable Directed directed;
    private volatile @Nullable Link links;

    /** Threads may lose each other's counts, which only puts off the links. */
    private int untilHot;

    EventRoute(String event, Subscription[] all) {
        this.event = event;
        this.lane = EventNames.lane(event);
        this.all = all;
        boolean anyDurable = false;
        boolean anyKeyed = false;
        boolean anyAfterCommit = false;
        for (Subscription handler : all) {
            anyDurable |= handler.durable;
            anyKeyed |= handler.limit != null;
            anyAfterCommit |= handler.afterCommit && !handler.durable;
        }
        this.durable = anyDurable ? filter(all, handler -> handler.durable) : null;
        this.handlers = anyDurable ? filter(all, handler -> !handler.durable) : all;
        this.keyed = anyKeyed ? filter(handlers, handler -> handler.limit != null) : null;
        this.unkeyed = anyKeyed ? new EventRoute(event, filter(handlers, handler -> handler.limit == null)) : this;
        // A link calls its handler at once, so it cannot wait for a commit.
        this.untilHot = Link.suits(handlers) && !anyAfterCommit ? Link.HOT : 0;
    }

    private static Subscription[] filter(Subscription[] handlers, Predicate<Subscription> wanted) {
        return Arrays.stream(handlers).filter(wanted).toArray(Subscription[]::new);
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

    /** Whether it has no handler to run or queue. It may still have durable ones. */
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
        return new EventRoute(event, filter(all, wanted));
    }

    private Directed splitByOwner() {
        Map<String, EventRoute> byOwner = new HashMap<>();
        Arrays.stream(all)
                .filter(handler -> !handler.name.equals(EventNames.EVERYTHING))
                .collect(Collectors.groupingBy(handler -> handler.owner))
                .forEach((owner, own) -> byOwner.put(owner, new EventRoute(event, own.toArray(NO_HANDLERS))));
        return new Directed(byOwner, new EventRoute(event, NO_HANDLERS));
    }

    private record Directed(Map<String, EventRoute> byOwner, EventRoute unknownOwner) {}
}
