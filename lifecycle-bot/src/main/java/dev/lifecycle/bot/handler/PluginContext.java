package dev.lifecycle.bot.handler;

import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bus.OwnerScope;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a loaded plugin has. Thread-safe. */
public interface PluginContext {

    /** The plugin's name. */
    String name();

    /** Its scope on the bus. What is registered or spawned there ends with the unload. */
    OwnerScope bus();

    /** Its own values, which survive unloads and restarts. */
    PluginStore store();

    /** Sends as the account that received the update, if a handler got this from its context; else as the bot's first account. */
    Messenger messenger();

    /** The bot's texts. */
    Translator translator();

    /** The bot's plugins. */
    Plugins plugins();

    /** The logger {@code dev.lifecycle.plugin.NAME}. */
    default Logger logger() {
        return LoggerFactory.getLogger("dev.lifecycle.plugin." + name());
    }
}
