package dev.lifecycle.storage.internal;

import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.database.internal.EpochMillis;
import dev.lifecycle.queue.internal.store.EffectWriter;
import dev.lifecycle.queue.internal.store.MemoryTransaction;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** An account's values and sessions on the heap. It also writes the session changes of the account's inbox. */
final class MemoryValueStore implements ValueStore, EffectWriter<MemoryTransaction, SessionChange> {

    private final Map<String, NavigableMap<String, String>> spaces = new ConcurrentHashMap<>();
    private final Map<String, Session> sessions = new ConcurrentHashMap<>();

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
        keys.forEach(key -> found.computeIfAbsent(key, sessions::get));
        return found;
    }

    @Override
    public void clearSessions() {
        sessions.clear();
    }

    @Override
    public Class<SessionChange> kind() {
        return SessionChange.class;
    }

    @Override
    public void write(MemoryTransaction transaction, SessionChange change) {
        Session session = change.session();
        if (session != null) {
            // Rejects what the databases reject, so that a test on memory shows it.
            EpochMillis.of(session.expiresAt());
        }
        transaction.onCommit(() -> sessions.compute(change.key(), (key, old) -> session));
    }

    @Override
    public void prune(MemoryTransaction transaction, Instant now) {
        transaction.onCommit(
                () -> sessions.values().removeIf(session -> session.expiresAt().isBefore(now)));
    }

    private NavigableMap<String, String> space(String name) {
        return spaces.computeIfAbsent(name, unused -> new ConcurrentSkipListMap<>());
    }
}
