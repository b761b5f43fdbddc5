package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A bot's scenes by name, with their steps. Immutable. */
public final class SceneRegistry {

    /** A scene in its plugin. */
    public record Entry(Scene.Definition scene, PluginSlot slot, Map<String, RegisteredHandler> steps) {}

    private final Map<String, Entry> byName = new HashMap<>();

    SceneRegistry(List<PluginSlot> slots) {
        for (PluginSlot slot : slots) {
            for (Scene.Definition scene : slot.plugin.scenes()) {
                var entry = new Entry(scene, slot, new HashMap<>());
                refuseTwice(byName.put(scene.name(), entry), "The scene '" + scene.name() + "'");
                for (Plugin.Binding step : scene.steps()) {
                    String name = step.trigger().name();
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
}
