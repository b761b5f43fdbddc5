package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.Emitter;
import dev.lifecycle.bus.EventEnvelope;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.internal.BusEngine.Mode;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Triggers events for all handlers, or for those of one owner. */
final class BusEmitter implements Emitter {

    private final BusEngine engine;
    private final @Nullable String owner;

    BusEmitter(BusEngine engine, @Nullable String owner) {
        this.engine = engine;
        this.owner = owner;
    }

    @Override
    public void publish(Object event) {
        engine.publish(engine.acceptPublished(Mode.SYNC, owner, event), event);
    }

    @Override
    public void publishAsync(Object event) {
        EventRoute route = engine.acceptPublished(Mode.BACKGROUND, owner, event);
        engine.durable.store(route, event);
        engine.background.fire(route, BusEngine.PUBLISHED, event);
    }

    @Override
    public <T> T emitSync(Hook<T> hook, T data) {
        return here(Mode.SYNC, hook.name(), hook, data);
    }

    @Override
    public <T extends @Nullable Object> T emitSync(String name, T data) {
        return here(Mode.SYNC, name, null, data);
    }

    @Override
    public <T> T emitOrThrow(Hook<T> hook, T data) {
        return here(Mode.OR_THROW, hook.name(), hook, data);
    }

    @Override
    public <T extends @Nullable Object> T emitOrThrow(String name, T data) {
        return here(Mode.OR_THROW, name, null, data);
    }

    @Override
    public <T> CompletableFuture<T> emit(Hook<T> hook, T data) {
        return inParallel(hook.name(), hook, data);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> emit(String name, T data) {
        return inParallel(name, null, data);
    }

    @Override
    public <T> void fire(Hook<T> hook, T data) {
        engine.background.fire(engine.accept(Mode.BACKGROUND, hook.name(), hook, owner, data), hook, data);
    }

    @Override
    public void fire(String name, @Nullable Object data) {
        engine.background.fire(engine.accept(Mode.BACKGROUND, name, null, owner, data), null, data);
    }

    @Override
    public <T> CompletableFuture<Void> fireWhenRoom(Hook<T> hook, T data) {
        EventRoute route = engine.acceptWithoutStoring(Mode.BACKGROUND, hook.name(), hook, owner, data);
        CompletableFuture<Void> stored = engine.durable.storeWithoutWaiting(route, data);
        CompletableFuture<Void> room = engine.background.enqueue(route, hook, data);
        if (room == null) {
            return stored;
        }
        return route.durable == null ? room : CompletableFuture.allOf(stored, room);
    }

    @Override
    public CompletableFuture<EventEnvelope> submitEvent(
            Hook<EventEnvelope> type, String source, String message, @Nullable Object data, boolean background) {
        var envelope = new EventEnvelope(type.name(), engine.clock.instant(), source, message, data);
        if (!background) {
            return emit(type, envelope);
        }
        fire(type, envelope);
        return CompletableFuture.completedFuture(envelope);
    }

    @Override
    public CompletableFuture<EventEnvelope> submitEvent(
            String type, String source, String message, @Nullable Object data, boolean background) {
        return submitEvent(Hook.of(type, EventEnvelope.class), source, message, data, background);
    }

    @Override
    public boolean hasHandlers(Hook<?> hook) {
        return hasHandlers(hook.name());
    }

    @Override
    public boolean hasHandlers(String name) {
        return engine.starting != null || engine.registry.route(name).to(owner).all.length > 0;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // the data is only ever replaced, and by its own type
    private <T extends @Nullable Object> T here(Mode mode, String name, @Nullable Hook<?> hook, T data) {
        EventRoute route = engine.accept(mode, name, hook, owner, data);
        return (T)
                (mode == Mode.OR_THROW
                        ? engine.runOrThrow(route, hook, owner, data)
                        : engine.runHere(route, hook, data));
    }

    @SuppressWarnings("unchecked") // as above
    private <T extends @Nullable Object> CompletableFuture<T> inParallel(String name, @Nullable Hook<?> hook, T data) {
        EventRoute route = engine.accept(Mode.PARALLEL, name, hook, owner, data);
        return (CompletableFuture<T>) engine.runInParallel(route, hook, data);
    }
}
