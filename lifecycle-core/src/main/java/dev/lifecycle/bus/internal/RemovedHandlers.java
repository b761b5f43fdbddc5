package dev.lifecycle.bus.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The handlers that an application's shutdown has removed. They can no longer refuse an event, so {@code emitOrThrow}
 * must not report that they agreed. Thread-safe.
 */
final class RemovedHandlers {

    private final Set<Subscription> removed = ConcurrentHashMap.newKeySet();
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
            removed.add(subscription);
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
    }

    /** Throws if the event, directed to that owner or to all, would have reached a removed handler. */
    void requireNoneFor(String event, @Nullable String owner) {
        if (shuttingDown && (all || removed.stream().anyMatch(handler -> wouldHear(handler, event, owner)))) {
            throw new IllegalStateException(("emitOrThrow('%s') came after the application's shutdown had removed "
                            + "handlers, so they could not refuse. Call it before the application stops.")
                    .formatted(event));
        }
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
