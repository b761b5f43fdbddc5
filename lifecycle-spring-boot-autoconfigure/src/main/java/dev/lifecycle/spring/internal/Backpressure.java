package dev.lifecycle.spring.internal;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Lets reactive work wait for room in the bus's queue. */
public final class Backpressure {

    private Backpressure() {}

    /** Starts the work at once if there is room. Otherwise it starts later, and not on the thread that made the room. */
    public static <T> Mono<T> after(CompletableFuture<Void> room, Supplier<Mono<T>> work) {
        return room.isDone()
                ? work.get()
                : Mono.fromFuture(room, true).publishOn(Schedulers.parallel()).then(Mono.defer(work));
    }
}
