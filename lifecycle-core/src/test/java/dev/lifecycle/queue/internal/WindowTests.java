package dev.lifecycle.queue.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Drives a window with seeded arrivals, finishes and outages, beside a plain model of the store. */
class WindowTests {

    private final NavigableMap<Long, StoredEntry> stored = new TreeMap<>();
    private final Map<String, Deque<Job>> queued = new TreeMap<>();
    private long lastPosition;

    private final QueueStore store = (QueueStore) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {QueueStore.class}, (proxy, method, given) -> {
                boolean ofLane = method.getName().equals("readLane");
                return stored.tailMap((Long) given[ofLane ? 1 : 0], false).values().stream()
                        .filter(row -> !ofLane || (row.lane().equals(given[0]) && row.position() <= (Long) given[2]))
                        .limit((Integer) given[given.length - 1])
                        .toList();
            });

    private Window<Job> window(int capacity) {
        return new Window<>(
                store,
                WindowTests::jobOf,
                job -> queued.computeIfAbsent(job.row().lane(), lane -> new ArrayDeque<>())
                        .add(job),
                capacity);
    }

    private static Job jobOf(StoredEntry row) {
        return new IdleJob(row, row.lane().startsWith("urgent"));
    }

    private void arrive(Window<Job> window, String lane) {
        var row = new StoredEntry(++lastPosition, "" + lastPosition, lane, new byte[0], 0, 1);
        stored.put(row.position(), row);
        window.stored(row, lane.startsWith("urgent"), WindowTests::jobOf);
    }

    private void finishFirstOf(Window<Job> window, String lane) {
        Job job = queued.get(lane).remove();
        queued.values().removeIf(Deque::isEmpty);
        if (!job.isUrgent()) {
            assertThat(stored.headMap(job.row().position()).values())
                    .noneMatch(earlier -> earlier.lane().equals(lane));
        }
        assertThat(stored.remove(job.row().position())).isNotNull();
        window.remove(job.row().position());
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 0", "2, 2, 0", "3, 7, 0", "4, 16, 0", "5, 100, 0", "6, 1, 3", "7, 16, 3", "8, 100, 3"})
    void everyEntryIsLoadedOnceInItsLanesOrderWithinTheBound(long seed, int capacity, int urgentLanes) {
        var random = new Random(seed);
        Window<Job> window = window(capacity);
        for (int round = 0; round < 300 || !stored.isEmpty(); round++) {
            for (int i = random.nextInt(8); i > 0 && !queued.isEmpty(); i--) {
                finishFirstOf(window, List.copyOf(queued.keySet()).get(random.nextInt(queued.size())));
            }
            for (int i = round < 300 ? random.nextInt(12) : 0; i > 0; i--) {
                int lane = random.nextInt(1 + random.nextInt(30));
                arrive(window, (lane < urgentLanes ? "urgent " : "chat ") + lane);
            }
            if (random.nextInt(50) == 0) {
                window.reset();
                queued.clear();
            }
            do {
                window.refill();
            } while (window.canAdvance());

            assertThat(window.positions()).hasSizeLessThanOrEqualTo(urgentLanes == 0 ? capacity : 2 * capacity);
            assertThat(queued.isEmpty()).isEqualTo(stored.isEmpty());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"chat 1", "urgent 1"})
    void oneLanesFloodLeavesRoomForOthers(String flooded) {
        Window<Job> window = window(100);
        window.refill();
        for (int i = 0; i < 1000; i++) {
            arrive(window, flooded);
        }

        arrive(window, "chat 2");
        arrive(window, "urgent 2");

        assertThat(queued).containsKeys("chat 2", "urgent 2");
        assertThat(queued.get(flooded)).hasSize(25);
    }
}
