package dev.lifecycle.bot.internal.plugins;

import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.PluginContext;
import dev.lifecycle.bot.handler.PluginStatus;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusContainer;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.ModuleInit;
import dev.lifecycle.hooks.ModuleLoad;
import dev.lifecycle.hooks.ModuleReload;
import dev.lifecycle.hooks.ModuleUnload;
import dev.lifecycle.internal.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads, unloads and reloads plugins, and emits the {@code module} hooks. Callers take turns. */
final class PluginLoader {

    private static final Logger log = LoggerFactory.getLogger(PluginLoader.class);
    private static final Duration WAIT_FOR_HANDLERS = Duration.ofSeconds(30);

    private final List<PluginSlot> inOrder;
    private final Map<String, PluginSlot> byName = new HashMap<>();
    private final Set<PluginSlot> loading = new HashSet<>();
    private final Set<PluginSlot> offTheBus = new HashSet<>();
    private final Consumer<String> loadedAgain;
    private final LifecycleBus bus;
    private final Function<String, PluginContext> contexts;

    PluginLoader(
            List<PluginSlot> inOrder,
            LifecycleBus bus,
            Function<String, PluginContext> contexts,
            Consumer<String> loadedAgain) {
        this.loadedAgain = loadedAgain;
        this.inOrder = inOrder;
        this.bus = bus;
        this.contexts = contexts;
        inOrder.forEach(slot -> byName.put(slot.name(), slot));
    }

    void loadEager() {
        // First, as an onLoad may look up a lazy plugin that comes later in the order.
        inOrder.stream().filter(slot -> slot.plugin.lazy()).forEach(slot -> slot.settle(PluginStatus.LAZY));
        for (PluginSlot slot : inOrder) {
            if (slot.status() == PluginStatus.LAZY) {
                hasDependencies(slot, dependency -> !dependency.isBroken());
            } else if (!slot.isBroken()) {
                load(slot, false);
            }
        }
    }

    /**
     * Loads the plugin unless it is loaded, and tells whether it is now.
     *
     * @param retry whether a dependency that has failed gets another try
     */
    boolean load(PluginSlot slot, boolean retry) {
        if (slot.context != null || !loading.add(slot)) {
            return slot.context != null;
        }
        try {
            slot.beginChange();
            return hasDependencies(slot, dependency -> (retry || !dependency.isBroken()) && load(dependency, retry))
                    && initialize(slot);
        } finally {
            loading.remove(slot);
        }
    }

    /** Marks the plugin as skipped unless all its dependencies are available. */
    private boolean hasDependencies(PluginSlot slot, Predicate<PluginSlot> available) {
        for (String name : slot.plugin.dependencies()) {
            PluginSlot dependency = byName.get(name);
            if (dependency == null || !available.test(dependency)) {
                log.error(
                        "Skipped plugin {}: its dependency {} {}",
                        slot.name(),
                        name,
                        dependency == null ? "is missing" : "has failed");
                takeOffTheBus(slot);
                slot.settle(PluginStatus.SKIPPED);
                bus.emitSync(Hooks.MODULE_LOAD, new ModuleLoad(slot.name(), false));
                return false;
            }
        }
        return true;
    }

    private boolean initialize(PluginSlot slot) {
        PluginContext context = contexts.apply(slot.name());
        bus.emitSync(Hooks.MODULE_LOAD, new ModuleLoad(slot.name(), true));
        boolean success = slot.plugin.onLoad().stream().allMatch(step -> run(step, context, "onLoad"));

        if (success) {
            if (offTheBus.remove(slot)) {
                loadedAgain.accept(slot.name());
            }
            slot.context = context;
        } else {
            takeOffTheBus(slot);
        }
        slot.settle(success ? PluginStatus.LOADED : PluginStatus.FAILED);
        bus.emitSync(Hooks.MODULE_INIT, new ModuleInit(slot.name(), success));
        return success;
    }

    boolean unload(PluginSlot target) {
        List<PluginSlot> affected = withDependents(target);
        if (!quiesce(affected)) {
            return false;
        }
        boolean success =
                release(affected, this::takeOffTheBus).values().stream().allMatch(Boolean::booleanValue);
        // One that was never loaded may have handlers all the same, which its container has registered.
        affected.stream().filter(slot -> !offTheBus.contains(slot)).forEach(this::takeOffTheBus);
        affected.forEach(slot -> slot.settle(PluginStatus.UNLOADED));
        return success;
    }

