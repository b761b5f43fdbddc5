package dev.lifecycle.queue.internal.store;

import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.CallerTransaction;
import dev.lifecycle.queue.spi.ConsumerRoute;
import dev.lifecycle.queue.spi.QueueBacklog;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StagingChange;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Durable queues on the heap, which end with the process. */
public final class MemoryQueueStorage implements QueueStorage {

    private final Map<String, MemoryQueueStore.Content> queues = new ConcurrentHashMap<>();
    private final Set<ConsumerRoute> routes = ConcurrentHashMap.newKeySet();
    private final MemoryStaging staging = new MemoryStaging(this::keepAsFailed);

    @Override
    public String backend() {
        return "memory";
    }

    @Override
    public String location() {
        return "memory only";
    }

    @Override
    public QueueStore queue(String name) {
        return queue(name, List.of());
    }

    /** As {@link #queue(String)}, with writers for further kinds of effect. */
    public QueueStore queue(String name, List<EffectWriter<MemoryTransaction, ?>> writers) {
        return new MemoryQueueStore(name, contentOf(name), staging, writers);
    }

    @Override
    public void stage(List<? extends StagingChange> changes) {
        staging.apply(changes);
    }

    @Override
    public boolean stageIn(CallerTransaction transaction, List<? extends StagingChange> changes) {
        return false;
    }

    @Override
    public List<QueueBacklog> backlogs(String prefix, Instant now) {
        return Stream.concat(queues.keySet().stream(), staging.queues().stream())
                .filter(name -> name.startsWith(prefix))
                .distinct()
                .sorted()
                .map(name -> backlogOf(name, now.toEpochMilli()))
                .toList();
    }

    private QueueBacklog backlogOf(String queue, long now) {
        MemoryQueueStore.Content content = contentOf(queue);
        long[] staged;
        long due;
        // In one step, so that an entry which is being admitted is not missed.
        synchronized (staging) {
            staged = staging.dueTimes(queue);
            due = content.entries.size();
        }
        long later = 0;
        Map.Entry<Long, StoredEntry> first = content.entries.firstEntry();
        long oldest = first == null ? now : first.getValue().receivedAtMillis();
        for (long dueAt : staged) {
            if (dueAt > now) {
                later++;
            } else {
                due++;
                oldest = dueAt == 0 ? oldest : Math.min(oldest, dueAt);
            }
        }
        return QueueBacklog.of(queue, due, later, now - oldest, content.failures.size());
    }

    @Override
    public List<FailedEntry> failed(String queue, int limit) {
        return queue(queue).failed(limit);
    }

    @Override
    public byte @Nullable [] failedPayload(String queue, String id) {
        MemoryQueueStore.Failure failure = contentOf(queue).failures.get(id);
        return failure == null ? null : failure.entry().payload();
    }

    @Override
    public boolean replay(String queue, String id, StagingChange.Priority priority) {
        MemoryQueueStore.Failure failure = contentOf(queue).failures.remove(id);
        if (failure != null) {
            StoredEntry entry = failure.entry();
            staging.put(new StagingChange.Put(queue, id, entry.lane(), entry.payload(), priority), 1);
        }
        return failure != null;
    }

    @Override
    public boolean discard(String queue, String id) {
        boolean found = contentOf(queue).failures.remove(id) != null;
        if (found) {
            staging.cleanUpAfter(queue, id);
        }
        return found;
    }

    @Override
    public int discardUnfinished(String queue, Predicate<byte[]> filter) {
        int count = 0;
        for (MemoryStaging.Staged staged : staging.all(queue)) {
            count += filter.test(staged.put().payload()) && staging.discard(staged) ? 1 : 0;
        }
        Map<Long, StoredEntry> admitted = contentOf(queue).entries;
        for (StoredEntry entry : List.copyOf(admitted.values())) {
            count += filter.test(entry.payload()) && admitted.remove(entry.position()) != null ? 1 : 0;
        }
        return count;
    }

    @Override
    public void addRoutes(Collection<ConsumerRoute> added) {
        routes.addAll(added);
    }

    @Override
    public List<ConsumerRoute> routes() {
        return List.copyOf(routes);
    }

    @Override
    public @Nullable Set<String> busyLanes(String queue, int mostEntries) {
        synchronized (staging) {
            List<String> lanes =
                    lanes(queue, id -> true).limit(mostEntries + 1L).toList();
            return lanes.size() > mostEntries ? null : new HashSet<>(lanes);
        }
    }

    @Override
    public int laneSize(String queue, String lane, int most) {
        synchronized (staging) {
            return (int) lanes(queue, id -> !id.startsWith(MARKER))
                    .filter(lane::equals)
                    .limit(most)
                    .count();
        }
    }

    @Override
    public List<StoredEntry> timedBulk(String queue, String lane, int limit) {
        return staging.timedBulk(queue, lane, limit);
    }

    @Override
    public byte @Nullable [] stagedPayload(String queue, String name) {
        return staging.payload(queue, name);
    }

    @Override
    public void close() {}

    private Stream<String> lanes(String queue, Predicate<String> ids) {
        return Stream.concat(
                contentOf(queue).entries.values().stream()
                        .filter(entry -> ids.test(entry.id()))
                        .map(StoredEntry::lane)
                        .filter(Objects::nonNull),
                staging.lanes(queue, ids));
    }

    private void keepAsFailed(StagingChange.Fail fail) {
        FailedEntry failed = fail.description();
        var entry = new StoredEntry(
                0,
                failed.id(),
                failed.key(),
                fail.payload(),
                0,
                failed.failedAt().toEpochMilli());
        contentOf(fail.queue()).failures.put(failed.id(), new MemoryQueueStore.Failure(entry, failed));
    }

    private MemoryQueueStore.Content contentOf(String queue) {
        return queues.computeIfAbsent(queue, unused -> new MemoryQueueStore.Content());
    }
}
