package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.bot.message.SendFailedException;
import dev.lifecycle.bot.message.SendPendingException;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.hooks.MessageFailed;
import dev.lifecycle.queue.spi.FinishEffect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings a stored message's fate to the future that waits for it. Where that future is in another process, the sender commits
 * a receipt with the message's finish, and the other process looks for it. Receipts are kept as sessions of the outbox, since
 * those commit with a finish and expire by themselves. Thread-safe.
 */
final class Receipts {

    static final int MOST_WAITING = 100_000;

    private static final Logger log = LoggerFactory.getLogger(Receipts.class);
    private static final Duration RETENTION = Duration.ofHours(1);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(250);
    private static final int LOOKED_AT_PER_POLL = 1000;
    private static final int IDS_PER_QUERY = 50;
    private static final String MESSAGE = "message";
    private static final String ANSWER = "answer";

    /**
     * A future that waits.
     *
     * @param executor for the hooks that come before it
     * @param tenure what {@link OutboxRunner#tenure} gave before the message was stored
     */
    record Waiter(CompletableFuture<Object> result, CompletableFuture<Void> safe, Executor executor, long tenure) {}

    private final Map<String, Waiter> waiters = new ConcurrentHashMap<>();
    private final AtomicBoolean polling = new AtomicBoolean();
    private final OutboxParts parts;
    private final ValueStore store;
    private final LongSupplier tenure;

    /** Goes round the waiters. One poll at a time uses it. */
    private Iterator<Map.Entry<String, Waiter>> cursor = Collections.emptyIterator();

    Receipts(OutboxParts parts, String queue, LongSupplier tenure) {
        this.parts = parts;
        this.store = parts.storage().values(queue);
        this.tenure = tenure;
    }

    /** The receipt for what the adapter gave. */
    FinishEffect ofSent(String id, Object result) {
        return result instanceof byte[] answer
                ? receipt(id, ANSWER, Base64.getEncoder().encodeToString(answer))
                : receipt(id, MESSAGE, StoredIds.write((SentMessage) result));
    }

    FinishEffect ofFailure(String id, MessageFailed.Reason reason, Throwable cause) {
        return receipt(id, reason.name(), cause.toString());
    }

    /** Call it before the message is stored. */
    void await(String id, PendingMessage message) {
        waiters.put(id, new Waiter(message.result, message.safe(), message.hookExecutor, tenure.getAsLong()));
        message.result.whenComplete((value, failure) -> waiters.remove(id));
        schedulePoll();
    }

    /** Null unless this process waits for the message. */
    @Nullable
    Waiter take(String id) {
        return waiters.remove(id);
    }

    int waiting() {
        return waiters.size();
    }

    /** Ends the waits at a stop. A message that is not stored yet is left to its write, since it may still be lost. */
    void stop() {
        for (Waiter waiter : List.copyOf(waiters.values())) {
            if (!parts.storage().isDurable()) {
                waiter.result().completeExceptionally(new CancellationException("The bot has stopped"));
            } else if (waiter.safe().isDone()) {
                waiter.result().completeExceptionally(new SendPendingException());
            }
        }
    }

    private FinishEffect receipt(String id, String kind, String content) {
        return new SessionChange(
                id, new Session("", kind, content, parts.clock().instant().plus(RETENTION)));
    }

    private void schedulePoll() {
        if (!waiters.isEmpty() && !polling.get() && polling.compareAndSet(false, true)) {
            parts.threads()
                    .timer()
                    .schedule(
                            () -> parts.callbacks().execute(this::poll),
                            POLL_INTERVAL.toMillis(),
                            TimeUnit.MILLISECONDS);
        }
    }

    private void poll() {
        try {
            List<String> ids = perhapsSentElsewhere();
            for (int from = 0; from < ids.size(); from += IDS_PER_QUERY) {
                store.sessions(ids.subList(from, Math.min(ids.size(), from + IDS_PER_QUERY)))
                        .forEach(this::deliver);
            }
        } catch (RuntimeException unreachable) {
            log.debug("Could not look for the receipts of messages: {}", unreachable.toString());
        } finally {
            polling.set(false);
            schedulePoll();
        }
    }

    private List<String> perhapsSentElsewhere() {
        if (!cursor.hasNext()) {
            cursor = waiters.entrySet().iterator();
        }
        long current = tenure.getAsLong();
        List<String> ids = new ArrayList<>();
        for (int seen = 0; seen < LOOKED_AT_PER_POLL && cursor.hasNext(); seen++) {
            Map.Entry<String, Waiter> next = cursor.next();
            if (current == 0 || next.getValue().tenure() != current) {
                ids.add(next.getKey());
            }
        }
        return parts.breaker().remainingCooldownNanos() == 0 ? ids : List.of();
    }

    private void deliver(String id, Session receipt) {
        Waiter waiter = take(id);
        if (waiter == null) {
            return;
        }
        String content = receipt.state();
        switch (receipt.step()) {
            case MESSAGE -> waiter.result().complete(StoredIds.read(content));
            case ANSWER -> waiter.result().complete(Base64.getDecoder().decode(content));
            default ->
                waiter.result().completeExceptionally(new SendFailedException(reasonNamed(receipt.step()), content));
        }
    }

    /** A newer release may know more reasons. */
    private static MessageFailed.Reason reasonNamed(String name) {
        return Stream.of(MessageFailed.Reason.values())
                .filter(reason -> reason.name().equals(name))
                .findAny()
                .orElse(MessageFailed.Reason.REFUSED);
    }
}
