package dev.lifecycle.bot.internal;

import dev.lifecycle.bot.store.SessionChange;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What finished updates have changed and the inbox has yet to commit, for the updates that follow. Thread-safe. */
final class Uncommitted {

    private final Map<String, SessionChange> sessions = new ConcurrentHashMap<>();
    private final Set<Long> finishedWithAnother = ConcurrentHashMap.newKeySet();

    void add(Delivery finished) {
        finished.sessionChanges.forEach(change -> sessions.put(change.key(), change));
        finished.restOfAlbum.forEach(row -> finishedWithAnother.add(row.position()));
    }

    void committed(Delivery finished) {
        finished.sessionChanges.forEach(change ->
                sessions.computeIfPresent(change.key(), (key, latest) -> isSame(latest, change) ? null : latest));
        finished.restOfAlbum.forEach(row -> finishedWithAnother.remove(row.position()));
    }

    @SuppressWarnings("ReferenceEquality") // An equal change that came later must stay until its own commit.
    private static boolean isSame(SessionChange one, SessionChange other) {
        return one == other;
    }

    @Nullable
    SessionChange session(String key) {
        return sessions.get(key);
    }

    boolean isFinished(Delivery delivery) {
        return !finishedWithAnother.isEmpty() && finishedWithAnother.contains(delivery.row.position());
    }
}
