package dev.lifecycle.bot.internal.routing;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UpdateHandler;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import dev.lifecycle.bot.internal.routing.RegisteredHandler.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A bot's scenes by name, with their steps. Immutable. */
public final class SceneRegistry {

    /** A scene in its plugin. */
    public record Entry(
            Scene.Definition scene,
            PluginSlot slot,
            Map<String, SceneStep> steps,
            HandlerTable everyStep,
            @Nullable RegisteredHandler onExpiry) {

        /** Whether the step, or a handler of every step, takes the presses of buttons with that name. */
        public boolean takesButton(SceneStep step, String name) {
            return everyStep.hasButton(name) || step.forButton(name) != null;
        }
    }

    private final Map<String, Entry> byName = new HashMap<>();
    private final List<RegisteredHandler> handlers = new ArrayList<>();
    private final Set<String> buttons = new HashSet<>();

    private final String platform;

    SceneRegistry(String platform, List<PluginSlot> slots, List<String> prefixes) {
        this.platform = platform;
        for (PluginSlot slot : slots) {
            for (Scene.Definition scene : slot.plugin.scenes()) {
                List<RegisteredHandler> everyStep = register(scene.everyStep(), slot);
                var entry = new Entry(
                        scene,
                        slot,
                        stepsOf(scene, slot),
                        new HandlerTable(everyStep, prefixes),
                        action(scene.onExpiry(), Role.EXPIRY, "the expiry action of scene " + scene.name(), slot));
                if (byName.put(scene.name(), entry) != null) {
                    throw new SetupException(
                            "The scene '" + scene.name() + "' is declared twice.", "Rename one of them.");
                }
            }
        }
    }

    private List<RegisteredHandler> register(List<Plugin.Binding> bindings, PluginSlot slot) {
        List<RegisteredHandler> added = bindings.stream()
                .filter(binding -> binding.trigger().isFor(platform))
                .map(binding -> RegisteredHandler.of(binding, slot, Role.STEP))
                .toList();
        handlers.addAll(added);
        added.forEach(handler -> buttons.addAll(handler.buttons()));
        return added;
    }

    private Map<String, SceneStep> stepsOf(Scene.Definition scene, PluginSlot slot) {
        Map<String, List<RegisteredHandler>> byStep = new TreeMap<>();
        scene.steps().forEach(binding -> byStep.put(binding.trigger().name(), new ArrayList<>()));
        for (RegisteredHandler handler : register(scene.steps(), slot)) {
            List<RegisteredHandler> others =
                    requireNonNull(byStep.get(handler.trigger().name()));
            check(scene, handler.trigger(), others);
            others.add(handler);
        }
        for (String step : scene.onEnter().keySet()) {
            if (!byStep.containsKey(step)) {
                throw new SetupException(
                        "Scene %s has an action on entering '%s', which is none of its steps."
                                .formatted(scene.name(), step),
                        "Choose among " + byStep.keySet() + ".");
            }
        }
        Map<String, SceneStep> steps = new HashMap<>();
        byStep.forEach((name, ofStep) -> {
            ofStep.sort(Comparator.comparing(
                            (RegisteredHandler each) -> each.trigger().onlyButtons())
                    .thenComparing(RegisteredHandler::breadth));
            String label = "the action on entering step " + name + " of scene " + scene.name();
            steps.put(name, new SceneStep(name, ofStep, action(scene.onEnter().get(name), Role.ENTRY, label, slot)));
        });
        return steps;
    }

    /** A step can have several handlers, as long as no two take the same. */
    private static void check(Scene.Definition scene, Trigger.Definition added, List<RegisteredHandler> others) {
        String step = "The step '" + added.name() + "' of scene " + scene.name();
        if (added.content() != null && !added.buttons().isEmpty()) {
            throw new SetupException(
                    step + " needs a " + added.content().getSimpleName() + " and takes presses, which hold none.",
                    "Give the step a second handler that takes only the buttons.");
        }
        if (added.onlyButtons() && added.buttons().isEmpty()) {
            throw new SetupException(step + " takes only presses, but names no button.", "Name its buttons.");
        }
        for (RegisteredHandler handler : others) {
            Trigger.Definition other = handler.trigger();
            boolean sameMessages = !added.onlyButtons() && !other.onlyButtons() && added.content() == other.content();
            if (sameMessages || other.buttons().stream().anyMatch(added.buttons()::contains)) {
                throw new SetupException(
                        step + " is declared twice.",
                        "Rename one of them, or let each take other content or other buttons.");
            }
        }
    }

    private static @Nullable RegisteredHandler action(
            @Nullable UpdateHandler action, Role role, String label, PluginSlot slot) {
        return action == null
                ? null
                : new RegisteredHandler(slot, Trigger.step(label).definition(), action, label, role);
    }

    public boolean isEmpty() {
        return byName.isEmpty();
    }

    boolean any(Predicate<Entry> test) {
        return byName.values().stream().anyMatch(test);
    }

    public @Nullable Entry named(String name) {
        return byName.get(name);
    }

    public Set<String> names() {
        return new TreeSet<>(byName.keySet());
    }

    /** All that take a user's updates. */
    Stream<RegisteredHandler> handlers() {
        return handlers.stream();
    }

    /** Whether any scene takes the presses of buttons with that name. */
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
