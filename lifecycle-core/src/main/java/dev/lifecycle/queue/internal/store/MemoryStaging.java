package dev.lifecycle.queue.internal.store;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StagingChange.Priority;
import dev.lifecycle.queue.spi.StagingChange.Put;
import dev.lifecycle.queue.spi.StoredEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The staged entries of all queues of one storage on the heap. Thread-safe. */
final class MemoryStaging implements EffectWriter<MemoryTransaction, StagingChange> {

    /** A staged entry, with its place among those that are due at the same time. */
    record Staged(Put put, long serial, int attempts) {}

    private static final Comparator<Staged> IN_ORDER = Comparator.<Staged>comparingLong(
                    staged -> staged.put().dueAtMillis())
            .thenComparingLong(Staged::serial);

    @GuardedBy("this")
    private final Map<List<Object>, NavigableSet<Staged>> byQueueAndPriority = new HashMap<>();

    @GuardedBy("this")
    private final Map<List<String>, Staged> byQueueAndName = new HashMap<>();

    @GuardedBy("this")
    private long lastSerial;

    private final Consumer<StagingChange.Fail> keepAsFailed;

    MemoryStaging(Consumer<StagingChange.Fail> keepAsFailed) {
        this.keepAsFailed = keepAsFailed;
    }

    @Override
    public Class<StagingChange> kind() {
        return StagingChange.class;
    }

    @Override
    public void write(MemoryTransaction transaction, StagingChange change) {
        transaction.onCommit(() -> apply(List.of(change)));
    }

    synchronized void apply(List<? extends StagingChange> changes) {
        for (StagingChange change : changes) {
            if (change instanceof Put put) {
                put(put, 0);
            } else if (change instanceof StagingChange.Fail fail) {
                keepAsFailed.accept(fail);
            } else if (change instanceof StagingChange.Remove remove) {
                remove(remove.queue(), remove.name());
            } else if (change instanceof StagingChange.Conditional condition) {
                Staged named = byQueueAndName.get(List.of(condition.queue(), condition.name()));
                if ((named != null && named.put().id().equals(condition.id())) == condition.ifPresent()) {
                    apply(condition.changes());
                }
            }
        }
    }

    synchronized void put(Put put, int attempts) {
        var staged = new Staged(put, ++lastSerial, attempts);
        String name = put.name();
        if (name != null) {
            remove(put.queue(), name);
            byQueueAndName.put(List.of(put.queue(), name), staged);
        }
        entries(put.queue(), put.priority()).add(staged);
    }

    /** Makes the clean-up after a failed entry due, if there is one. */
    synchronized void cleanUpAfter(String queue, String failedId) {
        Staged cleanUp = byQueueAndName.get(List.of(queue, StagingChange.cleanUpName(failedId)));
        if (cleanUp != null) {
            Put put = cleanUp.put();
            put(new Put(queue, put.id(), put.lane(), put.payload(), put.priority(), 0, put.name()), 0);
        }
    }

    synchronized List<Staged> takeDue(String queue, Priority priority, long nowMillis, int limit) {
        List<Staged> due = new ArrayList<>();
        while (due.size() < limit && firstDue(queue, priority) <= nowMillis) {
            Staged next = requireNonNull(entries(queue, priority).pollFirst());
            String name = next.put().name();
            if (name != null) {
                byQueueAndName.remove(List.of(queue, name));
            }
            due.add(next);
        }
        return due;
    }

    synchronized List<Staged> takeInLaneOrder(String queue, long nowMillis, int limit) {
        List<Staged> normal = entries(queue, Priority.NORMAL).stream()
                .limit(limit)
                .filter(staged -> staged.put().dueAtMillis() <= nowMillis)
                .toList();
        Set<String> lanes = normal.stream()
                .map(staged -> staged.put().lane())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        Stream<Staged> bulk = entries(queue, Priority.BULK).stream()
                .filter(staged -> staged.put().dueAtMillis() <= nowMillis
                        && lanes.contains(staged.put().lane()));
        List<Staged> taken = Stream.concat(normal.stream(), bulk)
                .sorted(IN_ORDER)
                .limit(limit)
                .toList();
        for (Staged each : taken) {
            entries(queue, each.put().priority()).remove(each);
            String name = each.put().name();
            if (name != null) {
                byQueueAndName.remove(List.of(queue, name));
            }
        }
        return taken;
    }

    /** The lane of each entry that is due at once. Synchronize on this object until the stream has ended. */
    synchronized Stream<String> lanes(String queue, Predicate<String> ids) {
        return Stream.concat(entries(queue, Priority.NORMAL).stream(), entries(queue, Priority.BULK).stream())
                .map(Staged::put)
                .filter(put -> put.dueAtMillis() == 0 && ids.test(put.id()))
                .map(Put::lane)
                .filter(Objects::nonNull);
    }

    synchronized List<StoredEntry> timedBulk(String queue, String lane, int limit) {
        return entries(queue, Priority.BULK).stream()
                .filter(staged -> staged.put().dueAtMillis() != 0
                        && lane.equals(staged.put().lane()))
                .sorted(Comparator.comparingLong(Staged::serial))
                .limit(limit)
                .map(staged ->
                        new StoredEntry(0, staged.put().id(), lane, staged.put().payload(), 0, 0))
                .toList();
    }

    synchronized byte @Nullable [] payload(String queue, String name) {
        Staged named = byQueueAndName.get(List.of(queue, name));
        return named == null ? null : named.put().payload();
    }

    synchronized List<Staged> all(String queue) {
        return Stream.concat(entries(queue, Priority.NORMAL).stream(), entries(queue, Priority.BULK).stream())
                .toList();
    }

    /** Tells whether the entry was still staged. */
    synchronized boolean discard(Staged staged) {
        Put put = staged.put();
        String name = put.name();
        if (name != null) {
            byQueueAndName.remove(List.of(put.queue(), name), staged);
        }
        return entries(put.queue(), put.priority()).remove(staged);
    }

    synchronized List<String> queues() {
        return byQueueAndPriority.keySet().stream()
                .map(key -> (String) key.get(0))
                .toList();
    }

    synchronized long[] dueTimes(String queue) {
        LongStream.Builder times = LongStream.builder();
        for (Priority priority : Priority.values()) {
            entries(queue, priority).stream()
                    .map(Staged::put)
                    .filter(put -> !isIdleCleanUp(put))
                    .forEach(put -> times.add(put.dueAtMillis()));
        }
        return times.build().toArray();
    }

    /** What cleans up after a failed entry is no work that waits. */
    private static boolean isIdleCleanUp(Put put) {
        String name = put.name();
        return put.dueAtMillis() == Long.MAX_VALUE && name != null && name.startsWith(StagingChange.cleanUpName(""));
    }

    synchronized long firstDue(String queue, Priority priority) {
        NavigableSet<Staged> entries = entries(queue, priority);
        return entries.isEmpty() ? Long.MAX_VALUE : entries.first().put().dueAtMillis();
    }

    @GuardedBy("this")
    private void remove(String queue, String name) {
        Staged named = byQueueAndName.remove(List.of(queue, name));
        if (named != null) {
            entries(queue, named.put().priority()).remove(named);
        }
    }

    @GuardedBy("this")
    private NavigableSet<Staged> entries(String queue, Priority priority) {
        return byQueueAndPriority.computeIfAbsent(List.of(queue, priority), unused -> new TreeSet<>(IN_ORDER));
    }
}
