package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.LifecycleBus;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The handlers that an application's shutdown has removed. They can no longer refuse an event, so {@code emitOrThrow}
 * must not report that they agreed. Any other event that they miss is named in the log. Thread-safe.
 */
final class RemovedHandlers {

    private static final Logger log = LoggerFactory.getLogger(LifecycleBus.class);
    private static final int MOST_WARNINGS = 100;

    /** With the type that each took, which a removed one no longer knows. */
    private final Map<Subscription, Class<?>> removed = new ConcurrentHashMap<>();

    private final Set<String> warnedOf = ConcurrentHashMap.newKeySet();
    private volatile boolean shuttingDown;
    private volatile boolean all;

    void beginShutdown() {
        shuttingDown = true;
    }

    boolean isShuttingDown() {
        return shuttingDown;
    }

    /** Notes the handler if a shutdown has begun. Call it before the handler is removed. */
    void add(Subscription subscription) {
        if (shuttingDown) {
            removed.putIfAbsent(subscription, subscription.payloadType());
        }
    }

    /** Notes that every handler is about to be removed. */
    void addAll() {
        all = true;
        shuttingDown = true;
    }

    /** Forgets the shutdown, for a bus that another application goes on to use. */
    void clear() {
        shuttingDown = false;
        all = false;
        removed.clear();
        warnedOf.clear();
    }

    /** Throws if the event, directed to that owner or to all, would have reached a removed handler. */
    void requireNoneFor(String event, @Nullable String owner) {
        if (shuttingDown && (all || removed.keySet().stream().anyMatch(handler -> wouldHear(handler, event, owner)))) {
            throw new IllegalStateException(("emitOrThrow('%s') came after the application's shutdown had removed "
                            + "handlers, so they could not refuse. Call it before the application stops.")
                    .formatted(event));
        }
    }

    /** Whether a removed handler was for the published events of that class. */
    boolean includesOneFor(Class<?> type) {
        return removed.keySet().stream().anyMatch(handler -> wouldHear(handler, type, null));
    }

    /**
     * Warns, once for each name, if a removed handler was meant for the event. One that heard everything was not.
     *
     * @param published the event's class, or null if it was triggered by name
     */
    void warnIfMissed(String event, @Nullable String owner, @Nullable Class<?> published) {
        if (warnedOf.size() >= MOST_WARNINGS || warnedOf.contains(event)) {
            return;
        }
        List<String> owners = removed.keySet().stream()
                .filter(handler -> !handler.name.equals(EventNames.EVERYTHING))
                .filter(handler ->
                        wouldHear(handler, event, owner) || (published != null && wouldHear(handler, published, owner)))
                .map(handler -> handler.owner)
                .distinct()
                .toList();
        if (!owners.isEmpty() && warnedOf.add(event)) {
            log.warn(
                    "The handlers owned by {} have missed '{}', because the shutdown had removed them. "
                            + "Trigger it earlier, as from a handler of core.uninit.complete.",
                    owners,
                    event);
        }
    }

    private boolean wouldHear(Subscription handler, Class<?> published, @Nullable String owner) {
        Class<?> type = removed.getOrDefault(handler, Object.class);
        return handler.byClass
                && type != Object.class
                && type.isAssignableFrom(published)
                && (owner == null || owner.equals(handler.owner));
    }

    private static boolean wouldHear(Subscription handler, String event, @Nullable String owner) {
        if (handler.byClass) {
            return false;
        }
        if (handler.name.equals(EventNames.EVERYTHING)) {
            return owner == null;
        }
        return (owner == null || owner.equals(handler.owner)) && (event + ".").startsWith(handler.name + ".");
    }
}
