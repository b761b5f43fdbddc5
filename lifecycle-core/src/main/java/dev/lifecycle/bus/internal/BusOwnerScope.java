package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.Handler;
import dev.lifecycle.bus.HandlerOptions;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.OwnerScope;
import dev.lifecycle.bus.Registration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Registers handlers and spawns tasks in one owner's name. */
final class BusOwnerScope implements OwnerScope {

    final BusEngine engine;
    private final String name;

    BusOwnerScope(BusEngine engine, String name) {
        this.engine = engine;
        this.name = name;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public <T> Registration register(Hook<T> hook, int priority, Handler<? super T> handler) {
        return engine.subscribe(hook, name, priority, false, handler);
    }

    @Override
    public <T> Registration register(Hook<T> hook, HandlerOptions<T> options, Handler<? super T> handler) {
        return engine.subscribe(List.of(hook), name, SubscriptionSettings.of(options), handler)
                .get(0);
    }

    @Override
    public <T> Registration register(Class<T> type, HandlerOptions<T> options, Handler<? super T> handler) {
        return engine.subscribe(type, name, SubscriptionSettings.of(options), handler);
    }

    @Override
    public <T> Registration once(Hook<T> hook, int priority, Handler<? super T> handler) {
        return engine.subscribe(hook, name, priority, true, handler);
    }

    @Override
    public CompletableFuture<@Nullable Void> spawn(Task task) {
        return engine.tasks.spawn(name, null, task);
    }

    @Override
    public CompletableFuture<@Nullable Void> spawn(String taskName, Task task) {
        return engine.tasks.spawn(name, taskName, task);
    }

    @Override
    public <T extends @Nullable Object> T attribute(Callable<T> code) throws Exception {
        DispatchState state = engine.invoker.state();
        String before = state.owner;
        state.owner = name;
        try {
            return code.call();
        } finally {
            state.owner = before;
        }
    }

    @Override
    public void close() {
        // Before, or a handler could spawn a task during the wait; and after, as a task can register until it ends.
        engine.unregisterByOwner(name);
        engine.cancelOwnerTasks(name);
        engine.unregisterByOwner(name);
    }
}
