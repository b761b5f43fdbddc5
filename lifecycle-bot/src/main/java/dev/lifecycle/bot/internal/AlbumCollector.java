package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Collects the updates of one album, which arrive one by one with nothing to mark the last. */
final class AlbumCollector {

    private static final Duration QUIET = Duration.ofSeconds(1);
    private static final int MOST_ITEMS = 10;

    /** Other messages of a group can fall between an album's. */
    private static final int LOOK_AHEAD = 100;

    private final Delivery first;
    private final Inbox inbox;
    private volatile Map<StoredEntry, IncomingUpdate> rest = Map.of();
    private volatile boolean lookedBefore;

    AlbumCollector(Delivery first) {
        this.first = first;
        this.inbox = first.inbox;
    }

    /** Gives the items behind the first. They are read from the storage, as memory may hold only some of them. */
    CompletableFuture<Map<StoredEntry, IncomingUpdate>> collectRest() {
        String lane = first.row().lane();
        if (lane == null) {
            return CompletableFuture.completedFuture(Map.of());
        }
        return inbox.threads
                .retry()
                .until(() -> look(lane), looks -> untilQuiet())
                .thenApply(whole -> rest);
    }

    /** Tells whether the album is whole. */
    private CompletableFuture<Boolean> look(String lane) {
        return inbox.queue
                .request(store -> store.readLane(lane, first.row().position(), Long.MAX_VALUE, LOOK_AHEAD))
                .handle((rows, refusal) -> {
                    if (refusal != null) {
                        throw new StorageException("Could not read the rest of an album", refusal);
                    }
                    int before = lookedBefore ? rest.size() : -1;
                    lookedBefore = true;
                    rest = itemsAmong(rows);
                    return untilQuiet().isZero() || rest.size() == before || rest.size() + 1 >= MOST_ITEMS;
                });
    }

    private Duration untilQuiet() {
        long newest = rest.keySet().stream()
                .mapToLong(StoredEntry::receivedAtMillis)
                .reduce(first.row().receivedAtMillis(), Math::max);
        long left = newest + QUIET.toMillis() - inbox.threads.clock().millis();
        return Duration.ofMillis(Math.max(0, Math.min(QUIET.toMillis(), left)));
    }

    private Map<StoredEntry, IncomingUpdate> itemsAmong(List<StoredEntry> rows) {
        Map<StoredEntry, IncomingUpdate> items = new LinkedHashMap<>();
        for (StoredEntry row : rows) {
            IncomingUpdate update = inbox.decode(row);
            if (update.type().equals(first.update().type())
                    && Objects.equals(update.albumId(), first.update().albumId())) {
                items.put(row, update);
            }
        }
        return items;
    }
}
