package dev.lifecycle.storage.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.bot.internal.broadcast.BroadcastStore;
import dev.lifecycle.bot.internal.broadcast.BroadcastTables;
import dev.lifecycle.queue.internal.store.EffectWriter;
import dev.lifecycle.queue.internal.store.MemoryTransaction;
import dev.lifecycle.queue.spi.StagingChange;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** The broadcasts of all accounts on the heap. Transactions take turns. */
final class MemoryBroadcasts implements BroadcastStore, EffectWriter<MemoryTransaction, BroadcastStore.Change> {

    @GuardedBy("this")
    private final Map<String, MemoryBroadcastTables> accounts = new HashMap<>();

    private final Consumer<List<StagingChange>> staging;

    MemoryBroadcasts(Consumer<List<StagingChange>> staging) {
        this.staging = staging;
    }

    @Override
    public synchronized <T> T onBroadcasts(String account, Function<BroadcastTables, T> work) {
        return work.apply(accounts.computeIfAbsent(account, unused -> new MemoryBroadcastTables(staging)));
    }

    @Override
    public Class<Change> kind() {
        return Change.class;
    }

    @Override
    public void write(MemoryTransaction transaction, Change change) {
        transaction.onCommit(() -> onBroadcasts(change.account(), tables -> {
            change.work().accept(tables);
            return true;
        }));
    }

    @Override
    public synchronized void prune(MemoryTransaction transaction, Instant now) {
        accounts.values().forEach(tables -> tables.prune(now));
    }
}
