package dev.lifecycle.storage.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.broadcast.Broadcasts;
import dev.lifecycle.bot.internal.broadcast.BroadcastRow;
import dev.lifecycle.bot.internal.broadcast.BroadcastTables;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.queue.spi.StagingChange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One account's broadcasts on the heap. The rows that it gives are the stored ones. Not thread-safe. */
final class MemoryBroadcastTables implements BroadcastTables {

    private static final class StoredList {
        final List<Recipient> recipients = new ArrayList<>();
        final Map<String, Set<Chat>> served = new HashMap<>();
        final Set<Long> queued = new HashSet<>();
        final Map<String, Media.Source> files = new HashMap<>();
        final Map<String, Media> copies = new HashMap<>();
        final Map<String, Long> uploaders = new HashMap<>();

        @Nullable
        Content shared;

        long expiresAtMillis;
    }

    private final Map<String, BroadcastRow> byId = new HashMap<>();

    /** Those that have not ended. */
    private final Map<Long, BroadcastRow> byList = new HashMap<>();

    private final Map<Long, StoredList> lists = new HashMap<>();
    private final Consumer<List<StagingChange>> staging;

    MemoryBroadcastTables(Consumer<List<StagingChange>> staging) {
        this.staging = staging;
    }

    void prune(Instant now) {
        long forgetBefore = now.minus(Broadcasts.ID_RETENTION).toEpochMilli();
        byId.values().removeIf(row -> row.endedAtMillis < forgetBefore);
        lists.values().removeIf(list -> list.expiresAtMillis <= now.toEpochMilli());
    }

    @Override
    public Optional<BroadcastRow> lock(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    @Override
    public Optional<BroadcastRow> lockByList(long list) {
        return Optional.ofNullable(byList.get(list));
    }

    @Override
    public List<BroadcastRow> lockSending(int limit) {
        return byList.values().stream()
                .filter(BroadcastRow::hasMoreToSend)
                .sorted(Comparator.<BroadcastRow>comparingLong(row -> row.queued)
                        .thenComparingLong(row -> row.startedAtMillis))
                .limit(limit)
                .toList();
    }

    @Override
    public List<BroadcastRow> latest(int limit) {
        return byId.values().stream()
                .sorted(Comparator.<BroadcastRow>comparingLong(row -> row.endedAtMillis)
                        .thenComparingLong(row -> row.startedAtMillis)
                        .reversed())
                .limit(limit)
                .toList();
    }

    @Override
    public long queued() {
        return byList.values().stream().mapToLong(row -> row.queued).sum();
    }

    @Override
    public void insert(BroadcastRow row) {
        if (byId.putIfAbsent(row.id, row) == null) {
            byList.put(row.list, row);
        }
    }

    @Override
    public void update(BroadcastRow row) {
        if (row.endedAtMillis != BroadcastRow.NOT_ENDED) {
            byList.remove(row.list);
        }
    }

    @Override
    public void createList(long list, long expiresAtMillis) {
        lists.computeIfAbsent(list, unused -> new StoredList()).expiresAtMillis = expiresAtMillis;
    }

    @Override
    public void share(long list, Content content) {
        stored(list).shared = content;
    }

    @Override
    public boolean isKept(long list, long nowMillis) {
        return lists.containsKey(list) && stored(list).expiresAtMillis > nowMillis;
    }

    @Override
    public void expireList(long list, long atMillis) {
        if (lists.containsKey(list)) {
            stored(list).expiresAtMillis = atMillis;
        }
    }

    @Override
    public Content sharedContent(long list) {
        return requireNonNull(stored(list).shared);
    }

    @Override
    public void append(long list, List<Recipient> recipients) {
        stored(list).recipients.addAll(recipients);
    }

    @Override
    public List<Recipient> recipients(long list, long after, int limit) {
        List<Recipient> all = stored(list).recipients;
        return List.copyOf(all.subList((int) after, (int) Math.min(all.size(), after + limit)));
    }

    @Override
    public Set<Chat> served(long list, Set<String> chatIds) {
        return chatIds.stream()
                .flatMap(id -> stored(list).served.getOrDefault(id, Set.of()).stream())
                .collect(Collectors.toSet());
    }

    @Override
    public void markQueued(long list, List<Long> numbers) {
        StoredList stored = stored(list);
        stored.queued.addAll(numbers);
        for (Long number : numbers) {
            Chat address = stored.recipients.get(number.intValue() - 1).address();
            stored.served
                    .computeIfAbsent(address.id(), unused -> new HashSet<>())
                    .add(address);
        }
    }

    @Override
    public boolean markDone(long list, long number) {
        return stored(list).queued.remove(number);
    }

    @Override
    public void addFile(long list, String key, Media.Source file) {
        stored(list).files.putIfAbsent(key, file);
    }

    @Override
    public Optional<Media> uploaded(long list, String key) {
        return Optional.ofNullable(stored(list).copies.get(key));
    }

    @Override
    public boolean isUploading(long list, String key) {
        return stored(list).uploaders.containsKey(key);
    }

    @Override
    public Media.Source beginUpload(long list, String key, long number) {
        stored(list).uploaders.put(key, number);
        return requireNonNull(stored(list).files.get(key));
    }

    @Override
    public List<String> endUploads(long list, long number) {
        Map<String, Long> uploaders = stored(list).uploaders;
        List<String> keys = uploaders.entrySet().stream()
                .filter(upload -> upload.getValue() == number)
                .map(Map.Entry::getKey)
                .toList();
        keys.forEach(uploaders::remove);
        return keys;
    }

    @Override
    public void keepCopy(long list, String key, Media copy) {
        stored(list).copies.put(key, copy);
        stored(list).files.remove(key);
    }

    @Override
    public void stage(List<StagingChange> entries) {
        staging.accept(entries);
    }

    private StoredList stored(long list) {
        return requireNonNull(lists.get(list));
    }
}
