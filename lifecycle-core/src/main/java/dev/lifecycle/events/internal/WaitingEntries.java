package dev.lifecycle.events.internal;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** The entries that wait for a handler or a class that this process lacks. Thread-safe. */
@SuppressWarnings("CollectionUndefinedEquality") // a wait is known by its future's identity
final class WaitingEntries {

    /** Beyond this many, further entries wait in the storage, so that memory has room for others. */
    private static final int CROWD = 1000;

    private record Need(String what, long position, BooleanSupplier isMet) {}

    private final Map<CompletableFuture<Void>, Need> needs = new ConcurrentHashMap<>();

    /** Completes at the first {@link #check} that finds the need met. Cancelling it ends the wait. */
    CompletableFuture<Void> until(String what, long position, BooleanSupplier isMet) {
        var met = new CompletableFuture<Void>();
        needs.put(met, new Need(what, position, isMet));
        met.whenComplete((nothing, cancelled) -> needs.remove(met));
        return met;
    }

    void check() {
        needs.forEach((met, need) -> {
            if (need.isMet().getAsBoolean()) {
                met.complete(null);
            }
        });
    }

    /** For each thing that is missing, the position of the first entry that waits for it. */
    Collection<Long> firstPositions() {
        return needs.values().stream()
                .collect(Collectors.toMap(Need::what, Need::position, Math::min))
                .values();
    }

    int size() {
        return needs.size();
    }

    boolean isCrowded() {
        return needs.size() >= CROWD;
    }

    /** What they wait for, sorted. */
    List<String> missing() {
        return needs.values().stream().map(Need::what).distinct().sorted().toList();
    }
}
