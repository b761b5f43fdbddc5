package dev.lifecycle.slack.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.internal.Backoff;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Offers a socket's updates to the bot in their order, and acknowledges them when they are stored. What the bot refuses is offered
 * again before anything later, since Slack's own retries would come out of order, and for commands not at all. Confined to the
 * account's thread.
 */
final class Envelopes {

    private static final Logger log = LoggerFactory.getLogger(Envelopes.class);
    private static final int CAPACITY = 5000;
    private static final int BATCH = 100;
    private static final Backoff AGAIN = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(1));

    private record Waiting(IncomingUpdate update, Runnable acknowledge) {}

    private final WebApi api;
    private final Intake intake;
    private final Deque<Waiting> waiting = new ArrayDeque<>();

    /** Completes when the latest offer has been answered, and its updates acknowledged. */
    private CompletableFuture<?> offer = completedFuture(null);

    private boolean busy;
    private boolean abandoned;
    private boolean overflowing;
    private int refusals;

    Envelopes(WebApi api, Intake intake) {
        this.api = api;
        this.intake = intake;
    }

    void add(IncomingUpdate update, Runnable acknowledge) {
        if (waiting.size() < CAPACITY) {
            waiting.add(new Waiting(update, acknowledge));
        } else if (!overflowing) {
            overflowing = true;
            log.warn("{} updates from Slack wait for the inbox. Further ones are left unacknowledged.", CAPACITY);
        }
        if (!busy) {
            offerNext();
        }
    }

    /** Runs the task when the offer that is under way has been answered. */
    void afterCurrentOffer(Runnable task) {
        offer.thenRunAsync(task, api.loop);
    }

    /** Makes no further offer. What is left stays unacknowledged. */
    void abandon() {
        abandoned = true;
    }

    private void offerNext() {
        busy = !waiting.isEmpty() && !abandoned;
        if (!busy) {
            overflowing = false;
            return;
        }
        List<IncomingUpdate> batch =
                waiting.stream().limit(BATCH).map(Waiting::update).toList();
        offer = intake.accept(batch)
                .handleAsync((stored, refusal) -> answered(batch.size(), refusal == null), api.loop);
    }

    private boolean answered(int count, boolean stored) {
        if (stored) {
            refusals = 0;
            for (int index = 0; index < count; index++) {
                waiting.remove().acknowledge().run();
            }
            offerNext();
        } else {
            api.clock.schedule(api.loop, AGAIN.after(++refusals), this::offerNext);
        }
        return stored;
    }
}
