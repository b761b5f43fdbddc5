package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.Handler;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.Listener;
import dev.lifecycle.bus.Registration;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One handler on one name. */
final class Subscription implements Registration {

    /** A stable sort by this keeps "more specific first, then older first" within a priority. */
    static final Comparator<Subscription> BY_PRIORITY = (a, b) -> Integer.compare(b.priority, a.priority);

    /**
     * All that refers to the owner's classes.
     *
     * @param listener the handler again if it is one, kept to save a virtual call
     * @param shortcut what a {@link Link} calls in place of the handler
     */
    record Target(
            Class<?> type,
            Handler<@Nullable Object> handler,
            @Nullable Listener<@Nullable Object> listener,
            Handler<@Nullable Object> shortcut) {}

    final String name;
    final String owner;
    final int priority;
    final boolean once;
    final boolean observer;

    /** Null once removed, since queued events may still refer to the subscription. */
    volatile @Nullable Target target;

    /** Set under the registry's lock, before a route or the statistics tell of it. */
    BusMonitor.@Nullable HandlerMonitor monitor;

    private final SubscriptionRegistry registry;

    /** An object's first identity hash costs as much as the rest of a registration. */
    private final int hash = ThreadLocalRandom.current().nextInt();

    @SuppressWarnings("unchecked") // the payload is checked against the type before each call
    Subscription(
            SubscriptionRegistry registry, Hook<?> hook, String owner, int priority, boolean once, Handler<?> handler) {
        Objects.requireNonNull(handler, "The handler is null.");
        this.registry = registry;
        this.name = hook.name();
        this.owner = owner;
        this.priority = priority;
        this.once = once;
        this.observer = hook.isObserved();
        this.target = new Target(
                hook.payloadType(),
                (Handler<@Nullable Object>) handler,
                handler instanceof Listener ? (Listener<@Nullable Object>) handler : null,
                (Handler<@Nullable Object>) handler);
    }

    /** The handler, if it is still there and the event is for it. A {@code once} handler is given to one caller only. */
    @Nullable
    Target claim(String event, @Nullable Object payload) {
        Target current = target;
        return current != null && takes(current, event, payload) && (!once || registry.remove(this)) ? current : null;
    }

    /** Calls the handler, unless it is gone or the event is not for it. */
    @SuppressWarnings("NullAway") // before JDK 22 it cannot see that the handlers' type argument is nullable
    @Nullable
    Object call(String event, @Nullable Object payload) throws Exception {
        Target current = claim(event, payload);
        if (current == null) {
            return null;
        }
        if (current.listener != null) {
            current.listener.accept(payload);
            return null;
        }
        return current.handler.handle(payload, event);
    }

    private boolean takes(Target current, String event, @Nullable Object payload) {
        return current.type.isInstance(payload) || takesAnyway(current.type, event, payload);
    }

    /** For a payload that is null or of another type. The wrong type on the exact name is a failure. */
    private boolean takesAnyway(Class<?> type, String event, @Nullable Object payload) {
        boolean exact = name.equals(event);
        if (payload == null) {
            return exact || type == Object.class;
        }
        if (exact) {
            throw new IllegalArgumentException("The handler takes a %s, but the payload of '%s' is a %s."
                    .formatted(type.getName(), event, payload.getClass().getName()));
        }
        return false;
    }

    boolean wants(String event, @Nullable Object payload) {
        Target current = target;
        return current != null && takes(current, event, payload);
    }

    void findShortcut() {
        Target current = target;
        if (current != null && current.handler instanceof BusContainer.Wrapper wrapper) {
            var shorter = new Target(current.type, current.handler, null, wrapper.shortcut());
            synchronized (registry) {
                if (target != null) {
                    target = shorter;
                }
            }
        }
    }

    boolean holds(Handler<?> handler) {
        Target current = target;
        return current != null && current.handler.equals(handler);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public void close() {
        registry.remove(this);
    }
}
