package dev.lifecycle.spring;

import dev.lifecycle.bus.Emitter;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;

/**
 * Triggers events as a step of a reactive chain. A reactive transaction is bound to no thread, so a plain call on the bus
 * cannot see it. These calls do: {@code afterCommit} and durable handlers hear the event only if it commits. Thread-safe.
 *
 * <p>Nothing happens until the result is subscribed to. Handlers that run at once do so on the subscriber's thread in a
 * transaction, and otherwise on Reactor's bounded elastic scheduler, since storing a durable event then blocks.
 */
public interface ReactiveEventPublisher {

    /** Does {@link Emitter#publish}. A handler's failure is the error of the result. */
    default Mono<Void> publish(Object event) {
        return trigger(events -> events.publish(event));
    }

    /** Makes any other triggering calls, as in {@code trigger(events -> events.fire("order.paid", order))}, or calls the scheduler. */
    Mono<Void> trigger(Consumer<Emitter> calls);
}
