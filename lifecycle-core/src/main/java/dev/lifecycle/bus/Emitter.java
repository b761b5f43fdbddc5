package dev.lifecycle.bus;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Triggers events: the bus itself for all handlers, or {@link LifecycleBus#to} for those of one owner. Code that only
 * triggers events should depend on this interface, which a test can mock. Thread-safe.
 *
 * <p>A handler's non-null result replaces the data if it is of the payload's type. That is the hook's type, or for a
 * bare name the class of the data, where any {@code Map}, {@code List} or {@code Set} may replace another. Outside
 * {@code emitOrThrow} and {@code publish} a handler's failure is reported and goes no further, except that a {@link VirtualMachineError}
 * reaches a caller who waits for a hook that is not {@linkplain Hook#observed observed}.
 * A malformed name is refused with an {@link IllegalArgumentException}. Every call fails if it cannot store its event for a
 * durable handler.
 */
public interface Emitter {

    /**
     * Runs the handlers of the event's class and of its supertypes, and those of its {@link EventName} if it has one, in
     * order on this thread. As with Spring's {@code publishEvent}, the first failure stops them and is thrown: a checked
     * one as the cause of an {@link java.lang.reflect.UndeclaredThrowableException}. An asynchronous handler is started,
     * not awaited. No result replaces the event.
     */
    void publish(Object event);

    /** Runs the handlers that {@link #publish} would, but in the background as {@link #fire(Hook, Object)} does. */
    void publishAsync(Object event);

    /**
     * Runs the handlers in order on this thread. An asynchronous one is started, not awaited.
     *
     * @return the data as the last handler left it
     */
    <T> T emitSync(Hook<T> hook, T data);

    /** As {@link #emitSync(Hook, Object)}, by name. */
    <T extends @Nullable Object> T emitSync(String name, T data);

    /**
     * As {@link #emitSync(Hook, Object)}, but the first failure stops the chain and is thrown: a checked one as the
     * cause of an {@link java.lang.reflect.UndeclaredThrowableException}.
     *
     * @throws IllegalStateException if a Spring application has yet to register its handlers, or has removed them
     */
    <T> T emitOrThrow(Hook<T> hook, T data);

    /** As {@link #emitOrThrow(Hook, Object)}, by name. */
    <T extends @Nullable Object> T emitOrThrow(String name, T data);

    /**
     * Runs the handlers of one priority in parallel, and the priorities one after another. When no thread is free, they
     * run on this one.
     *
     * @return the data, once every handler has ended, asynchronous ones too
     */
    <T> CompletableFuture<T> emit(Hook<T> hook, T data);

    /** As {@link #emit(Hook, Object)}, by name. */
    <T extends @Nullable Object> CompletableFuture<T> emit(String name, T data);

    /**
     * Runs the handlers as {@code emitSync} does, but in the background. Events of one name keep their order. While the
     * queue is full and this name has a backlog, the call waits, unless it is made by a handler or in a Spring
     * transaction. An interrupt ends the wait and keeps the event.
     *
     * @throws java.util.concurrent.RejectedExecutionException in a Spring transaction, if the queue is 100,000 events
     *     past its capacity and does not move
     */
    <T> void fire(Hook<T> hook, T data);

    /** As {@link #fire(Hook, Object)}, by name. */
    void fire(String name, @Nullable Object data);

    /**
     * As {@link #fire(Hook, Object)} for an event loop: the call never blocks, and the caller delays its own work.
     *
     * @return done once the queue has room for the event, and it is stored for its durable handlers. If it had to wait it completes on a thread of the bus, so
     *     move what follows back to your own.
     */
    <T> CompletableFuture<Void> fireWhenRoom(Hook<T> hook, T data);

    /**
     * Triggers an event whose payload is an {@link EventEnvelope}, with {@code fire} in the background and with
     * {@code emit} otherwise.
     *
     * @return as {@code emit}; in the background, the envelope at once
     */
    CompletableFuture<EventEnvelope> submitEvent(
            Hook<EventEnvelope> type, String source, String message, @Nullable Object data, boolean background);

    /** As {@link #submitEvent(Hook, String, String, Object, boolean)}, by name. */
    CompletableFuture<EventEnvelope> submitEvent(
            String type, String source, String message, @Nullable Object data, boolean background);

    /** Whether the event would reach a handler: of its name, a parent or {@code *}. It costs one look-up. */
    boolean hasHandlers(Hook<?> hook);

    /** As {@link #hasHandlers(Hook)}, by name. */
    boolean hasHandlers(String name);
}
