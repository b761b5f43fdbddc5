package dev.lifecycle.bot.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.message.Text;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Streams what a handler's publisher gives into a draft. */
final class DraftSubscriber implements Flow.Subscriber<Object> {

    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final DefaultUpdateContext context;
    private final DefaultDraft draft;
    private final Executor callbacks;
    private volatile Flow.@Nullable Subscription subscription;

    private DraftSubscriber(DefaultUpdateContext context, Executor callbacks) {
        this.context = context;
        this.draft = context.draft();
        this.callbacks = callbacks;
    }

    /** Subscribes, and gives a future for the end. Cancelling it cancels the subscription. */
    static CompletableFuture<Void> stream(
            Flow.Publisher<?> publisher, DefaultUpdateContext context, Executor callbacks) {
        var subscriber = new DraftSubscriber(context, callbacks);
        publisher.subscribe(subscriber);
        return subscriber.ended;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription = given;
        ended.whenComplete((nothing, failure) -> given.cancel());
        given.request(1);
    }

    @Override
    public void onNext(Object chunk) {
        // A publisher that emits on the subscribing thread never lets the handler return its future.
        if (context.isCancelled()) {
            ended.cancel(false);
            return;
        }
        if (!HandlerResults.isChunk(chunk.getClass())) {
            // Its toString is not meant for the user.
            ended.completeExceptionally(new IllegalArgumentException("A handler's stream must give text, not a "
                    + chunk.getClass().getName()));
            return;
        }
        CompletableFuture<?> caughtUp = draft.push(chunk instanceof Text text ? text : Text.of(chunk.toString()))
                .whenCaughtUp();
        Flow.Subscription current = requireNonNull(subscription);
        if (caughtUp.isDone()) {
            current.request(1);
        } else {
            caughtUp.whenCompleteAsync((any, failure) -> current.request(1), callbacks);
        }
    }

    @Override
    public void onError(Throwable failure) {
        ended.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        ended.complete(null);
    }
}
