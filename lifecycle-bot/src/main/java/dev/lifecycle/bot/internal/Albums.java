package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Collects the updates of an album, which arrive one by one with nothing to mark the last. */
final class Albums {

    private static final Duration QUIET = Duration.ofSeconds(1);
    private static final int MOST_ITEMS = 10;

    /** Other messages of a group can fall between an album's. */
    private static final int LOOK_AHEAD = 100;

    private final Adapter adapter;
    private final Mailbox mailbox;
    private final Workers workers;

    Albums(Adapter adapter, Mailbox mailbox, Workers workers) {
        this.adapter = adapter;
        this.mailbox = mailbox;
        this.workers = workers;
    }

    /** Gives the items behind the first. They are read from the inbox, as memory may hold only some of them. */
    CompletableFuture<Map<StoredEntry, IncomingUpdate>> restOf(Delivery first) {
        var rest = new CompletableFuture<Map<StoredEntry, IncomingUpdate>>();
        look(first, -1, rest);
        return rest;
    }

    private void look(Delivery first, int foundBefore, CompletableFuture<Map<StoredEntry, IncomingUpdate>> rest) {
        String lane = first.row.lane();
        if (lane == null) {
            rest.complete(Map.of());
            return;
        }
        mailbox.request(store -> store.readLane(lane, first.row.position(), Long.MAX_VALUE, LOOK_AHEAD))
                .whenComplete((rows, refusal) -> {
                    if (refusal != null) {
                        rest.completeExceptionally(
                                new StorageException("Could not read the rest of an album", refusal));
                        return;
                    }
                    Map<StoredEntry, IncomingUpdate> items = itemsOf(first, rows);
                    long newest = items.keySet().stream()
                            .mapToLong(StoredEntry::receivedAtMillis)
                            .reduce(first.row.receivedAtMillis(), Math::max);
                    long wait = Math.min(QUIET.toMillis(), newest + QUIET.toMillis() - System.currentTimeMillis());
                    if (wait <= 0 || items.size() == foundBefore || items.size() + 1 >= MOST_ITEMS) {
                        rest.complete(items);
                    } else {
                        workers.timer().schedule(() -> look(first, items.size(), rest), wait, TimeUnit.MILLISECONDS);
                    }
                });
    }

    private Map<StoredEntry, IncomingUpdate> itemsOf(Delivery first, List<StoredEntry> rows) {
        Map<StoredEntry, IncomingUpdate> items = new LinkedHashMap<>();
        for (StoredEntry row : rows) {
            IncomingUpdate update = Window.decode(adapter, row);
            if (update.type().equals(first.update().type())
                    && Objects.equals(update.albumId(), first.update().albumId())) {
                items.put(row, update);
            }
        }
        return items;
    }
}
