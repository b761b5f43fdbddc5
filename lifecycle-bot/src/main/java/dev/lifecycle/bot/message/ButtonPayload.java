package dev.lifecycle.bot.message;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a pressed button tells the bot.
 *
 * @param name chooses the handler
 * @param arguments the handler's arguments, as a user would type them
 */
public record ButtonPayload(String name, List<String> arguments) {

    /** Takes a copy of the arguments. */
    public ButtonPayload {
        arguments = List.copyOf(arguments);
    }

    List<String> fields() {
        return Stream.concat(Stream.of(name), arguments.stream()).toList();
    }

    static @Nullable ButtonPayload ofFields(List<String> fields) {
        return fields.isEmpty() ? null : new ButtonPayload(fields.get(0), fields.subList(1, fields.size()));
    }
}
