package dev.lifecycle.bot.internal.broadcast;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.broadcast.BroadcastStatus;
import dev.lifecycle.bot.broadcast.BroadcastStatus.State;
import dev.lifecycle.bot.broadcast.Broadcasts;
import dev.lifecycle.bot.internal.outbox.Outbox;
import dev.lifecycle.bot.internal.outbox.OutboxParts;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.queue.spi.CallerTransaction;
import dev.lifecycle.time.LifecycleClock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One account's broadcasts. It only reads and writes the storage; whichever process holds the outbox sends them. */
public final class DefaultBroadcasts implements Broadcasts {

    private static final Logger log = LoggerFactory.getLogger(Broadcasts.class);
    private static final int LONGEST_ID = 200;

    /** How long a whole list waits for its broadcast to begin, should the process die right after the commit. */
    private static final Duration KEPT_FOR_RESTART = Duration.ofDays(90);

    private final OutboxParts parts;
    private final Outbox outbox;
    private final BroadcastEntries entries;
    private final LifecycleClock clock;

    /** Creates them, and has the outbox report their messages. It touches no storage. */
    public DefaultBroadcasts(String account, Outbox outbox, OutboxParts parts) {
        this.parts = parts;
        this.outbox = outbox;
        this.clock = parts.bus().clock();
        this.entries = new BroadcastEntries(account, outbox.store().queue(), outbox.templates(), clock);
        outbox.setEntryOwner(entries);
    }

    @Override
    public BroadcastStatus start(String id, Stream<Chat> recipients, Reply reply) {
        return store(id, recipients, requireNonNull(reply, "reply"), (writer, chat) -> writer.add(chat, null));
    }

    @Override
    public <T> BroadcastStatus start(
            String id, Stream<T> recipients, Function<? super T, Chat> chat, Function<? super T, Reply> reply) {
        return store(
                id,
                recipients,
                null,
                (writer, next) ->
                        writer.add(chat.apply(next), requireNonNull(reply.apply(next), "A recipient's reply is null")));
    }

    private <T> BroadcastStatus store(
            String id, Stream<T> recipients, @Nullable Reply shared, BiConsumer<RecipientWriter, T> add) {
        try (recipients) {
            if (id.isEmpty() || id.length() > LONGEST_ID) {
                throw new IllegalArgumentException(
                        "A broadcast's id has 1 to " + LONGEST_ID + " characters, not " + id.length());
            }
            Optional<BroadcastStatus> earlier = status(id);
            if (earlier.isPresent()) {
                return earlier.get();
            }
            var writer = new RecipientWriter(this::change, entries.templates(), clock);
            long listed;
            try {
                writer.open(shared);
                recipients.sequential().forEachOrdered(next -> add.accept(writer, next));
                listed = writer.flush();
            } catch (RuntimeException failure) {
                drop(writer.list);
                throw failure;
            }
            return beginOnCommit(id, writer.list, listed);
        }
    }

    private BroadcastStatus beginOnCommit(String id, long list, long listed) {
        CallerTransaction transaction = parts.transactions().get();
        if (transaction == null) {
            return begin(id, list, listed);
        }
        change(tables -> tables.expireList(list, clock.millis() + KEPT_FOR_RESTART.toMillis()));
        // The entry commits with the transaction, and begins the broadcast should this process not get to it.
        parts.staging().stage(List.of(entries.beginning(id, list, listed)));
        transaction
                .fate()
                .thenAccept(committed -> {
                    if (committed) {
                        begin(id, list, listed);
                    } else {
                        drop(list);
                    }
                })
                .exceptionally(failure -> {
                    log.debug("Broadcast {} is left for the holder of the outbox to begin", id, failure);
                    return null;
                });
        return new BroadcastRow(id, list, listed, clock.millis()).status();
    }

    private void drop(long list) {
        try {
            change(tables -> tables.expireList(list, 0));
        } catch (RuntimeException failure) {
            log.debug("An unused list of recipients stays until it expires", failure);
        }
    }

    @Override
    public Optional<BroadcastStatus> status(String id) {
        return transact(tables -> tables.lock(id).map(BroadcastRow::status));
    }

    @Override
    public List<BroadcastStatus> list(int limit) {
        if (limit < 0) {
            throw new IllegalArgumentException("The limit must be 0 or more, not " + limit);
        }
        return transact(tables ->
                tables.latest(limit).stream().map(BroadcastRow::status).toList());
    }

    @Override
    public boolean pause(String id) {
        return steer(ledger -> ledger.move(id, Set.of(State.RUNNING), State.PAUSED));
    }

    @Override
    public boolean resume(String id) {
        boolean resumed = steer(ledger -> ledger.move(id, Set.of(State.PAUSED), State.RUNNING));
        if (resumed) {
            wakeOutbox();
        }
        return resumed;
    }

    @Override
    public boolean cancel(String id) {
        return steer(ledger -> ledger.move(id, Set.of(State.RUNNING, State.PAUSED), State.CANCELLED));
    }

    private <T> T steer(Function<BroadcastLedger, T> step) {
        return transact(tables -> step.apply(new BroadcastLedger(tables, entries, clock.millis())));
    }

    private BroadcastStatus begin(String id, long list, long listed) {
        BroadcastStatus status = steer(ledger -> ledger.begin(id, list, listed));
        wakeOutbox();
        return status;
    }

    private void wakeOutbox() {
        outbox.wake();
        parts.staging().announce(List.of(entries.trigger()));
    }

    private void change(Consumer<BroadcastTables> work) {
        transact(tables -> {
            work.accept(tables);
            return true;
        });
    }

    private <T> T transact(Function<BroadcastTables, T> work) {
        if (outbox.isClosed()) {
            throw new IllegalStateException("The bot is closed, or its adapter is disabled");
        }
        if (!(parts.storage() instanceof BroadcastStore store)) {
            throw new UnsupportedOperationException("Broadcasts need a storage that Storages has made");
        }
        return parts.breaker().call(() -> store.onBroadcasts(entries.account(), work));
    }
}
