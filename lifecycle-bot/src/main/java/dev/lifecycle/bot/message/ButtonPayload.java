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
 * @param state what else the bot keeps in the button, such as a menu's page. The bot sets it; it is opaque, and mostly empty.
 */
public record ButtonPayload(String name, List<String> arguments, int stepToken, String state) {

    /** The greatest step token. */
    public static final int MAX_STEP_TOKEN = 0xFFFFFF;

    /** Stands between the name and the state. It is the one control character that JSON writes as a single byte. */
    private static final char BEFORE_STATE = 0x7F;

    /** Takes a copy of the arguments, and refuses a token that is out of range. */
    public ButtonPayload {
        arguments = List.copyOf(arguments);
        if (stepToken < 0 || stepToken > MAX_STEP_TOKEN) {
            throw new IllegalArgumentException("A step token has three bytes, so it cannot be " + stepToken);
        }
        if (name.indexOf(BEFORE_STATE) >= 0) {
            throw new IllegalArgumentException("A button's name cannot hold the character DEL");
        }
    }

    /** Creates one with no state. */
    public ButtonPayload(String name, List<String> arguments, int stepToken) {
        this(name, arguments, stepToken, "");
    }

    /** Creates one that is tied to no step. */
    public ButtonPayload(String name, List<String> arguments) {
        this(name, arguments, 0);
    }

    /** The same with another state. */
    public ButtonPayload withState(String other) {
        return new ButtonPayload(name, arguments, stepToken, other);
    }

    List<String> fields() {
        return Stream.concat(Stream.of(state.isEmpty() ? name : name + BEFORE_STATE + state), arguments.stream())
                .toList();
    }

    static @Nullable ButtonPayload ofFields(List<String> fields, int stepToken) {
        if (fields.isEmpty()) {
            return null;
        }
        String first = fields.get(0);
        int end = first.indexOf(BEFORE_STATE);
        List<String> arguments = fields.subList(1, fields.size());
        return end < 0
                ? new ButtonPayload(first, arguments, stepToken)
                : new ButtonPayload(first.substring(0, end), arguments, stepToken, first.substring(end + 1));
    }
}
