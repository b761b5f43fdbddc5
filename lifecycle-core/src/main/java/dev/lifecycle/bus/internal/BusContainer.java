package dev.lifecycle.bus.internal;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bus.Handler;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.OwnerScope;
import dev.lifecycle.bus.Registration;
import dev.lifecycle.bus.internal.BusEngine.Mode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a container such as Spring needs from a bus, and an application does not. From its creation until
 * {@link #register}, events are kept for the handlers that the container has yet to find. Meanwhile {@code hasHandlers}
 * is true and {@code emitOrThrow} fails.
 */
public final class BusContainer {

    private final BusEngine engine;

    @GuardedBy("this")
    private final List<EarlyEvent> early = new ArrayList<>();

    /** Marks a handler that lives as long as the container's bean, and so outlasts its owner at shutdown. */
    public interface BeanHandler {

        /** What names it in stored events, unless it is given an id. */
        String defaultId();

        /** Whether it removes itself at its first call. */
        boolean isOnce();

        /** False for a method with no parameter. */
        boolean takesPayload();

        /** Whether it is a method that only queues its work, and gives no future of it. */
        boolean returnsBeforeItRuns();
    }

    /** A handler that passes its calls on to another. */
    public interface Wrapper {

        /** What does the same with the fewest calls in between; itself if nothing does. Asked once an event is hot. */
        Handler<@Nullable Object> shortcut();
    }

    /** As {@link OwnerScope#close}, except that the owner's {@link BeanHandler}s stay to hear the rest of the shutdown. */
    public static void closeAtShutdown(OwnerScope scope) {
        BusEngine engine = ((BusOwnerScope) scope).engine;
        engine.cancelOwnerTasks(scope.name());
        for (Subscription subscription : engine.registry.ownedBy(scope.name())) {
            Subscription.Target target = subscription.target;
            if (target != null && !(target.handler() instanceof BeanHandler)) {
                engine.removedAtShutdown.add(subscription);
                subscription.close();
            }
        }
    }

    /** Removes the handler. During the application's shutdown, {@code emitOrThrow} then fails for the events that it heard. */
    public void closeAtShutdown(Registration registration) {
        removeAtShutdown(engine, (Subscription) registration);
    }

    /** A durable handler stays through the application's shutdown: see {@link BusEngine#endShutdown}. */
    private static void removeAtShutdown(BusEngine engine, Subscription subscription) {
        if (!subscription.durable || !engine.removedAtShutdown.isShuttingDown()) {
            engine.removedAtShutdown.add(subscription);
            subscription.close();
        }
    }

    /** As {@link OwnerScope#attribute}, but if the code fails, the handlers that the owner gained meanwhile go. */
    public static void attempt(OwnerScope scope, Callable<?> code) throws Exception {
        SubscriptionRegistry registry = ((BusOwnerScope) scope).engine.registry;
        Set<Subscription> before = registry.ownedBy(scope.name());
        try {
            scope.attribute(code);
        } catch (Exception | Error failure) {
            registry.ownedBy(scope.name()).stream()
                    .filter(added -> !before.contains(added))
                    .forEach(Subscription::close);
            throw failure;
        }
    }

    /** Begins to keep the events of the bus. */
    public BusContainer(LifecycleBus bus) {
        engine = BusEngine.of(bus);
        if (engine.removedAtShutdown.isShuttingDown()) {
            // The bus outlived another application, whose durable handlers stayed to its very end.
            engine.registry.all().stream().filter(handler -> handler.durable).forEach(Subscription::close);
        }
        engine.removedAtShutdown.clear();
        engine.invoker.carriesTransactions = true;
        engine.starting = this;
    }

    /**
     * Runs the code that registers the container's handlers, and stops keeping events.
     *
     * @return the delivery of the kept events, to those handlers alone, each in the way that it was triggered
     */
    public synchronized Runnable register(Runnable registering) {
        Set<Subscription> present = new HashSet<>(engine.registry.all());
        List<EarlyEvent> kept;
        try {
            registering.run();
        } finally {
            engine.starting = null;
            engine.invoker.carriesTransactions = engine.registry.all().stream()
                    .anyMatch(handler -> handler.settings().needsTransaction());
            kept = List.copyOf(early);
            early.clear();
        }
        Set<Subscription> added = new HashSet<>(engine.registry.all());
        added.removeAll(present);
        return () -> kept.forEach(event -> event.context.run(() -> replay(event, added)));
    }

    /** Sets what gives the current thread's transaction. It is asked only if a handler may need it. */
    public void findTransactionsWith(Supplier<@Nullable EventTransaction> source) {
        engine.invoker.transactions = source;
    }

    /** Runs the code so that the events which it triggers belong to a transaction that is bound to no thread. */
    public static void triggerIn(BusEngine engine, EventTransaction transaction, Runnable triggering) {
        DispatchState state = engine.invoker.state();
        EventTransaction before = state.transaction;
        state.transaction = transaction;
        try {
            triggering.run();
        } finally {
            state.transaction = before;
        }
    }

    /** The bus's engine. */
    public BusEngine engine() {
        return engine;
    }

    /** Whether a registered handler may hear a published event of that class, or one that the shutdown has removed would have. */
    public boolean mayBeHeard(Class<?> type) {
        return engine.registry.mayBeHeard(type) || engine.removedAtShutdown.includesOneFor(type);
    }

    /** Runs the action whenever {@link #mayBeHeard} may have become true for a class. */
    public void onClassHandlerAdded(Runnable action) {
        engine.classHandlerAdded = action;
    }

    /** Publishes an event of the container's own event system. Most are not for the bus, so those are not counted. */
    public void relay(Object event) {
        BusContainer container = engine.starting;
        EventRoute route = container == null
                ? engine.registry.route(event.getClass())
                : container.keepPublished(Mode.SYNC, null, event);
        engine.checkPublished(route, null, event);
        if (route.all.length > 0) {
            engine.statistics.count(route, null);
            engine.publish(route, event);
        }
    }

    /** As {@link #keep}, for a published event. */
    synchronized EventRoute keepPublished(Mode mode, @Nullable String owner, Object event) {
        EventRoute route = engine.registry.route(event.getClass());
        if (engine.starting != null) {
            Invoker invoker = engine.invoker;
            EventContext context = invoker.captureContext(invoker.state(), route.event);
            early.add(new EarlyEvent(mode, null, BusEngine.PUBLISHED, owner, event, context));
        }
        return route;
    }

    /** The route is read under the lock, so an event either is kept or finds the new handlers, and never both. */
    synchronized EventRoute keep(
            Mode mode, String event, @Nullable Hook<?> hook, @Nullable String owner, @Nullable Object data) {
        if (engine.starting != null) {
            if (mode == Mode.OR_THROW) {
                throw new IllegalStateException(("emitOrThrow('%s') came before the application's handlers were "
                                + "registered, so none could refuse. Call it once start-up has begun, as from a "
                                + "handler of core.init.start.")
                        .formatted(event));
            }
            Invoker invoker = engine.invoker;
            early.add(new EarlyEvent(mode, event, hook, owner, data, invoker.captureContext(invoker.state(), event)));
        }
        return engine.registry.route(event);
    }

    private void replay(EarlyEvent event, Set<Subscription> added) {
        EventRoute whole = event.name != null
                ? engine.registry.route(event.name)
                : engine.registry.route(requireNonNull(event.data).getClass());
        EventRoute route = whole.to(event.owner).only(added::contains);
        engine.durable.store(route, event.data);
        switch (event.mode) {
            case PARALLEL -> engine.runInParallel(route, event.hook, event.data);
            case BACKGROUND -> engine.background.fire(route, event.hook, event.data);
            default -> engine.runHere(route, event.hook, event.data);
        }
    }

    /** The name is null for a published event. */
    private record EarlyEvent(
            Mode mode,
            @Nullable String name,
            @Nullable Hook<?> hook,
            @Nullable String owner,
            @Nullable Object data,
            EventContext context) {}
}
