package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A bot's scenes by name, with their steps. Immutable. */
public final class SceneRegistry {

    /** A scene in its plugin. */
    public record Entry(Scene.Definition scene, PluginSlot slot, Map<String, RegisteredHandler> steps) {}

    private final Map<String, Entry> byName = new HashMap<>();
    private final Set<String> buttons = new HashSet<>();

    SceneRegistry(List<PluginSlot> slots) {
        for (PluginSlot slot : slots) {
            for (Scene.Definition scene : slot.plugin.scenes()) {
                var entry = new Entry(scene, slot, new HashMap<>());
                refuseTwice(byName.put(scene.name(), entry), "The scene '" + scene.name() + "'");
                for (Plugin.Binding step : scene.steps()) {
                    String name = step.trigger().name();
                    buttons.addAll(step.trigger().buttons());
                    refuseTwice(
                            entry.steps().put(name, RegisteredHandler.of(step, slot)),
                            "The step '" + name + "' of scene " + scene.name());
                }
            }
        }
    }

    private static void refuseTwice(@Nullable Object earlier, String what) {
        if (earlier != null) {
            throw new SetupException(what + " is declared twice.", "Rename one of them.");
        }
    }

    public boolean isEmpty() {
        return byName.isEmpty();
    }

    boolean anyClaims(Predicate<Scene.Definition> claim) {
        return byName.values().stream().anyMatch(entry -> claim.test(entry.scene()));
    }

    @Nullable
    public Entry named(String name) {
        return byName.get(name);
    }

    public Stream<RegisteredHandler> steps() {
        return byName.values().stream().flatMap(entry -> entry.steps().values().stream());
    }

    /** Whether any step takes the presses of buttons with that name. */
    public boolean takesButton(String name) {
        return buttons.contains(name);
    }

    /** The longest time for which any session lasts after its last step. */
    public Duration longestLifetime() {
        return byName.values().stream()
                .map(entry -> entry.scene().lifetime())
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }
}
