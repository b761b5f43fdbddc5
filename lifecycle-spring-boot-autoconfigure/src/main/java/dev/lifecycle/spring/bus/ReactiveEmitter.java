package dev.lifecycle.spring.bus;
import dev.lifecycle.bus.Emitter;
import reactor.core.scheduler.Schedulers;
import dev.lifecycle.spring.ReactiveEventPublisher;
import dev.lifecycle.spring.internal.Transactions;
import dev.lifecycle.bus.internal.BusEngine;
import java.util.function.Consumer;
import dev.lifecycle.internal.ThreadContext;
import reactor.core.publisher.Mono;

/** Triggers events in the subscriber's transaction, or on a thread that may block if there is none. */
record ReactiveEmitter(Emitter emitter, BusEngine engine) implements ReactiveEventPublisher {

    @Override
    public Mono<Void> trigger(Consumer<Emitter> calls) {
        Runnable triggering = () -> calls.accept(emitter);
        Mono<Void> outsideTransaction = Mono.defer(() -> Mono.<Void>fromRunnable(
                        ThreadContext.capture().wrap(triggering))
                .subscribeOn(Schedulers.boundedElastic()));
        return Transactions.AVAILABLE
                ? ReactiveCommit.triggerInCurrent(engine, triggering)
                        .flatMap(done -> done ? Mono.empty() : outsideTransaction)
                : outsideTransaction;
    }
}
