package dev.lifecycle.bot.handler;

import dev.lifecycle.SetupException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A named set of handlers. Its name is its owner on the bus. Each method changes this plugin and returns it; a bot
 * takes a snapshot when the plugin is added. Not thread-safe.
 */
public final class Plugin {

    /** A step in a plugin's life. */
    @FunctionalInterface
    public interface Callback {
        void run(PluginContext context) throws Exception;
    }

    /** A handler with its trigger. */
    public record Binding(Trigger.Definition trigger, UpdateHandler handler) {}

    /** What a plugin has been given, at one moment. Immutable. */
    public record Definition(
            String name,
            List<Binding> handlers,
            List<Scene.Definition> scenes,
            List<Policy> policies,
            List<Middleware> middleware,
            List<String> dependencies,
            List<Callback> onLoad,
            List<Callback> onUnload,
            List<AutoCloseable> onClose,
            int priority,
            boolean lazy) {

        /** Takes copies of the lists. */
        public Definition {
            handlers = List.copyOf(handlers);
            scenes = List.copyOf(scenes);
            policies = List.copyOf(policies);
            middleware = List.copyOf(middleware);
            dependencies = List.copyOf(dependencies);
            onLoad = List.copyOf(onLoad);
            onUnload = List.copyOf(onUnload);
            onClose = List.copyOf(onClose);
        }
    }

    private final String name;
    private final List<Binding> handlers = new ArrayList<>();
    private final List<Scene.Definition> scenes = new ArrayList<>();
    private final List<Policy> policies = new ArrayList<>();
    private final List<Middleware> middleware = new ArrayList<>();
    private final Set<String> dependencies = new LinkedHashSet<>();
    private final List<Callback> onLoad = new ArrayList<>();
    private final List<Callback> onUnload = new ArrayList<>();
    private final List<AutoCloseable> onClose = new ArrayList<>();
    private int priority;
    private boolean lazy;

    private Plugin(String name) {
        this.name = name;
    }

    /** An empty plugin. */
    public static Plugin named(String name) {
        if (name.isBlank()) {
            throw new SetupException("A plugin's name is blank.", "Give it a name.");
        }
        return new Plugin(name);
    }

    /** Its name. */
    public String name() {
        return name;
    }

    /** Handles a command that declares no arguments; {@link UpdateContext#argumentText()} has what follows its name. */
    public Plugin onCommand(String command, UpdateHandler handler) {
        return on(Trigger.command(command), handler);
    }

    /** Handles the messages that {@link Trigger#message()} describes. */
    public Plugin onMessage(UpdateHandler handler) {
        return on(Trigger.message(), handler);
    }

    /** Handles the updates that {@link Trigger#update} describes. */
    public Plugin onUpdate(String type, UpdateHandler handler) {
        return on(Trigger.update(type), handler);
    }

    /** Handles what the trigger describes, as it is now. */
    public Plugin on(Trigger trigger, UpdateHandler handler) {
        if (trigger.definition().kind() == Trigger.Kind.STEP) {
            throw new SetupException("Plugin " + name + " was given " + trigger + ".", "Add a step to its Scene.");
        }
        handlers.add(new Binding(trigger.definition(), handler));
        return this;
    }

    /** Adds the scene, as it is now. */
    public Plugin scene(Scene<?> scene) {
        Scene.Definition added = scene.definition();
        if (added.steps().isEmpty()) {
            throw new SetupException(
                    "The scene '" + added.name() + "' has no step.", "Add its steps before it is added to the plugin.");
        }
        scenes.add(added);
        return this;
    }

    /** Adds a policy that must pass for any of its handlers, buttons and steps included. */
    public Plugin require(Policy policy) {
        policies.add(policy);
        return this;
    }

    /** Adds middleware around this plugin's handlers. It runs after the bot's, in the order added. */
    public Plugin use(Middleware added) {
        middleware.add(added);
        return this;
    }

    /** Makes it load after those plugins, and be skipped if one is missing or fails. */
    public Plugin dependsOn(String... plugins) {
        dependencies.addAll(List.of(plugins));
        return this;
    }

    /** Dependencies aside, higher loads first. The default is 0. */
    public Plugin priority(int value) {
        priority = value;
        return this;
    }

    /** Makes it load on its first update or look-up instead of at start-up. */
    public Plugin lazy() {
        lazy = true;
        return this;
    }

    /**
     * Adds a step to each load. What its thread registers on the bus belongs to the plugin. If it throws, all that is
     * removed again and the plugin counts as failed.
     */
    public Plugin onLoad(Callback step) {
        onLoad.add(step);
        return this;
    }

    /** Adds a step to each unload. It runs after the handlers have ended, and before hooks and tasks are removed. */
    public Plugin onUnload(Callback step) {
        onUnload.add(step);
        return this;
    }

    /** Adds a step that runs once, when the bot is closed, whether or not the plugin was loaded. */
    public Plugin onClose(AutoCloseable step) {
        onClose.add(step);
        return this;
    }

    /** This plugin as it is now. */
    public Definition definition() {
        return new Definition(
                name,
                handlers,
                scenes,
                policies,
                middleware,
                List.copyOf(dependencies),
                onLoad,
                onUnload,
                onClose,
                priority,
                lazy);
    }
}
