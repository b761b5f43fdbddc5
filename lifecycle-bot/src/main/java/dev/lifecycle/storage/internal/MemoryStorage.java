package dev.lifecycle.storage.internal;

import dev.lifecycle.bot.internal.broadcast.BroadcastStore;
import dev.lifecycle.bot.internal.broadcast.BroadcastTables;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.queue.internal.store.MemoryQueueStorage;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.QueueStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Keeps everything on the heap. Bots that are given the same instance one after another share its content. */
public final class MemoryStorage implements Storage, BroadcastStore {

    private final MemoryQueueStorage queues = new MemoryQueueStorage();
    private final Map<String, MemoryValueStore> values = new ConcurrentHashMap<>();
    private final MemoryBroadcasts broadcasts = new MemoryBroadcasts(queues::stage);

    @Override
    public <T> T onBroadcasts(String account, Function<BroadcastTables, T> work) {
        return broadcasts.onBroadcasts(account, work);
    }

    @Override
    public String backend() {
        return "memory";
    }

    @Override
    public String location() {
        return "memory only";
    }

    @Override
    public boolean isDurable() {
        return false;
    }

    @Override
    public QueueStore inbox(String account) {
        return queues.queue(account, List.of(valuesOf(account), broadcasts));
    }

    @Override
    public QueueStorage queues() {
        return queues;
    }

    @Override
    public ValueStore values(String account) {
        return valuesOf(account);
    }

    @Override
    public void close() {}

    private MemoryValueStore valuesOf(String account) {
        return values.computeIfAbsent(account, unused -> new MemoryValueStore());
    }
}
