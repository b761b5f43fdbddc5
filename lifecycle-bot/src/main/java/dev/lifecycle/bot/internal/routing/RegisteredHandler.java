package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.PluginStatus;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UpdateHandler;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import java.util.Set;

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

    /** The types of update that it needs from the platform. */
    public Set<String> updateTypes() {
        if (trigger.kind() == Trigger.Kind.UPDATE) {
            return Set.of(trigger.name());
        }
        if (trigger.kind() == Trigger.Kind.BUTTON) {
            return Set.of(IncomingUpdate.BUTTON);
        }
        return trigger.buttons().isEmpty()
                ? Set.of(IncomingUpdate.MESSAGE)
                : Set.of(IncomingUpdate.MESSAGE, IncomingUpdate.BUTTON);
    }
}
