package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.internal.Backoff;
import dev.lifecycle.internal.Failures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps an outage from failing updates. One whose handler threw because storage or platform was unreachable holds its
 * chat, and runs again when they are back.
 */
final class Reruns {

    private static final Logger log = LoggerFactory.getLogger(Reruns.class);

    /** Waiting uses up none of these, so only a failure that looks like an outage and is none gets this far. */
    private static final int MOST_RERUNS = 5;

    private final Adapter adapter;
    private final Lanes lanes;
    private final Mailbox mailbox;
    private final Workers workers;

    Reruns(Adapter adapter, Lanes lanes, Mailbox mailbox, Workers workers) {
        this.adapter = adapter;
        this.lanes = lanes;
        this.mailbox = mailbox;
        this.workers = workers;
    }

    /** Blocks for a write to the storage, as a handler may have met the same database's outage before the inbox has. */
    boolean isOutage(Delivery delivery, Throwable failure) {
        if (delivery.reruns.get() >= MOST_RERUNS) {
            return false;
        }
        if (Failures.chain(failure).anyMatch(cause -> cause instanceof StorageException || adapter.isOutage(cause))) {
            return true;
        }
        CompletableFuture<Boolean> probe = mailbox.request(store -> {
            store.probe();
            return true;
        });
        return probe.handle((written, refusal) -> refusal != null || lanes.hasWithdrawnSinceStartOf(delivery))
                .join();
    }

    void rerun(Delivery delivery, Throwable failure) {
        log.warn("An outage stopped {}; it will run again: {}", delivery, failure.toString());
        later(
                delivery.reruns.incrementAndGet(),
                () -> adapter.whenReachable().whenComplete((any, closed) -> whenStored(delivery, 1)));
    }

    private void whenStored(Delivery delivery, int tries) {
        long position = delivery.row.position();
        mailbox.request(store -> store.read(position - 1, 1).stream().anyMatch(row -> row.position() == position))
                .whenComplete((stillThere, refusal) -> {
                    if (refusal != null) {
                        later(tries, () -> whenStored(delivery, tries + 1));
                    } else if (stillThere) {
                        lanes.runAgain(delivery);
                    } else {
                        // Another process held the lock meanwhile, and has finished it.
                        delivery.finish(Outcome.DUPLICATE);
                    }
                });
    }

    private void later(int failures, Runnable step) {
        if (!lanes.isAbandoned()) {
            workers.timer().schedule(step, Backoff.NETWORK.after(failures).toNanos(), TimeUnit.NANOSECONDS);
        }
    }
}
