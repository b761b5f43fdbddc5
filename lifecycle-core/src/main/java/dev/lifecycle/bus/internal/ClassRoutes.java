package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.EventName;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The handlers of classes, and the route of each class that was published. The look-up of a known route takes no lock.
 * All else runs under the lock of the {@link SubscriptionRegistry}.
 */
final class ClassRoutes {

    /** Classes can be made at run time, so the routes are forgotten when there are this many. */
    private static final int MOST_ROUTES = 4096;

    private final Map<Class<?>, EventRoute> routes = new ConcurrentHashMap<>();
    private final Set<Subscription> handlers = new LinkedHashSet<>();

    /** Whether a known route includes the handlers of a name. */
    private boolean anyNamed;

    /** The name that the class declares, or null. */
    static @Nullable String declaredName(Class<?> type) {
        EventName declared = type.getAnnotation(EventName.class);
        if (declared == null) {
            return null;
        }
        try {
            return EventNames.canonical(declared.value());
        } catch (IllegalArgumentException malformed) {
            throw new IllegalArgumentException(
                    "The @EventName of " + type.getName() + " cannot be used. " + malformed.getMessage(), malformed);
        }
    }

    @Nullable
    EventRoute known(Class<?> type) {
        return routes.get(type);
    }

    /** Within a priority, the handlers of classes come first in the order of registration, and then those of names. */
    EventRoute resolve(Class<?> type, Function<String, EventRoute> routeOfName) {
        String name = declaredName(type);
        Stream<Subscription> named = name == null ? Stream.empty() : Arrays.stream(routeOfName.apply(name).all);
        Subscription[] merged = Stream.concat(
                        handlers.stream()
                                .filter(handler -> handler.payloadType().isAssignableFrom(type)),
                        named)
                .sorted(Subscription.BY_PRIORITY)
                .toArray(Subscription[]::new);
        if (routes.size() >= MOST_ROUTES) {
            forget();
        }
        anyNamed |= name != null;
        return routes.computeIfAbsent(type, same -> new EventRoute(name != null ? name : type.getName(), merged));
    }

    boolean hasHandlerFor(Class<?> type) {
        return handlers.stream().anyMatch(handler -> handler.payloadType().isAssignableFrom(type));
    }

    void add(Subscription handler) {
        handlers.add(handler);
        forget();
    }

    void remove(Subscription handler) {
        handlers.remove(handler);
        forget();
    }

    void namesChanged() {
        if (anyNamed) {
            forget();
        }
    }

    void forget() {
        routes.clear();
        anyNamed = false;
    }
}
