package dev.lifecycle.bot.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.UnreadableUpdate;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.internal.Delivery.Interruption;
import dev.lifecycle.internal.KeyedExecutor;
import dev.lifecycle.queue.spi.StoredEntry;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one account's deliveries on the workers, each lane in order. */
final class Lanes {

    private static final Logger log = LoggerFactory.getLogger(Lanes.class);

    private final KeyedExecutor<String> chats = new KeyedExecutor<>(Runnable::run, Integer.MAX_VALUE);
    private final Set<Delivery> running = ConcurrentHashMap.newKeySet();
    private final Map<Outcome, LongAdder> outcomes = new EnumMap<>(Outcome.class);
    private final AtomicInteger generation = new AtomicInteger();
    final Reruns reruns;
    final Albums albums;
    final Cancellations cancellations;
    final @Nullable SessionLocks sessionLocks;
    final Uncommitted uncommitted = new Uncommitted();
    private final Suspects suspects;
    private final UpdateProcessor processor;
    private final Workers workers;
    private final Mailbox mailbox;
    private volatile boolean halted;
    private volatile boolean abandoned;

    Lanes(Adapter adapter, UpdateProcessor processor, Workers workers, Mailbox mailbox, boolean sharesSessions) {
        this.sessionLocks = sharesSessions ? new SessionLocks(mailbox, workers) : null;
        this.reruns = new Reruns(adapter, this, mailbox, workers);
        this.albums = new Albums(adapter, mailbox, workers);
        this.cancellations = new Cancellations(this::isWithdrawn, workers.callbacks());
        this.suspects = workers.suspects;
        this.processor = processor;
        this.workers = workers;
        this.mailbox = mailbox;
        for (Outcome outcome : Outcome.values()) {
            outcomes.put(outcome, new LongAdder());
        }
    }

    boolean isUrgent(IncomingUpdate update) {
        return update.isUrgent() || update.isStopRequest() || processor.isImmediate(update);
    }

    Delivery submit(StoredEntry row, IncomingUpdate update) {
        String lane = row.lane();
        var delivery = new Delivery(row, update, lane == null && isUrgent(update), generation.get(), this);
        cancellations.track(delivery);
        if (lane == null) {
            schedule(delivery);
        } else {
            chats.submit(lane, () -> schedule(delivery));
        }
        return delivery;
    }

    /** Keeps everything that was submitted so far from starting. One step does it for all, so no lane skips ahead. */
    void withdrawQueued() {
        generation.incrementAndGet();
    }

    /** Starts nothing from now on, and gives a future for the end of what runs. */
    CompletableFuture<Void> halt() {
        halted = true;
        return endOfRunning();
    }

    /** Under the lock, so a delivery that starts meanwhile is either among these, or sees why it should not start. */
    CompletableFuture<Void> endOfRunning() {
        synchronized (running) {
            return CompletableFuture.allOf(
                    running.stream().map(each -> each.over).toArray(CompletableFuture[]::new));
        }
    }

    /** Interrupts what still runs, and records no finish from now on. */
    void abandon() {
        abandoned = true;
        for (Delivery delivery : running) {
            log.warn("The drain's deadline has passed with {} unfinished; it stays in the inbox", delivery);
            delivery.interrupt(Interruption.ABANDONED, workers.callbacks());
        }
    }

    boolean isAbandoned() {
        return abandoned;
    }

    Collection<Delivery> running() {
        return running;
    }

    void count(Outcome outcome, int updates) {
        requireNonNull(outcomes.get(outcome)).add(updates);
    }

    Map<Outcome, Long> outcomes() {
        Map<Outcome, Long> counts = new EnumMap<>(Outcome.class);
        outcomes.forEach((outcome, count) -> counts.put(outcome, count.sum()));
        return counts;
    }

    private CompletableFuture<Void> schedule(Delivery delivery) {
        if (isWithdrawn(delivery)) {
            delivery.over.complete(null);
        } else if (Suspects.isSuspect(delivery)) {
            suspects.queue(delivery, () -> handToWorker(delivery));
        } else {
            handToWorker(delivery);
        }
        return delivery.over;
    }

    private void handToWorker(Delivery delivery) {
        workers.run(delivery, () -> run(delivery));
    }

    private void run(Delivery delivery) {
        Runnable retry = () -> handToWorker(delivery);
        if (suspects.holdsBack(delivery, retry)) {
            return;
        }
        boolean started = recordStart(delivery);
        synchronized (running) {
            // Asked again, as the record has taken a while.
            if (started && suspects.holdsBack(delivery, retry)) {
                return;
            }
            started = started && !isWithdrawn(delivery) && delivery.start() && running.add(delivery);
        }
        if (!started) {
            delivery.over.complete(null);
        } else if (Suspects.isGivenUp(delivery)) {
            delivery.fail(new IllegalStateException("The process died each time that this update was handled"));
        } else if (delivery.update() instanceof UnreadableUpdate unreadable) {
            delivery.fail(unreadable.cause());
        } else {
            runStep(delivery, () -> processor.process(delivery));
        }
    }

    /** A record is refused only after the queued deliveries were withdrawn, so this one will be read again. */
    private boolean recordStart(Delivery delivery) {
        int attempts = delivery.row.attempts();
        if (attempts == 0 || isWithdrawn(delivery)) {
            return true;
        }
        return mailbox.recordAttempts(delivery.row.position(), attempts + 1)
                .handle((nothing, refusal) -> refusal == null)
                .join();
    }

    void takeBackStart(Delivery delivery) {
        mailbox.recordAttempts(delivery.row.position(), delivery.row.attempts());
    }

    private boolean isWithdrawn(Delivery delivery) {
        return halted || delivery.generation != generation.get() || uncommitted.isFinished(delivery);
    }

    boolean hasWithdrawnSinceStartOf(Delivery delivery) {
        return delivery.generation != generation.get();
    }

    void runAgain(Delivery delivery) {
        if (!halted) {
            delivery.generation = generation.get();
            resume(delivery, () -> processor.process(delivery));
        }
    }

    void resume(Delivery delivery, Runnable step) {
        workers.run(delivery, () -> runStep(delivery, step));
    }

    private void runStep(Delivery delivery, Runnable step) {
        try {
            if (!abandoned) {
                delivery.runInterruptibly(step);
            }
        } catch (Throwable failure) {
            delivery.fail(failure);
        }
    }

    void finish(Delivery delivery, Outcome outcome, @Nullable Throwable failure) {
        if (abandoned || !delivery.beginFinish()) {
            return;
        }
        if (failure != null) {
            log.error("Could not handle {}; it is kept among the failed updates", delivery, failure);
            delivery.failed(failure);
        }
        count(outcome, 1 + delivery.restOfAlbum.size());
        uncommitted.add(delivery);
        mailbox.recordFinish(delivery);
        // Only now, or a drain that looks in between would close the inbox without this finish.
        running.remove(delivery);
        delivery.over.complete(null);
    }
}
