package dev.lifecycle.spring.bus;

import dev.lifecycle.bus.Emitter;
import dev.lifecycle.bus.internal.BusEngine;
import dev.lifecycle.internal.Baggage;
import dev.lifecycle.internal.ThreadContext;
import dev.lifecycle.spring.ReactiveEventPublisher;
import dev.lifecycle.spring.internal.Transactions;
import java.util.Map;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Triggers events in the subscriber's transaction, or on a thread that may block if there is none. */
record ReactiveEmitter(Emitter emitter, BusEngine engine) implements ReactiveEventPublisher {

    @Override
    public Mono<Void> trigger(Consumer<Emitter> calls) {
        // This step may run on a driver's thread, where only Reactor's context has the baggage.
        return Mono.deferContextual(context -> {
            Map<String, String> baggage =
                    context.<Map<String, String>>getOrEmpty(Baggage.CONTEXT_KEY).orElseGet(Baggage::current);
            return run(() -> Baggage.run(baggage, () -> calls.accept(emitter)));
        });
    }

    private Mono<Void> run(Runnable triggering) {
        Mono<Void> outsideTransaction =
                Mono.defer(() -> Mono.<Void>fromRunnable(ThreadContext.capture().wrap(triggering))
                        .subscribeOn(Schedulers.boundedElastic()));
        return Transactions.AVAILABLE
                ? ReactiveCommit.triggerInCurrent(engine, triggering)
                        .flatMap(done -> done ? Mono.empty() : outsideTransaction)
                : outsideTransaction;
    }
}
