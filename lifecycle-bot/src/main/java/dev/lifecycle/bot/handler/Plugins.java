package dev.lifecycle.bot.handler;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Changes a running bot's plugins while updates flow. Thread-safe. Changes happen one at a time, in the order asked
 * for; each future tells whether its change succeeded, and fails for an unknown name or a bot that is not running.
 *
 * <p>An unload waits for the plugin's running handlers, and is given up if they have not ended after 30 s. A handler
 * that asks for a change no longer counts as running, so a plugin can reload itself.
 */
public interface Plugins {

    /** Loads the plugin, after its dependencies, unless it is loaded. */
    CompletableFuture<Boolean> load(String name);

    /** Unloads the plugin, after its dependents. */
    CompletableFuture<Boolean> unload(String name);

    /** Runs {@code onUnload} and {@code onLoad} of the plugin and its dependents. Their updates wait meanwhile. */
    CompletableFuture<Boolean> reload(String name);

    /** Reloads every plugin that was not unloaded on purpose. */
    CompletableFuture<Boolean> reloadAll();

    /** The plugin once it is whole, loading it if it is lazy; empty if it is unloaded or has failed. */
    CompletableFuture<Optional<PluginContext>> lookUp(String name);

    /** Each plugin's status, in load order. */
    Map<String, PluginStatus> statuses();
}
