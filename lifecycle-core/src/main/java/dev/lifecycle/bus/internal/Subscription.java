package dev.lifecycle.bus.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bus.Handler;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.Listener;
import dev.lifecycle.bus.Registration;
import dev.lifecycle.internal.Permits;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One handler on one name, or on one class. */
final class Subscription implements Registration, Subscriber {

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
            Handler<@Nullable Object> shortcut,
            SubscriptionSettings settings) {

        @SuppressWarnings("NullAway") // before JDK 22 it cannot see that the handlers' type argument is nullable
        @Nullable
        Object call(String event, @Nullable Object payload) throws Exception {
            if (listener != null) {
                listener.accept(payload);
                return null;
            }
            return handler.handle(payload, event);
        }
    }

    final String name;
    final String owner;
    final int priority;
    final boolean byClass;
    final boolean once;
    final boolean observer;
    final boolean conditional;
    final boolean afterCommit;
    final boolean durable;

    /** The limit of a handler whose background calls go by key; null for any other. */
    final @Nullable Permits limit;

    /** Null once removed, since queued events may still refer to the subscription. */
    volatile @Nullable Target target;

    /** Set under the registry's lock, before a route or the statistics tell of it. */
    BusMonitor.@Nullable HandlerMonitor monitor;

    private final SubscriptionRegistry registry;
    private final Invoker invoker;

    /** Kept apart from the target, because the durable runtime may ask after the handler was removed. */
    private final @Nullable Target durableTarget;

    /** An object's first identity hash costs as much as the rest of a registration. */
    private final int hash = ThreadLocalRandom.current().nextInt();

    /**
     * Creates one that is not yet registered.
     *
     * @param hook null for a handler of the class
     */
    @SuppressWarnings("unchecked") // the payload is checked against the type before each call
    Subscription(
            BusEngine engine,
            @Nullable Hook<?> hook,
            Class<?> type,
            String owner,
            SubscriptionSettings settings,
            boolean once,
            Handler<?> handler,
            @Nullable Permits limit) {
        Objects.requireNonNull(handler, "The handler is null.");
        this.registry = engine.registry;
        this.invoker = engine.invoker;
        this.name = hook == null ? type.getName() : hook.name();
        this.owner = owner;
        this.priority = settings.priority();
        this.byClass = hook == null;
        this.once = once;
        this.observer = hook == null || hook.isObserved();
        this.conditional = settings.condition() != null;
        this.afterCommit = settings.afterCommit();
        this.durable = settings.durable() != null;
        this.limit = limit;
        this.target = new Target(
                type,
                (Handler<@Nullable Object>) handler,
                handler instanceof Listener ? (Listener<@Nullable Object>) handler : null,
                (Handler<@Nullable Object>) handler,
                settings);
        this.durableTarget = durable ? target : null;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String owner() {
        return owner;
    }

    @Override
    public boolean byClass() {
        return byClass;
    }

    @Override
    public Class<?> payloadType() {
        Target known = lastTarget();
        return known == null ? Object.class : known.type;
    }

    @Override
    public SubscriptionSettings settings() {
        Target known = lastTarget();
        return known == null ? SubscriptionSettings.withPriority(priority) : known.settings;
    }

    @Override
    public @Nullable String id() {
        SubscriptionSettings.Durable lasting = settings().durable();
        BusContainer.BeanHandler method = beanMethod();
        if (lasting != null) {
            return lasting.id();
        }
        return method == null ? null : method.defaultId();
    }

    @Override
    public boolean isRegistered() {
        return target != null;
    }

    @Override
    public boolean isOnce() {
        BusContainer.BeanHandler method = beanMethod();
        return once || (method != null && method.isOnce());
    }

    @Override
    public boolean takesPayload() {
        BusContainer.BeanHandler method = beanMethod();
        return method == null || method.takesPayload();
    }

    @Override
    public boolean returnsBeforeItRuns() {
        BusContainer.BeanHandler method = beanMethod();
        return method != null && method.returnsBeforeItRuns();
    }

    private BusContainer.@Nullable BeanHandler beanMethod() {
        Target known = lastTarget();
        return known != null && known.handler instanceof BusContainer.BeanHandler method ? method : null;
    }

    private @Nullable Target lastTarget() {
        return durableTarget != null ? durableTarget : target;
    }

    @Override
    public CompletableFuture<?> invoke(String event, @Nullable Object payload, Map<String, String> trace) {
        Target current = target;
        if (current == null || (once && !registry.remove(this))) {
            return CompletableFuture.failedFuture(new IllegalStateException(
                    "The handler of '%s' owned by '%s' has been removed.".formatted(name, owner)));
        }
        return invoker.invoke(this, current, event, payload, trace);
    }

    @Override
    public void reportFailure(String event, @Nullable Object payload, Throwable failure) {
        invoker.report(event, owner, payload, failure);
    }

    /** The handler, if it is still there and the event is for it. A {@code once} handler is given to one caller only. */
    @Nullable
    Target claim(String event, @Nullable Object payload) {
        Target current = target;
        return current != null && takes(current, event, payload) && (!once || registry.remove(this)) ? current : null;
    }

    @Nullable
    String keyOf(String event, @Nullable Object payload) {
        SubscriptionSettings.Key key = settings().key();
        Object value = key == null ? null : key.of(payload, event);
        return value == null ? null : EventKeys.textOf(value, event);
    }

    private boolean takes(Target current, String event, @Nullable Object payload) {
        return (current.type.isInstance(payload) || takesAnyway(current.type, event, payload))
                && (!conditional || requireNonNull(current.settings.condition()).test(payload, event));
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
            var shorter = new Target(current.type, current.handler, null, wrapper.shortcut(), current.settings);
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
