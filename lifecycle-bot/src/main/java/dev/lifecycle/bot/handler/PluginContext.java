package dev.lifecycle.bot.handler;

import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bus.OwnerScope;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a loaded plugin has.
 *
 * @param bus its scope on the bus; what is registered or spawned there ends with the unload
 * @param store its own values, which survive unloads and restarts
 * @param messenger sends as the bot's first account
 */
public record PluginContext(
        String name, OwnerScope bus, PluginStore store, Messenger messenger, Translator translator, Plugins plugins) {

    /** The logger {@code dev.lifecycle.plugin.NAME}. */
    public Logger logger() {
        return LoggerFactory.getLogger("dev.lifecycle.plugin." + name);
    }
}
