package dev.lifecycle.bot.handler;

/**
 * A handler in a bot.
 *
 * @param label what the log calls it
 */
record Route(PluginSlot slot, Trigger trigger, UpdateHandler handler, String label) {

    /** A handler as its plugin or scene holds it. */
    record Declared(Trigger trigger, UpdateHandler handler) {

        Route in(PluginSlot slot) {
            return new Route(slot, trigger, handler, trigger + " of plugin " + slot.name());
        }
    }

    boolean isActive() {
        return slot.status() != PluginStatus.UNLOADED;
    }

    boolean isGuarded() {
        return !trigger.policies.isEmpty() || !slot.plugin.policies.isEmpty();
    }
}
