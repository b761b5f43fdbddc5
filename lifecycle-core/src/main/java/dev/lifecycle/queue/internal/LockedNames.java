package dev.lifecycle.queue.internal;

import dev.lifecycle.queue.spi.StagingChange;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The named entries that a write has found locked by a transaction of the application. The writes to such an entry pause, in
 * their order, while all others go on. Not thread-safe.
 */
final class LockedNames {

    /** How long a write that has met such a lock pauses. */
    static final Duration PAUSE = Duration.ofMillis(500);

    private final Map<List<String>, CompletableFuture<?>> pauses = new HashMap<>();

    void pause(List<? extends StagingChange> changes, CompletableFuture<?> until) {
        List<String> name = nameOf(changes);
        if (name != null) {
            pauses.put(name, until);
        }
    }

    /** A pause ends only here, so that it cannot end between two writes to one entry. */
    void endPausesThatAreOver() {
        pauses.values().removeIf(CompletableFuture::isDone);
    }

    boolean holdBack(List<? extends StagingChange> changes) {
        return !pauses.isEmpty() && pauses.containsKey(nameOf(changes));
    }

    private static @Nullable List<String> nameOf(List<? extends StagingChange> changes) {
        for (StagingChange change : changes) {
            if (change instanceof StagingChange.Remove remove) {
                return List.of(remove.queue(), remove.name());
            }
            if (change instanceof StagingChange.Conditional condition) {
                return List.of(condition.queue(), condition.name());
            }
        }
        return null;
    }
}
