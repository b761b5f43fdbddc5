package dev.lifecycle.bot.internal.plugins;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.PluginContext;
import dev.lifecycle.bot.handler.PluginStatus;
import dev.lifecycle.bot.handler.Plugins;
import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.ModuleRegister;
import dev.lifecycle.hooks.Roster;
import dev.lifecycle.internal.KeyedExecutor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds a bot's plugins and lets changes to them take turns. */
public final class PluginManager implements Plugins {

    private static final Logger log = LoggerFactory.getLogger(PluginManager.class);

    private final Map<String, PluginSlot> byName = Collections.synchronizedMap(new LinkedHashMap<>());
    private final ReentrantLock turn = new ReentrantLock();
    private final KeyedExecutor<Boolean> changes;
    private final LifecycleBus bus;
    private final Consumer<String> loadedAgain;
    private volatile List<PluginSlot> inOrder = List.of();
    private volatile @Nullable PluginLoader loader;

    public PluginManager(LifecycleBus bus, Executor executor, Consumer<String> loadedAgain) {
        this.loadedAgain = loadedAgain;
        this.bus = bus;
        this.changes = new KeyedExecutor<>(executor, Integer.MAX_VALUE);
    }

    public void add(Plugin plugin) {
        if (byName.putIfAbsent(plugin.name(), new PluginSlot(plugin.definition())) != null) {
            throw new SetupException("Two plugins are named '" + plugin.name() + "'.", "Rename one of them.");
        }
    }

    /** Fixes the load order, and gives the plugins in it. */
    public List<PluginSlot> sort() {
        inOrder = LoadOrder.of(byName);
        return inOrder;
    }

    public void announce() {
        inOrder.forEach(slot -> bus.emitSync(Hooks.MODULE_REGISTER, new ModuleRegister(slot.name(), true)));
    }

    public Roster start(Function<String, PluginContext> contexts) {
        return inTurn(() -> {
            var started = new PluginLoader(inOrder, bus, contexts, loadedAgain);
            loader = started;
            started.loadEager();
            var broken = inOrder.stream()
                    .collect(Collectors.partitioningBy(
                            PluginSlot::isBroken,
                            Collectors.mapping(PluginSlot::name, Collectors.toUnmodifiableList())));
            return new Roster(broken.getOrDefault(false, List.of()), broken.getOrDefault(true, List.of()));
        });
    }

    /** Refuses further changes, unloads all, and gives the names of those that were loaded. */
    public List<String> stop() {
        return inTurn(() -> {
            PluginLoader last = loader;
            loader = null;
            return last == null ? List.of() : last.unloadAll();
        });
    }

    public void close() {
        List<PluginSlot> slots = new ArrayList<>(inOrder.isEmpty() ? byName.values() : inOrder);
        Collections.reverse(slots);
        for (PluginSlot slot : slots) {
            for (AutoCloseable step : slot.plugin.onClose()) {
                try {
                    step.close();
                } catch (Exception | Error failure) {
                    log.error("The onClose of plugin {} failed", slot.name(), failure);
                }
            }
        }
    }

    @Override
    public CompletableFuture<Boolean> load(String name) {
        return change(running -> running.load(slot(name), true));
    }

    @Override
    public CompletableFuture<Boolean> unload(String name) {
        return change(running -> running.unload(slot(name)));
    }

    @Override
    public CompletableFuture<Boolean> reload(String name) {
        return change(running -> running.reload(slot(name)));
    }

    @Override
    public CompletableFuture<Boolean> reloadAll() {
        return change(running -> running.reload(null));
    }

    @Override
    public CompletableFuture<Optional<PluginContext>> lookUp(String name) {
        PluginSlot known = byName.get(name);
        PluginContext whole = known == null ? null : known.context;
        if (whole != null && requireNonNull(known).status() == PluginStatus.LOADED) {
            return CompletableFuture.completedFuture(Optional.of(whole));
        }
        return change(running -> {
            PluginSlot slot = slot(name);
            if (slot.status() == PluginStatus.LAZY) {
                running.load(slot, false);
            }
            return Optional.ofNullable(slot.context);
        });
    }

    @Override
    public Map<String, PluginStatus> statuses() {
        Map<String, PluginStatus> statuses = new LinkedHashMap<>();
        inOrder.forEach(slot -> statuses.put(slot.name(), slot.status()));
        return statuses;
    }

    private PluginSlot slot(String name) {
        PluginSlot slot = byName.get(name);
        if (slot == null) {
            throw new IllegalArgumentException(
                    "No plugin is named '" + name + "'; there are " + statuses().keySet());
        }
        return slot;
    }

    private <T> CompletableFuture<T> change(Function<PluginLoader, T> change) {
        UpdateScope asking = UpdateScope.current();
        if (asking != null) {
            asking.leavePlugins();
        }
        Supplier<T> step = () -> inTurn(() -> {
            PluginLoader running = loader;
            if (running == null) {
                throw new IllegalStateException("The bot is not running");
            }
            return change.apply(running);
        });
        // Asked for by an onLoad or a module hook: queued, it would wait for the thread that waits for it.
        if (turn.isHeldByCurrentThread()) {
            return CompletableFuture.supplyAsync(step, Runnable::run);
        }
        return CompletableFuture.supplyAsync(
                step,
                task -> changes.submit(true, () -> {
                    task.run();
                    return null;
                }));
    }

    private <T> T inTurn(Supplier<T> step) {
        turn.lock();
        try {
            return step.get();
        } finally {
            turn.unlock();
        }
    }
}
