package dev.lifecycle.bot.message;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a pressed button tells the bot.
 *
 * @param name chooses the handler
 * @param arguments the handler's arguments, as a user would type them
 * @param stepToken ties the button to the step of a scene that showed it. The bot sets it; 0 is none.
 */
public record ButtonPayload(String name, List<String> arguments, int stepToken) {

    /** The greatest step token. */
    public static final int MAX_STEP_TOKEN = 0xFFFFFF;

    /** Takes a copy of the arguments, and refuses a token that is out of range. */
    public ButtonPayload {
        arguments = List.copyOf(arguments);
        if (stepToken < 0 || stepToken > MAX_STEP_TOKEN) {
            throw new IllegalArgumentException("A step token has three bytes, so it cannot be " + stepToken);
        }
    }

    /** Creates one that is tied to no step. */
    public ButtonPayload(String name, List<String> arguments) {
        this(name, arguments, 0);
    }

    List<String> fields() {
        return Stream.concat(Stream.of(name), arguments.stream()).toList();
    }

    static @Nullable ButtonPayload ofFields(List<String> fields, int stepToken) {
        return fields.isEmpty() ? null : new ButtonPayload(fields.get(0), fields.subList(1, fields.size()), stepToken);
    }
}
