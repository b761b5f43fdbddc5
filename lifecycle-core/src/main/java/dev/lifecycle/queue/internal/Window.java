package dev.lifecycle.queue.internal;

import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a queue's stored entries are in memory. Used by the queue's thread only.
 *
 * <p>A cursor passes over the store once. It loads each entry, unless that entry's lane already has its share of memory.
 * Such a lane is parked: the cursor skips its entries, and the lane reads them by itself as it gets on. Half of the
 * memory is kept for the first entry of a lane, so that lanes with a backlog cannot shut out the others. Urgent entries
 * may take as much memory again, but each of their lanes keeps to a share too.
 */
final class Window<E extends Window.Entry> {

    /** What the window needs to know of an entry in memory. */
    interface Entry {
        StoredEntry row();

        boolean isUrgent();

        /** Keeps it from starting, and tells whether it had not started. */
        boolean withdraw();
    }

    private static final int PAGE = 500;
    private static final int MOST_PER_LANE = 512;

    /** Urgent entries of a lane do not wait for each other, so one that is slow must not use up the lane's share. */
    private static final int LEAST_PER_URGENT_LANE = 8;

    private static final long NOT_PARKED = -1;

    private final class Lane {
        final String name;
        final Deque<E> entries = new ArrayDeque<>(2);
        boolean urgent;

        /** The position up to which this lane has been read, while it is parked. */
        long parkedAfter = NOT_PARKED;

        Lane(String name) {
            this.name = name;
        }
    }

    private final Map<Long, E> loaded = new LinkedHashMap<>();
    private final Map<String, Lane> lanesByName = new HashMap<>();
    private final Set<Lane> runningLow = new LinkedHashSet<>();
    private final QueueStore store;
    private final Function<StoredEntry, E> decoder;
    private final Consumer<E> onLoad;
    private final int capacity;
    private final int perLane;
    private long cursor;

    /** How many parked lanes have nothing in memory. Each keeps a place, so that it can always go on. */
    private int placesKept;

    /** Whether the store may hold entries after the cursor. */
    private boolean behind = true;

    /** Whether lanes that are not in memory may have entries before the cursor. */
    private boolean hasEvicted;

    /**
     * Creates an empty one.
     *
     * @param onLoad hears of each entry that enters memory, in the order of its lane
     */
    Window(QueueStore store, Function<StoredEntry, E> decoder, Consumer<E> onLoad, int capacity) {
        this.store = store;
        this.decoder = decoder;
        this.onLoad = onLoad;
        this.capacity = capacity;
        this.perLane = Math.max(1, Math.min(MOST_PER_LANE, capacity / 4));
    }

    /** Takes an entry that was just stored, which spares reading it back. */
    void stored(StoredEntry row, boolean urgent, Function<StoredEntry, E> maker) {
        behind |= used() >= capacity;
        if (!behind) {
            pass(row, maker);
            return;
        }
        Lane lane = urgent ? laneOf(row) : null;
        if (urgent && (lane == null || lane.parkedAfter == NOT_PARKED) && roomForUrgent(lane) > 0) {
            load(row, maker);
        }
    }

    /** Takes an entry that was just moved into the store. */
    void admitted(StoredEntry row) {
        stored(row, false, decoder);
    }

    /**
     * How many entries may be added to the store without falling behind.
     *
     * @param leavingSome whether a quarter of the memory is to stay free for others
     */
    int room(boolean leavingSome) {
        return behind ? 0 : capacity - (leavingSome ? capacity / 4 : 0) - used();
    }

    /** Notes that the store has gained an entry in another way. */
    void fallBehind() {
        behind = true;
    }

    /** Forgets an entry whose finish has been committed. If it is still queued, it will not start. */
    void remove(long position) {
        E entry = loaded.remove(position);
        if (entry == null) {
            return;
        }
        entry.withdraw();
        Lane lane = laneOf(entry.row());
        if (lane == null) {
            return;
        }
        lane.entries.remove(entry);
        if (lane.parkedAfter == NOT_PARKED) {
            forgetIfIdle(lane);
        } else if (lane.urgent || lane.entries.size() <= perLane / 2) {
            placesKept += lane.entries.isEmpty() ? 1 : 0;
            runningLow.add(lane);
        }
    }

    /** Whether that very entry is the first of its lane in memory. */
    @SuppressWarnings("ReferenceEquality") // After a reset, another object stands for the same row.
    boolean leadsItsLane(E entry) {
        Lane lane = laneOf(entry.row());
        return lane != null && lane.entries.peekFirst() == entry;
    }

    /** Withdraws and forgets all of a lane. Its later entries are passed over too, until it is {@linkplain #reload reloaded}. */
    void evict(String name) {
        Lane lane = lanesByName.remove(name);
        if (lane == null) {
            return;
        }
        hasEvicted = true;
        runningLow.remove(lane);
        // From the back, or the withdrawal of one entry would let the next start.
        lane.entries.descendingIterator().forEachRemaining(entry -> {
            loaded.remove(entry.row().position());
            entry.withdraw();
        });
    }

