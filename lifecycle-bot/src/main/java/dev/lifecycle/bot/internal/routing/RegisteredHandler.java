package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.PluginStatus;
import dev.lifecycle.bot.handler.Policy;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UpdateHandler;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import dev.lifecycle.bot.message.Content;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A handler in a bot.
 *
 * @param label what the log calls it
 * @param policy its plugin's policies and then its own, as one
 * @param warnedOfResult whether the log has said that it returns something that is not sent
 */
public record RegisteredHandler(
        PluginSlot slot,
        Trigger.Definition trigger,
        UpdateHandler handler,
        String label,
        Role role,
        KnownPolicy policy,
        AtomicBoolean warnedOfResult) {

    /** What a handler is to a scene. */
    public enum Role {
        PLAIN,
        /** Takes updates in one step of a scene, or in all. */
        STEP,
        ENTRY,
        EXPIRY;

        /** What a result that is no move does to the session. */
        public @Nullable Move impliedMove() {
            return switch (this) {
                case STEP -> Move.stay();
                case EXPIRY -> Move.exit();
                case PLAIN, ENTRY -> null;
            };
        }
    }

    RegisteredHandler(PluginSlot slot, Trigger.Definition trigger, UpdateHandler handler, String label, Role role) {
        this(
                slot,
                trigger,
                handler,
                label,
                role,
                KnownPolicy.of(Policy.all(Stream.concat(slot.plugin.policies().stream(), trigger.policies().stream())
                        .toArray(Policy[]::new))),
                new AtomicBoolean());
    }

    public static RegisteredHandler of(Plugin.Binding binding, PluginSlot slot) {
        return of(binding, slot, Role.PLAIN);
    }

    static RegisteredHandler of(Plugin.Binding binding, PluginSlot slot, Role role) {
        return new RegisteredHandler(
                slot, binding.trigger(), binding.handler(), binding.trigger() + " of plugin " + slot.name(), role);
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

    /** The names of the buttons that it takes. */
    List<String> buttons() {
        return trigger.kind() == Trigger.Kind.BUTTON ? List.of(trigger.name()) : trigger.buttons();
    }

    boolean takesMessageWith(@Nullable Content content) {
        Class<?> wanted = trigger.content();
        return !trigger.onlyButtons() && (wanted == null || wanted.isInstance(content));
    }

    /** Orders handlers by the content that they take: one kind, any file, any content, and any message. */
    int breadth() {
        Class<?> wanted = trigger.content();
        if (wanted == null || wanted == Content.class) {
            return wanted == null ? 3 : 2;
        }
        return wanted == Content.File.class ? 1 : 0;
    }
}
