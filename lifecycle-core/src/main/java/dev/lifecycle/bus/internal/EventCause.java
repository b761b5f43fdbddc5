package dev.lifecycle.bus.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * An event that went to another thread, linked to the events that led to it. The first event of such a cascade keeps
 * the names that were cut off in it as runaway recursion.
 */
final class EventCause {

    private final String event;
    private final @Nullable EventCause parent;
    private final EventCause first;
    private volatile @Nullable Set<String> cutOff;

    EventCause(String event, @Nullable EventCause parent) {
        this.event = event;
        this.parent = parent;
        this.first = parent == null ? this : parent.first;
    }

    boolean includes(String name) {
        return event.equals(name) || (parent != null && parent.includes(name));
    }

    /** A cascade that runs away under ever new names is cut off whole. */
    boolean isCutOff(String name) {
        Set<String> names = first.cutOff;
        return names != null && (names.contains(name) || names.size() >= DispatchState.MAX_DEPTH);
    }

    /** Ends the name for the rest of the cascade, so that a branching recursion dies too. True the first time. */
    boolean cutOff(String name) {
        synchronized (first) {
            if (isCutOff(name)) {
                return false;
            }
            Set<String> names = first.cutOff;
            if (names == null) {
                names = ConcurrentHashMap.newKeySet();
                first.cutOff = names;
            }
            return names.add(name);
        }
    }
}