    /** Loads a lane that may have been evicted. */
    void reload(String name) {
        if (hasEvicted && !lanesByName.containsKey(name)) {
            var lane = new Lane(name);
            lane.parkedAfter = 0;
            lanesByName.put(name, lane);
            placesKept++;
            refill(lane);
        }
    }

    /** Loads what there is room for. The cursor moves by one page at most, so that arrivals do not wait long. */
    void refill() {
        runningLow.forEach(this::refill);
        runningLow.clear();
        hasEvicted = hasEvicted && store.size() > loaded.size();
        if (!canAdvance()) {
            return;
        }
        List<StoredEntry> page = store.read(cursor, PAGE);
        for (StoredEntry row : page) {
            if (used() >= capacity) {
                return;
            }
            pass(row, decoder);
        }
        behind = page.size() == PAGE;
    }

    boolean canAdvance() {
        return behind && used() < capacity;
    }

    /** Whether stored entries may be waiting for memory that is full. */
    boolean isExhausted() {
        return behind && used() >= capacity;
    }

    /** Gives back every entry that has not started, and starts again from the front of the store. */
    void reset() {
        lanesByName.values().forEach(lane -> lane.parkedAfter = NOT_PARKED);
        runningLow.clear();
        placesKept = 0;
        loaded.values().stream()
                .filter(Entry::withdraw)
                .toList()
                .forEach(withdrawn -> remove(withdrawn.row().position()));
        lanesByName.values().removeIf(lane -> lane.entries.isEmpty());
        cursor = 0;
        behind = true;
        hasEvicted = false;
    }

    Set<Long> positions() {
        return loaded.keySet();
    }

    /** The lane's entries in memory, in the order in which they were loaded. */
    List<E> entriesOf(String name) {
        Lane lane = lanesByName.get(name);
        return lane == null ? List.of() : List.copyOf(lane.entries);
    }

    /** Whether the store may hold entries of the lane that are not in memory. */
    boolean mayLack(String name) {
        Lane lane = lanesByName.get(name);
        return behind || (lane != null && lane.parkedAfter != NOT_PARKED);
    }

    /** When the entry that has been in memory longest arrived, or 0. */
    long oldestArrivalMillis() {
        return loaded.isEmpty() ? 0 : loaded.values().iterator().next().row().receivedAtMillis();
    }

    private int used() {
        return loaded.size() + placesKept;
    }

    private void pass(StoredEntry row, Function<StoredEntry, E> maker) {
        cursor = row.position();
        Lane lane = laneOf(row);
        if (lane == null ? isInEvictedLane(row) : lane.parkedAfter != NOT_PARKED) {
            return;
        }
        if (lane == null || roomIn(lane) > 0) {
            load(row, maker);
        } else {
            lane.parkedAfter = row.position() - 1;
        }
    }

    /** The store is asked, since a list of the evicted lanes would grow with the backlog. */
    private boolean isInEvictedLane(StoredEntry row) {
        String name = row.lane();
        return hasEvicted
                && name != null
                && !store.readLane(name, 0, row.position() - 1, 1).isEmpty();
    }

    private void refill(Lane lane) {
        placesKept -= lane.entries.isEmpty() ? 1 : 0;
        int room = roomIn(lane);
        if (room <= 0) {
            return;
        }
        List<StoredEntry> rows = store.readLane(lane.name, lane.parkedAfter, cursor, room);
        for (StoredEntry row : rows) {
            lane.parkedAfter = row.position();
            load(row, decoder);
        }
        if (rows.size() < room) {
            lane.parkedAfter = NOT_PARKED;
            forgetIfIdle(lane);
        }
    }

    private int roomIn(Lane lane) {
        int shared = Math.min(perLane - lane.entries.size(), capacity / 2 - used());
        int least = Math.max(lane.urgent ? roomForUrgent(lane) : 0, lane.entries.isEmpty() ? 1 : 0);
        return Math.max(shared, least);
    }

    private int roomForUrgent(@Nullable Lane lane) {
        return (int) Math.min(LEAST_PER_URGENT_LANE - (lane == null ? 0 : lane.entries.size()), 2L * capacity - used());
    }

    private void load(StoredEntry row, Function<StoredEntry, E> maker) {
        if (loaded.containsKey(row.position())) {
            return;
        }
        E entry = maker.apply(row);
        String name = row.lane();
        if (name != null) {
            Lane lane = lanesByName.computeIfAbsent(name, Lane::new);
            lane.urgent = entry.isUrgent();
            lane.entries.add(entry);
        }
        loaded.put(row.position(), entry);
        onLoad.accept(entry);
    }

    private @Nullable Lane laneOf(StoredEntry row) {
        return row.lane() == null ? null : lanesByName.get(row.lane());
    }

    private void forgetIfIdle(Lane lane) {
        if (lane.entries.isEmpty()) {
            lanesByName.remove(lane.name);
        }
    }
}