    /** Reloads one plugin with its dependents, or all for null. Those that are lazy or unloaded on purpose stay so. */
    boolean reload(@Nullable PluginSlot target) {
        List<PluginSlot> affected = (target == null ? inOrder : withDependents(target))
                .stream()
                        .filter(slot -> slot == target || slot.status() == PluginStatus.LOADED || slot.isBroken())
                        .toList();
        Map<String, Boolean> results = new LinkedHashMap<>();
        if (quiesce(affected)) {
            Map<String, Boolean> unloaded = release(affected, this::takeOffTheBus);
            affected.forEach(slot ->
                    results.put(slot.name(), load(slot, slot == target) && unloaded.getOrDefault(slot.name(), true)));
        } else {
            affected.forEach(slot -> results.put(slot.name(), false));
        }
        boolean success = !results.containsValue(false);
        String name = target == null ? "All" : target.name();
        bus.emitSync(
                Hooks.MODULE_RELOAD,
                new ModuleReload(name, success, target == null, Collections.unmodifiableMap(results)));
        return success;
    }

    /** Unloads without waiting for handlers, which the drain has done, and gives the names. */
    List<String> unloadAll() {
        inOrder.forEach(PluginSlot::beginChange);
        List<String> names = List.copyOf(release(inOrder, slot -> BusContainer.closeAtShutdown(bus.owner(slot.name())))
                .keySet());
        inOrder.forEach(slot -> slot.settle(PluginStatus.UNLOADED));
        return names;
    }

    private void takeOffTheBus(PluginSlot slot) {
        bus.owner(slot.name()).close();
        offTheBus.add(slot);
    }

    private List<PluginSlot> withDependents(PluginSlot target) {
        Set<String> names = new HashSet<>(Set.of(target.name()));
        List<PluginSlot> affected = new ArrayList<>(List.of(target));
        for (PluginSlot slot : inOrder) {
            if (!Collections.disjoint(names, slot.plugin.dependencies())) {
                names.add(slot.name());
                affected.add(slot);
            }
        }
        return affected;
    }

    /** Makes the plugins' updates wait and lets their handlers end. If those do not, all goes on as before. */
    private boolean quiesce(List<PluginSlot> slots) {
        Map<PluginSlot, PluginStatus> before =
                slots.stream().collect(Collectors.toMap(slot -> slot, PluginSlot::status));
        var idle = CompletableFuture.allOf(
                slots.stream().map(PluginSlot::beginChange).toArray(CompletableFuture[]::new));
        if (Deadline.in(WAIT_FOR_HANDLERS).await(idle)) {
            return true;
        }
        log.error(
                "Gave up unloading {}: handlers still run",
                slots.stream().map(PluginSlot::name).toList());
        before.forEach(PluginSlot::settle);
        return false;
    }

    /** Unloads those that are loaded, last first, and tells for each whether that went well. */
    private Map<String, Boolean> release(List<PluginSlot> slots, Consumer<PluginSlot> closeScope) {
        Map<String, Boolean> results = new LinkedHashMap<>();
        for (int i = slots.size() - 1; i >= 0; i--) {
            PluginSlot slot = slots.get(i);
            PluginContext context = slot.context;
            if (context != null) {
                boolean success = true;
                for (Plugin.Callback step : slot.plugin.onUnload()) {
                    success &= run(step, context, "onUnload");
                }
                closeScope.accept(slot);
                slot.context = null;
                results.put(slot.name(), success);
                bus.emitSync(Hooks.MODULE_UNLOAD, new ModuleUnload(slot.name(), success));
            }
        }
        return results;
    }

    private static boolean run(Plugin.Callback step, PluginContext context, String stage) {
        try {
            return context.bus().attribute(() -> {
                step.run(context);
                return true;
            });
        } catch (Exception | Error failure) {
            log.error("The {} of plugin {} failed", stage, context.name(), failure);
            return false;
        }
    }
}
