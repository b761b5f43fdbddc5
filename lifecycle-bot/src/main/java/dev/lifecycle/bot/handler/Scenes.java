package dev.lifecycle.bot.handler;

import dev.lifecycle.SetupException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A bot's scenes by name, with their steps. Immutable. */
final class Scenes {

    /** A scene in its plugin. */
    record Entry(Scene<?> scene, PluginSlot slot, Map<String, Route> steps) {}

    private final Map<String, Entry> byName = new HashMap<>();

    Scenes(List<PluginSlot> slots) {
        for (PluginSlot slot : slots) {
            for (Scene<?> scene : slot.plugin.scenes) {
                var entry = new Entry(scene, slot, new HashMap<>());
                refuseTwice(byName.put(scene.name, entry), "The scene '" + scene.name + "'");
                for (Route.Declared step : scene.steps) {
                    String name = step.trigger().name;
                    refuseTwice(
                            entry.steps().put(name, step.in(slot)), "The step '" + name + "' of scene " + scene.name);
                }
            }
        }
    }

    private static void refuseTwice(@Nullable Object earlier, String what) {
        if (earlier != null) {
            throw new SetupException(what + " is declared twice.", "Rename one of them.");
        }
    }

    boolean isEmpty() {
        return byName.isEmpty();
    }

    boolean anyClaims(Predicate<Scene<?>> claim) {
        return byName.values().stream().anyMatch(entry -> claim.test(entry.scene()));
    }

    @Nullable
    Entry named(String name) {
        return byName.get(name);
    }

    Stream<Route> steps() {
        return byName.values().stream().flatMap(entry -> entry.steps().values().stream());
    }
}
