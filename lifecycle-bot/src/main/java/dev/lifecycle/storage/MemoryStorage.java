package dev.lifecycle.storage;

import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.queue.spi.QueueStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** Keeps everything on the heap. Bots that are given the same instance one after another share its content. */
final class MemoryStorage implements Storage {

    private final Map<String, MemoryInboxStore.Content> inboxes = new ConcurrentHashMap<>();
    private final Map<List<String>, NavigableMap<String, String>> spaces = new ConcurrentHashMap<>();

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
        return new MemoryInboxStore(contentOf(account));
    }

    private MemoryInboxStore.Content contentOf(String account) {
        return inboxes.computeIfAbsent(account, unused -> new MemoryInboxStore.Content());
    }

    @Override
    public ValueStore values(String account) {
        return new ValueStore() {
            @Override
            public @Nullable String get(String space, String key) {
                return space(space).get(key);
            }

            @Override
            public void set(String space, String key, @Nullable String value) {
                space(space).compute(key, (same, old) -> value);
            }

            @Override
            public Map<String, String> list(String space, String prefix) {
                Map<String, String> entries = new TreeMap<>();
                space(space).tailMap(prefix).entrySet().stream()
                        .takeWhile(entry -> entry.getKey().startsWith(prefix))
                        .forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
                return entries;
            }

            @Override
            public Map<String, Session> sessions(List<String> keys) {
                Map<String, Session> found = new HashMap<>();
                keys.forEach(key -> found.computeIfAbsent(key, contentOf(account).sessions::get));
                return found;
            }

            private NavigableMap<String, String> space(String name) {
                return spaces.computeIfAbsent(List.of(account, name), unused -> new ConcurrentSkipListMap<>());
            }
        };
    }

    @Override
    public void close() {}
}
