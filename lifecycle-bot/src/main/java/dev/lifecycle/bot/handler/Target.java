package dev.lifecycle.bot.handler;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A handler that an update reaches, with what the update gives it as arguments.
 *
 * @param typed what the user typed for them
 * @param fields the arguments one by one, from a button or a pattern; null where they are to be read from the typed text
 * @param usage how a command was called, to put before its arguments in a usage line; else null
 */
record Target(
        Route route,
        String typed,
        @Nullable List<@Nullable String> fields,
        @Nullable String usage) {

    Trigger trigger() {
        return route.trigger();
    }

    PluginSlot slot() {
        return route.slot();
    }
}
