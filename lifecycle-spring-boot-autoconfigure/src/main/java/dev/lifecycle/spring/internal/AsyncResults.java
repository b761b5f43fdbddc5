package dev.lifecycle.spring.internal;

import dev.lifecycle.internal.Futures;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Turns what an asynchronous method returns into a future. Reactor is optional. */
public final class AsyncResults {

    /** Whether Reactor is on the classpath. */
    public static final boolean REACTOR =
            ClassUtils.isPresent("reactor.core.publisher.Flux", AsyncResults.class.getClassLoader());

    private AsyncResults() {}

    /**
     * The future of a {@code CompletionStage}, or of a {@code Mono} or {@code Flux}, which is subscribed to and gives
     * its last element or null. Cancelling that future cancels the subscription.
     *
     * @return null if the result is not asynchronous
     */
    public static @Nullable CompletableFuture<?> toFuture(@Nullable Object result) {
        if (result instanceof CompletionStage<?> stage) {
            return stage.toCompletableFuture();
        }
        return REACTOR && result != null ? Reactive.subscribe(result) : null;
    }

    /** As {@link #toFuture}, and gives the action each value as it comes. */
    public static @Nullable CompletableFuture<?> forEach(@Nullable Object result, Consumer<Object> action) {
        if (result instanceof CompletionStage<?> stage) {
            CompletableFuture<?> future = stage.toCompletableFuture();
            return Futures.cancelling(
                    future.thenAccept(value -> Optional.ofNullable(value).ifPresent(action)), future);
        }
        return REACTOR && result != null ? Reactive.forEach(result, action) : null;
    }

    /** A {@code Mono} as its future, any other reactive publisher as a {@code Flow.Publisher}, and the rest as it is. */
    public static @Nullable Object toFutureOrStream(@Nullable Object result) {
        return REACTOR && result != null ? Reactive.adapt(result) : result;
    }

    private static final class Reactive {

        static @Nullable Object adapt(Object result) {
            if (result instanceof Mono) {
                return subscribe(result);
            }
            return result instanceof Publisher<?> stream
                    ? FlowAdapters.toFlowPublisher(Flux.from(stream).contextCapture())
                    : result;
        }

        static @Nullable CompletableFuture<?> forEach(Object result, Consumer<Object> action) {
            return result instanceof Publisher<?> values
                    ? subscribe(Flux.from(values).doOnNext(action))
                    : null;
        }

        static @Nullable CompletableFuture<?> subscribe(Object result) {
            if (!(result instanceof Publisher<?> publisher)) {
                return null;
            }
            Mono<?> last = publisher instanceof Mono<?> mono
                    ? mono
                    : Flux.from(publisher).takeLast(1).singleOrEmpty();
            return last.contextCapture().toFuture();
        }
    }
}
