package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.bot.message.Content;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A step of a scene.
 *
 * @param handlers those for one kind of content first; none if all are for other platforms
 * @param onEnter what runs when a session comes to it
 */
public record SceneStep(
        String name,
        List<RegisteredHandler> handlers,
        @Nullable RegisteredHandler onEnter) {

    /** The handler for presses of the button with that name. */
    public @Nullable RegisteredHandler forButton(String button) {
        return handlers.stream()
                .filter(handler -> handler.trigger().buttons().contains(button))
                .findFirst()
                .orElse(null);
    }

    /** The handler for a message with that content. If none takes it, the first, whose {@link UserError} says what is wanted. */
    RegisteredHandler forMessage(@Nullable Content content) {
        return handlers.stream()
                .filter(handler -> handler.takesMessageWith(content))
                .findFirst()
                .orElse(handlers.get(0));
    }

    /** Whether a message can answer it, and not only a press. */
    public boolean takesMessages() {
        return !handlers.stream().map(RegisteredHandler::trigger).allMatch(Trigger.Definition::onlyButtons);
    }
}
