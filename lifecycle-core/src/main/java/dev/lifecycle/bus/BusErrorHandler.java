package dev.lifecycle.bus;

import java.util.function.Consumer;

/** Hears of failed handlers, after each was logged and counted. Use {@link #of} to get the payload too. */
@FunctionalInterface
public interface BusErrorHandler {

    /** Runs on the thread where the handler failed. What it throws is logged and goes no further. */
    void onFailure(String event, String owner, Throwable failure);

    /** What the bus calls. By default it calls {@link #onFailure(String, String, Throwable)}. */
    default void onFailure(HandlerFailure failure) {
        onFailure(failure.event(), failure.owner(), failure.cause());
    }

    /** An error handler that gets each failure with its payload. */
    static BusErrorHandler of(Consumer<HandlerFailure> action) {
        return new BusErrorHandler() {
            @Override
            public void onFailure(String event, String owner, Throwable failure) {
                action.accept(new HandlerFailure(event, owner, null, failure));
            }

            @Override
            public void onFailure(HandlerFailure failure) {
                action.accept(failure);
            }
        };
    }
}
