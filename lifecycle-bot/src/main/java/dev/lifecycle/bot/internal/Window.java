package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.UnreadableUpdate;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of the stored updates are in memory. Used by the inbox's thread only.
 *
 * <p>A cursor passes over the inbox once. It loads each update, unless that update's lane already has its share of
 * memory; such a lane is parked, and reads the rest by itself as it gets on. Half of the memory is kept for the first
 * update of a lane, so that chats with a backlog cannot shut out the others.
 */
final class Window {

    private static final int PAGE = 500;
    private static final int MOST_PER_LANE = 512;
    private static final long NOT_PARKED = -1;

    private static final class Lane {
        final String name;
        int loaded;
        long parkedAfter = NOT_PARKED;

        Lane(String name) {
            this.name = name;
        }
    }

    private final Map<Long, Delivery> loaded = new LinkedHashMap<>();
    private final Map<String, Lane> lanesByName = new HashMap<>();
    private final Set<Lane> runningLow = new LinkedHashSet<>();
    private final QueueStore store;
    private final Adapter adapter;
    private final Lanes lanes;
    private final int capacity;
    private final int perLane;
    private long cursor;

    /** Parked lanes with nothing in memory. Each keeps a place, so that it can always go on. */
    private int placesKept;

    private boolean behind = true;

    Window(QueueStore store, Adapter adapter, Lanes lanes, int capacity) {
        this.store = store;
        this.adapter = adapter;
        this.lanes = lanes;
        this.capacity = capacity;
        this.perLane = Math.max(1, Math.min(MOST_PER_LANE, capacity / 4));
    }

    /** Takes an update that was just stored, which spares reading it back. */
    void stored(StoredEntry row, IncomingUpdate update) {
        behind |= used() >= capacity;
        if (!behind) {
            pass(row, update);
        } else if (row.lane() == null && loaded.size() < 2L * capacity && lanes.isUrgent(update)) {
            load(row, update);
        }
    }

    /** Notes that the inbox has gained an update in another way. */
    void fallBehind() {
        behind = true;
    }

    /** Forgets an update whose finish has been committed. If it is still queued, as in an album, it will not start. */
    void remove(long position) {
        Delivery delivery = loaded.remove(position);
        if (delivery == null) {
            return;
        }
        delivery.drop();
        Lane lane = laneOf(delivery.row);
        if (lane == null) {
            return;
        }
        lane.loaded--;
        if (lane.parkedAfter == NOT_PARKED) {
            forgetIfIdle(lane);
        } else if (lane.loaded <= perLane / 2) {
            placesKept += lane.loaded == 0 ? 1 : 0;
            runningLow.add(lane);
        }
    }

    /** Loads what there is room for. The cursor moves by one page at most, so that arrivals do not wait long. */
    void refill() {
        runningLow.forEach(this::refill);
        runningLow.clear();
        if (!canAdvance()) {
            return;
        }
        List<StoredEntry> page = store.read(cursor, PAGE);
        for (StoredEntry row : page) {
            if (used() >= capacity) {
                return;
            }
            pass(row, null);
        }
        behind = page.size() == PAGE;
    }

    boolean canAdvance() {
        return behind && used() < capacity;
    }

    private int used() {
        return loaded.size() + placesKept;
    }

    /** Gives back every update that has not started, and starts again from the front of the inbox. */
    void reset() {
        lanes.withdrawQueued();
        lanesByName.values().forEach(lane -> lane.parkedAfter = NOT_PARKED);
        runningLow.clear();
        placesKept = 0;
        loaded.values().stream().filter(Delivery::drop).toList().forEach(dropped -> remove(dropped.row.position()));
        lanesByName.values().removeIf(lane -> lane.loaded == 0);
        cursor = 0;
        behind = true;
    }

    Set<Long> positions() {
        return loaded.keySet();
    }

    /** When the update that has been in memory longest arrived, or 0. */
    long oldestArrivalMillis() {
        return loaded.isEmpty() ? 0 : loaded.values().iterator().next().row.receivedAtMillis();
    }

    private void pass(StoredEntry row, @Nullable IncomingUpdate update) {
        cursor = row.position();
        Lane lane = laneOf(row);
        if (lane != null && lane.parkedAfter != NOT_PARKED) {
            return;
        }
        if (lane == null || roomIn(lane) > 0) {
            load(row, update);
        } else {
            lane.parkedAfter = row.position() - 1;
        }
    }

    private void refill(Lane lane) {
        placesKept -= lane.loaded == 0 ? 1 : 0;
        int room = roomIn(lane);
        if (room <= 0) {
            return;
        }
        List<StoredEntry> rows = store.readLane(lane.name, lane.parkedAfter, cursor, room);
        for (StoredEntry row : rows) {
            lane.parkedAfter = row.position();
            load(row, null);
        }
        if (rows.size() < room) {
            lane.parkedAfter = NOT_PARKED;
            forgetIfIdle(lane);
        }
    }

    private int roomIn(Lane lane) {
        int shared = Math.min(perLane - lane.loaded, capacity / 2 - used());
        return lane.loaded == 0 ? Math.max(1, shared) : shared;
    }

    private void load(StoredEntry row, @Nullable IncomingUpdate update) {
        if (loaded.containsKey(row.position())) {
            return;
        }
        String lane = row.lane();
        if (lane != null) {
            lanesByName.computeIfAbsent(lane, Lane::new).loaded++;
        }
        loaded.put(row.position(), lanes.submit(row, update == null ? decode(adapter, row) : update));
    }

    static IncomingUpdate decode(Adapter adapter, StoredEntry row) {
        try {
            return adapter.decode(row.payload());
        } catch (Exception cause) {
            return new UnreadableUpdate(row.id(), row.payload(), cause);
        }
    }

    private @Nullable Lane laneOf(StoredEntry row) {
        return row.lane() == null ? null : lanesByName.get(row.lane());
    }

    private void forgetIfIdle(Lane lane) {
        if (lane.loaded == 0) {
            lanesByName.remove(lane.name);
        }
    }
}
