package dev.lifecycle.bot.internal;

import dev.lifecycle.queue.internal.QueueThreads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows the urgent updates of an inbox whose handlers have not ended. They run beside their chat, so a message that came
 * after {@code /cancel} would otherwise still meet the scene that it is about to end. Thread-safe.
 */
final class ImmediateUpdates {

    /** An urgent handler that takes longer is doing more than leaving a scene, and must not hold up its chat. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    private final Map<String, List<Delivery>> byChat = new ConcurrentHashMap<>();
    private final QueueThreads threads;

    ImmediateUpdates(QueueThreads threads) {
        this.threads = threads;
    }

    void loaded(Delivery delivery) {
        String chat = delivery.orderKey;
        if (delivery.isUrgent() && chat != null) {
            var ended = new CompletableFuture<Void>();
            delivery.handlerEnded = ended;
            byChat.merge(
                    chat,
                    List.of(delivery),
                    (known, added) ->
                            Stream.concat(known.stream(), added.stream()).toList());
            ended.thenRun(() -> byChat.computeIfPresent(chat, (same, known) -> without(known, delivery)));
            delivery.whenOver(() -> ended(delivery));
        }
    }

    void ended(Delivery delivery) {
        CompletableFuture<Void> ended = delivery.handlerEnded;
        if (ended != null) {
            ended.complete(null);
        }
    }

    /** As {@link Delivery#earlierUrgentHandlers}. */
    @Nullable
    CompletableFuture<?> before(Delivery later) {
        List<Delivery> urgent = later.isUrgent() || later.orderKey == null ? null : byChat.get(later.orderKey);
        List<Delivery> earlier = urgent == null
                ? List.of()
                : urgent.stream().filter(each -> each.precedes(later)).toList();
        if (earlier.isEmpty()) {
            return null;
        }
        CompletableFuture<Void> limit = threads.after(LONGEST_WAIT);
        limit.thenRun(() -> earlier.forEach(this::ended));
        return CompletableFuture.allOf(
                        earlier.stream().map(each -> each.handlerEnded).toArray(CompletableFuture[]::new))
                .whenComplete((nothing, failure) -> limit.cancel(false));
    }

    private static @Nullable List<Delivery> without(List<Delivery> known, Delivery ended) {
        List<Delivery> others =
                known.stream().filter(each -> !each.equals(ended)).toList();
        return others.isEmpty() ? null : others;
    }
}
