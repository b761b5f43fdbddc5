package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.internal.EpochMillis;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StagedDue;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A queue on the heap. */
final class MemoryQueueStore implements QueueStore {

    /** A day of a busy bot's ids would not fit. */
    private static final int MOST_IDS = 100_000;

    record Failure(StoredEntry entry, FailedEntry description) {}

    /** What passes from one holder of the lock to the next. */
    static final class Content {
        private final AtomicBoolean locked = new AtomicBoolean();

        /** Read without the lock too. */
        final NavigableMap<Long, StoredEntry> entries = new ConcurrentSkipListMap<>();

        private final Map<String, TreeSet<Long>> lanes = new HashMap<>();
        private final Map<String, Long> seenAt = new LinkedHashMap<>();

        /** Used without the lock too. Whoever iterates over it synchronizes on it. */
        final Map<String, Failure> failures = Collections.synchronizedMap(new LinkedHashMap<>());

        private long lastPosition;
        private boolean running;
    }

    private final String name;
    private final Content content;
    private final MemoryStaging staging;
    private final EffectWriters<MemoryTransaction> effects;
    private boolean held;

    /** Creates a handle on the queue with that content. */
    MemoryQueueStore(
            String name, Content content, MemoryStaging staging, List<EffectWriter<MemoryTransaction, ?>> writers) {
        this.name = name;
        this.content = content;
        this.staging = staging;
        this.effects = EffectWriters.of(writers, staging);
    }

