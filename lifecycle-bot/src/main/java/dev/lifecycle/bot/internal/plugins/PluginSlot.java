package dev.lifecycle.bot.internal.plugins;

import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.PluginContext;
import dev.lifecycle.bot.handler.PluginStatus;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A plugin in a bot: its status, and the gate that its updates pass. Thread-safe. */
public final class PluginSlot {

    public final Plugin.Definition plugin;

    /** Set from the end of {@code onLoad} to the end of the unload. */
    public volatile @Nullable PluginContext context;

    private volatile PluginStatus status = PluginStatus.UNLOADED;
    private int running;
    private CompletableFuture<Void> settled = CompletableFuture.completedFuture(null);
    private CompletableFuture<Void> idle = CompletableFuture.completedFuture(null);

    public PluginSlot(Plugin.Definition plugin) {
        this.plugin = plugin;
    }

    public String name() {
        return plugin.name();
    }

    public PluginStatus status() {
        return status;
    }

    boolean isBroken() {
        return status == PluginStatus.FAILED || status == PluginStatus.SKIPPED;
    }

    /** Gives the status. If that is {@code LOADED}, the caller counts as a running handler until it leaves. */
    public synchronized PluginStatus enter() {
        if (status == PluginStatus.LOADED) {
            running++;
        }
        return status;
    }

    public synchronized void leave() {
        if (--running == 0) {
            idle.complete(null);
        }
    }

    /** Makes updates wait, and gives a future for the end of the handlers that run. */
    synchronized CompletableFuture<Void> beginChange() {
        if (status != PluginStatus.CHANGING) {
            status = PluginStatus.CHANGING;
            settled = new CompletableFuture<>();
            idle = running == 0 ? CompletableFuture.completedFuture(null) : new CompletableFuture<>();
        }
        return idle;
    }

    public void settle(PluginStatus reached) {
        CompletableFuture<Void> waiting;
        synchronized (this) {
            status = reached;
            waiting = settled;
        }
        waiting.complete(null);
    }

    public synchronized CompletableFuture<Void> whenSettled() {
        return settled;
    }
}
