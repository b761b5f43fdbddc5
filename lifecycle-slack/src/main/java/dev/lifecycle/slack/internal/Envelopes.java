package dev.lifecycle.slack.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.internal.Backoff;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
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

    /** An update from a socket. The time is Slack's, and never falls within one socket. */
    record Envelope(IncomingUpdate update, long time, Runnable acknowledge) {}

    private final WebApi api;
    private final Intake intake;
    private final Deque<Envelope> waiting = new ArrayDeque<>();
    private final List<Envelope> overlap = new ArrayList<>();
    private boolean overlapping;

    /** Completes when the latest offer has been answered, and its updates acknowledged. */
    private CompletableFuture<?> offer = completedFuture(null);

    private boolean busy;
    private boolean abandoned;
    private boolean overflowing;
    private int refusals;
    private volatile boolean behind;

    Envelopes(WebApi api, Intake intake) {
        this.api = api;
        this.intake = intake;
    }

    /** Keeps further envelopes back, since two sockets are open and each is read at its own pace. */
    void beginOverlap() {
        overlapping = true;
    }

    /** Offers what was kept back, in the order in which it happened. */
    void endOverlap() {
        overlapping = false;
        overlap.sort(Comparator.comparingLong(Envelope::time));
        waiting.addAll(overlap);
        overlap.clear();
        if (!busy) {
            offerNext();
        }
    }

    /** Whether the bot has refused an offer, and has not yet taken all that has come since. Thread-safe. */
    boolean isBehind() {
        return behind;
    }

    void add(Envelope envelope) {
        if (waiting.size() + overlap.size() < CAPACITY) {
            (overlapping ? overlap : waiting).add(envelope);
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
            behind = false;
            return;
        }
        List<IncomingUpdate> batch =
                waiting.stream().limit(BATCH).map(Envelope::update).toList();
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
            behind = true;
            api.clock.schedule(api.loop, AGAIN.after(++refusals), this::offerNext);
        }
        return stored;
    }
}
