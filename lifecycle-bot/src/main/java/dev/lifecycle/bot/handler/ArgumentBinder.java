package dev.lifecycle.bot.handler;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds what an update gives to a handler's arguments. */
final class ArgumentBinder {

    private final List<Argument<?>> arguments;
    private final Target target;
    private final UpdateContext context;

    ArgumentBinder(Target target, UpdateContext context) {
        this.arguments = target.trigger().arguments;
        this.target = target;
        this.context = context;
    }

    static String form(String command, List<Argument<?>> arguments) {
        return Stream.concat(Stream.of(command), arguments.stream().map(Argument::toString))
                .collect(Collectors.joining(" "));
    }

    /**
     * Gives one value for each argument.
     *
     * @throws UserError naming the argument that is wrong
     */
    List<Object> bind() {
        List<@Nullable String> fields = target.fields();
        if (arguments.isEmpty()) {
            return List.of();
        }
        return fields == null ? fromText() : fromFields(fields);
    }

    private List<Object> fromFields(List<@Nullable String> fields) {
        List<Object> values = new ArrayList<>(arguments.size());
        for (Argument<?> argument : arguments) {
            String field = values.size() < fields.size() ? fields.get(values.size()) : null;
            Object value = field == null ? null : argument.type.read(field);
            if (value == null && (field != null || !argument.optional)) {
                throw wrong(argument, field == null);
            }
            values.add(argument.optional ? Optional.ofNullable(value) : requireNonNull(value));
        }
        return values;
    }

    /** An optional argument that the next word does not fit is passed over. */
    private List<Object> fromText() {
        var words = new Words(target.typed());
        List<Object> values = new ArrayList<>(arguments.size());
        Argument<?> passedOver = null;
        for (Argument<?> argument : arguments) {
            boolean missing = words.isAtEnd();
            Object value = missing ? null : read(argument, values.size() == arguments.size() - 1, words);
            if (value == null && !argument.optional) {
                throw wrong(argument, missing);
            }
            if (value == null && !missing && passedOver == null) {
                passedOver = argument;
            }
            values.add(argument.optional ? Optional.ofNullable(value) : requireNonNull(value));
        }
        if (!words.isAtEnd()) {
            throw passedOver == null ? usage(context.translate("lifecycle.argument.extra")) : wrong(passedOver, false);
        }
        return values;
    }

    private static @Nullable Object read(Argument<?> argument, boolean last, Words words) {
        if (last && argument.type.equals(ArgumentType.TEXT)) {
            return words.takeRest();
        }
        Object value = argument.type.read(words.peek());
        if (value != null) {
            words.skip();
        }
        return value;
    }

    private UserError wrong(Argument<?> argument, boolean missing) {
        if (context.update().buttonData() != null) {
            return new UserError(context.translate("lifecycle.button.stale"));
        }
        String key = "lifecycle.argument." + (missing ? "missing" : argument.type.kind());
        return usage(context.translate(key, argument.name, argument.type.choices()));
    }

    private UserError usage(String problem) {
        String command = target.usage();
        return new UserError(
                command == null
                        ? problem
                        : problem + "\n" + context.translate("lifecycle.usage", form(command, arguments)));
    }
}
