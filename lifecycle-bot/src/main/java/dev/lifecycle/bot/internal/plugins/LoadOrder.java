package dev.lifecycle.bot.internal.plugins;

import dev.lifecycle.SetupException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Orders plugins: dependencies first, then higher priority, then as added. */
final class LoadOrder {

    private final Map<String, PluginSlot> byName;
    private final Set<PluginSlot> ordered = new LinkedHashSet<>();
    private final List<String> path = new ArrayList<>();

    private LoadOrder(Map<String, PluginSlot> byName) {
        this.byName = byName;
    }

    /**
     * Sorts the plugins. A missing dependency does not count here.
     *
     * @throws SetupException naming the plugins of a cycle
     */
    static List<PluginSlot> of(Map<String, PluginSlot> byName) {
        var order = new LoadOrder(byName);
        order.visitAll(byName.values().stream());
        return List.copyOf(order.ordered);
    }

    private void visitAll(Stream<PluginSlot> slots) {
        slots.sorted((first, second) -> Integer.compare(second.plugin.priority(), first.plugin.priority()))
                .forEachOrdered(this::visit);
    }

    private void visit(PluginSlot slot) {
        if (ordered.contains(slot)) {
            return;
        }
        int earlier = path.indexOf(slot.name());
        path.add(slot.name());
        if (earlier >= 0) {
            throw new SetupException(
                    "Plugins depend on each other in a cycle: "
                            + String.join(" -> ", path.subList(earlier, path.size())) + ".",
                    "Remove one of these dependencies.");
        }
        visitAll(slot.plugin.dependencies().stream().filter(byName::containsKey).map(byName::get));
        path.remove(path.size() - 1);
        ordered.add(slot);
    }
}
