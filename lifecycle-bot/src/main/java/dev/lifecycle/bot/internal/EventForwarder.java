package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import java.util.List;

/** In a cluster, passes a due scene event from the account's home inbox to the partition that has its chat. */
record EventForwarder(UpdatePipeline cluster, Adapter adapter, LifecycleClock clock) {

    private static final Duration RETRY = Duration.ofSeconds(1);

    /** One that is refused is staged again instead of waiting, as no partition can start before the home inbox is empty. */
    void forward(SceneEvent event, Delivery delivery) {
        delivery.beginSettling();
        cluster.accept(List.of(event)).whenComplete((nothing, refusal) -> {
            if (refusal != null) {
                delivery.stageWithFinish(event.staged(adapter, clock.millis() + RETRY.toMillis(), null));
            }
            delivery.finish(Outcome.HANDLED);
        });
    }
}
