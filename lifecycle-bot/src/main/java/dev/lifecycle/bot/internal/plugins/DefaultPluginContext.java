package dev.lifecycle.bot.internal.plugins;

import dev.lifecycle.bot.handler.PluginContext;
import dev.lifecycle.bot.handler.PluginStore;
import dev.lifecycle.bot.handler.Plugins;
import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bus.OwnerScope;

/** The context that the bot gives to a plugin for one load. */
public record DefaultPluginContext(
        String name, OwnerScope bus, PluginStore store, Messenger messenger, Translator translator, Plugins plugins)
        implements PluginContext {

    /** The same plugin's context for an update of another account. */
    public PluginContext sendingThrough(Messenger other) {
        return other.equals(messenger) ? this : new DefaultPluginContext(name, bus, store, other, translator, plugins);
    }
}
