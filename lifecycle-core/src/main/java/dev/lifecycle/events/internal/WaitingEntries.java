package dev.lifecycle.events.internal;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** The entries that wait for a handler or a class that this process lacks. Thread-safe. */
@SuppressWarnings("CollectionUndefinedEquality") // a wait is known by its future's identity
final class WaitingEntries {

    /** Beyond this many, entries that have no order to keep wait in the storage, so that memory has room for others. */
    private static final int CROWD = 1000;

    private record Need(String what, BooleanSupplier isMet) {}

    private final Map<CompletableFuture<Void>, Need> needs = new ConcurrentHashMap<>();

    /** Completes at the first {@link #check} that finds the need met. Cancelling it ends the wait. */
    CompletableFuture<Void> until(String what, BooleanSupplier isMet) {
        var met = new CompletableFuture<Void>();
        needs.put(met, new Need(what, isMet));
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
