package dev.lifecycle.bus.internal;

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
    public interface BeanHandler {}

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
        engine.removedAtShutdown.add((Subscription) registration);
        registration.close();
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
        engine.removedAtShutdown.clear();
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
            kept = List.copyOf(early);
            early.clear();
        }
        Set<Subscription> added = new HashSet<>(engine.registry.all());
        added.removeAll(present);
        return () -> kept.forEach(event -> event.context.run(() -> replay(event, added)));
    }

    /** Has the source asked, wherever an event is triggered, for a value that follows the event to other threads. */
    public void attach(Supplier<@Nullable Object> source) {
        engine.invoker.attachments = source;
    }

    /** What the source gives on this thread, or else what it gave where the running event was triggered. */
    public @Nullable Object attachment() {
        return engine.invoker.attachment(engine.invoker.state());
    }

    /**
     * Calls one handler, which need not be registered, in the background and in order with the fired events of that name.
     * It is for a transaction that has committed, so it refuses nothing. On a closed bus the call is reported as failed.
     */
    public void fireTo(String owner, Handler<@Nullable Object> handler, String event, @Nullable Object payload) {
        if (engine.queue.isClosed()) {
            // On this thread the handler's writes would join the finished transaction, and be lost unseen.
            engine.invoker.report(
                    event,
                    owner,
                    new IllegalStateException(
                            "The handler did not run: its transaction committed after the bus had closed."));
            return;
        }
        var only = new Subscription(engine.registry, Hook.of(event, Object.class), owner, 0, false, handler);
        engine.awaitRoom(engine.queue.add(new EventRoute(only.name, new Subscription[] {only}), null, payload));
    }

    /**
     * Checks, before a transaction commits, that the queue can take its events of that name.
     *
     * @throws java.util.concurrent.RejectedExecutionException if it is at its limit and does not move
     */
    public void requireRoom(String event) {
        engine.limitTransaction(event);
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
        EventRoute route = engine.registry.route(event.name).to(event.owner).only(added::contains);
        switch (event.mode) {
            case PARALLEL -> engine.runInParallel(route, event.hook, event.data);
            case BACKGROUND -> engine.runInBackground(route, event.hook, event.data);
            default -> engine.runHere(route, event.hook, event.data);
        }
    }

    private record EarlyEvent(
            Mode mode,
            String name,
            @Nullable Hook<?> hook,
            @Nullable String owner,
            @Nullable Object data,
            EventContext context) {}
}