    @Override
    public boolean tryLock() {
        held = content.locked.compareAndSet(false, true);
        if (held) {
            if (content.running) {
                content.entries.replaceAll((position, row) -> row.at(position, Math.max(1, row.attempts())));
            }
            content.running = true;
        }
        return held;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void probe() {}

    @Override
    public long size() {
        return held ? content.entries.size() : 0;
    }

    @Override
    public List<StoredEntry> write(QueueChanges changes) {
        // First what can be rejected, as the databases would reject it.
        changes.failed().values().forEach(failed -> EpochMillis.of(failed.failedAt()));
        MemoryTransaction.run(transaction -> {
            for (var ofEntry : changes.effects().entrySet()) {
                if (content.entries.containsKey(ofEntry.getKey())) {
                    effects.write(transaction, ofEntry.getValue());
                }
            }
        });
        changes.attempts().forEach(this::setAttempts);
        for (long position : changes.finished()) {
            StoredEntry row = content.entries.remove(position);
            FailedEntry failed = changes.failed().get(position);
            if (row != null && failed != null) {
                content.failures.put(row.id(), new Failure(row, failed));
            }
            if (row != null && row.lane() != null) {
                content.lanes.computeIfPresent(
                        row.lane(), (same, lane) -> lane.remove(position) && lane.isEmpty() ? null : lane);
            }
        }
        List<StoredEntry> stored = new ArrayList<>();
        for (StoredEntry entry : changes.arrived()) {
            if (content.seenAt.putIfAbsent(entry.id(), entry.receivedAtMillis()) == null) {
                stored.add(append(entry, entry.attempts()));
            }
        }
        keepNewest(content.seenAt, MOST_IDS);
        if (content.failures.size() > FAILED_LIMIT) {
            dropFailures(Instant.MIN);
        }
        return stored;
    }

    private StoredEntry append(StoredEntry entry, int attempts) {
        StoredEntry row = entry.at(++content.lastPosition, attempts);
        content.entries.put(row.position(), row);
        if (row.lane() != null) {
            content.lanes.computeIfAbsent(row.lane(), unused -> new TreeSet<>()).add(row.position());
        }
        return row;
    }

    private void setAttempts(long position, int attempts) {
        content.entries.computeIfPresent(position, (same, row) -> row.at(position, attempts));
    }

    private static void keepNewest(Map<String, ?> entries, int most) {
        for (Iterator<String> oldest = entries.keySet().iterator(); entries.size() > most; oldest.remove()) {
            oldest.next();
        }
    }

    @Override
    public List<StoredEntry> admit(StagingChange.Priority priority, Instant now, int limit) {
        return admit(() -> staging.takeDue(name, priority, now.toEpochMilli(), Limits.checked(limit)), now);
    }

    @Override
    public List<StoredEntry> admitInLaneOrder(Instant now, int limit) {
        return admit(() -> staging.takeInLaneOrder(name, now.toEpochMilli(), Limits.checked(limit)), now);
    }

    private List<StoredEntry> admit(Supplier<List<MemoryStaging.Staged>> take, Instant now) {
        // In one step for those who count a lane's entries.
        synchronized (staging) {
            return appendAll(take.get(), now);
        }
    }

    private List<StoredEntry> appendAll(List<MemoryStaging.Staged> taken, Instant now) {
        List<StoredEntry> admitted = new ArrayList<>();
        for (MemoryStaging.Staged due : taken) {
            StagingChange.Put put = due.put();
            admitted.add(append(
                    new StoredEntry(0, put.id(), put.lane(), put.payload(), 0, now.toEpochMilli()), due.attempts()));
        }
        return admitted;
    }

    @Override
    public void rewrite(long position, byte[] payload) {
        content.entries.computeIfPresent(
                position,
                (same, row) -> new StoredEntry(position, row.id(), row.lane(), payload, 1, row.receivedAtMillis()));
    }

    @Override
    public StagedDue stagedDue() {
        return new StagedDue(
                staging.firstDue(name, StagingChange.Priority.NORMAL),
                staging.firstDue(name, StagingChange.Priority.BULK));
    }

    @Override
    public List<StoredEntry> read(long after, int limit) {
        Limits.checked(limit);
        List<StoredEntry> rows = new ArrayList<>();
        // A stream would count the whole view first.
        for (var next = content.entries.tailMap(after, false).values().iterator();
                next.hasNext() && rows.size() < limit; ) {
            rows.add(next.next());
        }
        return rows;
    }

    @Override
    public List<StoredEntry> readLane(String lane, long after, long through, int limit) {
        TreeSet<Long> positions = content.lanes.getOrDefault(lane, new TreeSet<>());
        return Stream.iterate(positions.higher(after), next -> next != null && next <= through, positions::higher)
                .map(content.entries::get)
                // An operator may have discarded it without the lock.
                .filter(Objects::nonNull)
                .limit(Limits.checked(limit))
                .toList();
    }

    @Override
    public List<FailedEntry> failed(int limit) {
        return List.copyOf(content.failures.values()).stream()
                .sorted(Comparator.comparing(
                                (Failure failure) -> failure.description().failedAt())
                        .thenComparingLong(failure -> failure.entry().position())
                        .reversed())
                .map(Failure::description)
                .limit(Limits.checked(limit))
                .toList();
    }

    @Override
    public boolean replay(String id, Instant now) {
        Failure failure = content.failures.remove(id);
        if (failure != null) {
            StoredEntry entry = failure.entry();
            append(new StoredEntry(0, id, entry.lane(), entry.payload(), 0, EpochMillis.of(now)), 1);
        }
        return failure != null;
    }

    @Override
    public boolean prune(Instant now, boolean keepFailed) {
        long forgetBefore = now.minus(ID_RETENTION).toEpochMilli();
        Instant dropBefore = now.minus(FAILED_RETENTION);
        MemoryTransaction.run(transaction -> effects.prune(transaction, now));
        content.seenAt.values().removeIf(seen -> seen < forgetBefore);
        dropFailures(dropBefore);
        return false;
    }

    /** Drops the failed entries that are older than that, and the oldest of those past the limit. */
    private void dropFailures(Instant before) {
        List<String> dropped = new ArrayList<>();
        synchronized (content.failures) {
            for (Iterator<Failure> oldest = content.failures.values().iterator(); oldest.hasNext(); ) {
                FailedEntry failed = oldest.next().description();
                if (content.failures.size() > FAILED_LIMIT || failed.failedAt().isBefore(before)) {
                    dropped.add(failed.id());
                    oldest.remove();
                } else if (before.equals(Instant.MIN)) {
                    break;
                }
            }
        }
        // Outside that lock, which the staging takes within its own.
        dropped.forEach(id -> staging.cleanUpAfter(name, id));
    }

    @Override
    public void release(Collection<Long> interrupted) {
        content.entries.replaceAll((position, row) -> row.at(position, Math.min(1, row.attempts())));
        interrupted.forEach(position -> setAttempts(position, 1));
        content.running = false;
    }

    @Override
    public void close() {
        if (held) {
            held = false;
            content.locked.set(false);
        }
    }
}
