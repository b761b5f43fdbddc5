package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import dev.lifecycle.bot.message.ButtonPayload;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A handler that an update reaches, with what the update gives it as arguments.
 *
 * @param typed what the user typed for them
 * @param fields the arguments one by one, from a button or a pattern; null where they are to be read from the typed text
 * @param usage how a command was called, to put before its arguments in a usage line; else null
 */
public record HandlerMatch(
        RegisteredHandler registered,
        String typed,
        @Nullable List<@Nullable String> fields,
        @Nullable String usage) {

    static HandlerMatch ofPress(RegisteredHandler route, ButtonPayload payload) {
        return new HandlerMatch(
                route, String.join(" ", payload.arguments()), new ArrayList<>(payload.arguments()), null);
    }

    /** Whether the sender's scene has the handler. */
    public boolean isInScene() {
        return registered.role() == RegisteredHandler.Role.STEP;
    }

    public Trigger.Definition trigger() {
        return registered.trigger();
    }

    public PluginSlot slot() {
        return registered.slot();
    }

    public boolean isForJoin() {
        return trigger().notice() == Trigger.Notice.JOIN;
    }
}
