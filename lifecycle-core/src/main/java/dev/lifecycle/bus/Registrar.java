package dev.lifecycle.bus;

import org.jspecify.annotations.Nullable;

/**
 * Registers handlers. They run by higher priority first (default 0), then by the more specific name, then in the order
 * of registration. A lambda of one parameter is a {@link Listener}; one of two is a {@link Handler}, whose result
 * counts. A malformed name is refused with an {@link IllegalArgumentException}.
 */
public interface Registrar {

    /** Registers the handler with a priority. */
    <T> Registration register(Hook<T> hook, int priority, Handler<? super T> handler);

    /** Registers the handler with options. */
    <T> Registration register(Hook<T> hook, HandlerOptions<T> options, Handler<? super T> handler);

    /** Registers the listener with options. */
    default <T> Registration register(Hook<T> hook, HandlerOptions<T> options, Listener<? super T> listener) {
        return register(hook, options, (Handler<? super T>) listener);
    }

    /**
     * Registers the handler for the {@linkplain Emitter#publish published} events of that type and its subtypes. Of its
     * results only a {@code CompletionStage} counts.
     */
    <T> Registration register(Class<T> type, HandlerOptions<T> options, Handler<? super T> handler);

    /** Registers the listener for the published events of that type and its subtypes. */
    default <T> Registration register(Class<T> type, HandlerOptions<T> options, Listener<? super T> listener) {
        return register(type, options, (Handler<? super T>) listener);
    }

    /** Registers the handler for the published events of that type and its subtypes. */
    default <T> Registration on(Class<T> type, Handler<? super T> handler) {
        return register(type, new HandlerOptions<>(), handler);
    }

    /** Registers the listener for the published events of that type and its subtypes. */
    default <T> Registration on(Class<T> type, Listener<? super T> listener) {
        return register(type, new HandlerOptions<>(), listener);
    }

    /** Registers the listener with a priority. */
    default <T> Registration register(Hook<T> hook, int priority, Listener<? super T> listener) {
        return register(hook, priority, (Handler<? super T>) listener);
    }

    /** Registers the handler with a priority, for any payload or none. */
    default Registration register(String name, int priority, Handler<@Nullable Object> handler) {
        return register(Hook.of(name, Object.class), priority, handler);
    }

    /** Registers the listener with a priority, for any payload or none. */
    default Registration register(String name, int priority, Listener<@Nullable Object> listener) {
        return register(Hook.of(name, Object.class), priority, listener);
    }

    /** Registers the handler. */
    default <T> Registration on(Hook<T> hook, Handler<? super T> handler) {
        return register(hook, 0, handler);
    }

    /** Registers the listener. */
    default <T> Registration on(Hook<T> hook, Listener<? super T> listener) {
        return register(hook, 0, listener);
    }

    /** Registers the handler for any payload or none. */
    default Registration on(String name, Handler<@Nullable Object> handler) {
        return register(name, 0, handler);
    }

    /** Registers the listener for any payload or none. */
    default Registration on(String name, Listener<@Nullable Object> listener) {
        return register(name, 0, listener);
    }

    /** Registers the handler for exactly one call, however many events race for it. */
    <T> Registration once(Hook<T> hook, int priority, Handler<? super T> handler);

    /** Registers the handler for exactly one call, with any payload or none. */
    default Registration once(String name, int priority, Handler<@Nullable Object> handler) {
        return once(Hook.of(name, Object.class), priority, handler);
    }

    /** Registers the listener for exactly one call. */
    default <T> Registration once(Hook<T> hook, Listener<? super T> listener) {
        return once(hook, 0, listener);
    }

    /** Registers the listener for exactly one call, with any payload or none. */
    default Registration once(String name, Listener<@Nullable Object> listener) {
        return once(name, 0, listener);
    }
}
