package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.PluginStatus;
import dev.lifecycle.bot.handler.Policy;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UpdateHandler;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import java.util.stream.Stream;

/**
 * A handler in a bot.
 *
 * @param label what the log calls it
 */
public record RegisteredHandler(PluginSlot slot, Trigger.Definition trigger, UpdateHandler handler, String label) {

    public static RegisteredHandler of(Plugin.Binding binding, PluginSlot slot) {
        return new RegisteredHandler(
                slot, binding.trigger(), binding.handler(), binding.trigger() + " of plugin " + slot.name());
    }

    public boolean isActive() {
        return slot.status() != PluginStatus.UNLOADED;
    }

    public boolean isGuarded() {
        return !trigger.policies().isEmpty() || !slot.plugin.policies().isEmpty();
    }

    boolean needsText() {
        return trigger.pattern() != null || trigger.arguments().stream().anyMatch(argument -> !argument.isOptional());
    }

    /** Its plugin's policies and then its own, as one. */
    public Policy policy() {
        return Policy.all(Stream.concat(slot.plugin.policies().stream(), trigger.policies().stream())
                .toArray(Policy[]::new));
    }
}
