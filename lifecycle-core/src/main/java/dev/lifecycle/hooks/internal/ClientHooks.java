package dev.lifecycle.hooks.internal;

import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.internal.HookMarks;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Fires the {@code client} hooks for any client. A client asks {@link HookMarks} where a request is made, and leaves out
 * one that is marked {@code CLIENT}. Thread-safe, and never blocks.
 */
public final class ClientHooks {

    /** Not for ever: the queue may be full behind the very handler that waits for this request. */
    private static final long LONGEST_DELAY_SECONDS = 1;

    private static final CompletableFuture<Void> NOW = CompletableFuture.allOf();

    private final LifecycleBus bus;

    /** Creates one for that bus. */
    public ClientHooks(LifecycleBus bus) {
        this.bus = bus;
    }

    /** Whether anyone listens for the outcome of requests. */
    public boolean hasRequestListeners() {
        return bus.hasHandlers(Hooks.CLIENT_REQUEST_SUCCESS) || bus.hasHandlers(Hooks.CLIENT_REQUEST_FAILED);
    }

    /**
     * Fires the hook with the payload, which is built only for a listener, and marks what its handlers do.
     *
     * @return done when the caller may go on: at once, or on another thread if the bus's queue was full
     */
    public <T> CompletableFuture<Void> announce(Hook<T> hook, Supplier<T> payload) {
        if (!bus.hasHandlers(hook)) {
            return NOW;
        }
        HookMarks before = HookMarks.current().plus(HookMarks.CLIENT).enter();
        try {
            CompletableFuture<Void> room = bus.fireWhenRoom(hook, payload.get());
            return room.isDone() ? room : room.copy().completeOnTimeout(null, LONGEST_DELAY_SECONDS, TimeUnit.SECONDS);
        } finally {
            before.enter();
        }
    }
}
