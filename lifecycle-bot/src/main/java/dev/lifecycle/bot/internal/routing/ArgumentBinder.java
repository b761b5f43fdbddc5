package dev.lifecycle.bot.internal.routing;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.bot.internal.parsing.ArgumentType;
import dev.lifecycle.bot.internal.parsing.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds what an update gives to a handler's arguments. */
public final class ArgumentBinder {

    /** A number and a unit for each of the six units. */
    private static final int MOST_DURATION_WORDS = 12;

    private final List<Argument<?>> arguments;
    private final HandlerMatch target;
    private final UpdateContext context;

    public ArgumentBinder(HandlerMatch target, UpdateContext context) {
        this.arguments = target.trigger().arguments();
        this.target = target;
        this.context = context;
    }

    /** The command with its arguments' names. The function translates a key, or gives it back. */
    static String form(String command, List<Argument<?>> arguments, UnaryOperator<String> texts) {
        Stream<String> names = arguments.stream()
                .map(argument -> argument.toString().replace(argument.name(), nameOf(argument, texts)));
        return Stream.concat(Stream.of(command), names).collect(Collectors.joining(" "));
    }

    private static String nameOf(Argument<?> argument, UnaryOperator<String> texts) {
        String key = "argument." + argument.name();
        String translated = texts.apply(key);
        return translated.equals(key) ? argument.name() : translated;
    }

    /**
     * Gives one value for each argument.
     *
     * @throws UserError naming the argument that is wrong
     */
    public List<Object> bind() {
        requireContent();
        List<@Nullable String> fields = target.fields();
        if (arguments.isEmpty()) {
            return List.of();
        }
        return fields == null ? fromText() : fromFields(fields);
    }

    private void requireContent() {
        IncomingUpdate update = context.update();
        if (update.buttonData() == null && !target.registered().takesMessageWith(update.content())) {
            Class<?> wanted = target.trigger().content();
            String kind = wanted == null ? "button" : wanted.getSimpleName().toLowerCase(Locale.ROOT);
            throw new UserError(context.translate("lifecycle.expected." + kind));
        }
    }

    private List<Object> fromFields(List<@Nullable String> fields) {
        List<Object> values = new ArrayList<>(arguments.size());
        for (Argument<?> argument : arguments) {
            String field = values.size() < fields.size() ? fields.get(values.size()) : null;
            Object value = field == null ? null : typeOf(argument).read(field);
            if (value == null && (field != null || !argument.isOptional())) {
                throw wrong(argument, field == null);
            }
            values.add(argument.isOptional() ? Optional.ofNullable(value) : requireNonNull(value));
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
            Object value = missing ? null : read(values.size(), words);
            if (value == null && !argument.isOptional()) {
                throw wrong(argument, missing);
            }
            if (value == null && !missing && passedOver == null) {
                passedOver = argument;
            }
            values.add(argument.isOptional() ? Optional.ofNullable(value) : requireNonNull(value));
        }
        if (!words.isAtEnd()) {
            throw passedOver == null ? usage(context.translate("lifecycle.argument.extra")) : wrong(passedOver, false);
        }
        return values;
    }

    private @Nullable Object read(int index, Words words) {
        Argument<?> argument = arguments.get(index);
        boolean last = index == arguments.size() - 1;
        if (last && argument.type() == String.class) {
            return words.takeRest();
        }
        boolean takesSeveral = argument.type() == Duration.class;
        // Between two durations the shortest reading wins, so that "1h 30m" gives each its own.
        boolean shortest = !last && arguments.get(index + 1).type() == Duration.class;
        Object value = typeOf(argument).read(words.peek());
        int taken = value == null ? 0 : 1;
        for (int count = 2; takesSeveral && count <= MOST_DURATION_WORDS && (value == null || !shortest); count++) {
            String several = words.peek(count);
            Object longer = several == null ? null : typeOf(argument).read(several);
            if (longer != null) {
                value = longer;
                taken = count;
            }
        }
        for (; taken > 0; taken--) {
            words.skip();
        }
        return value;
    }

    private UserError wrong(Argument<?> argument, boolean missing) {
        if (context.update().buttonData() != null) {
            return new UserError(context.translate("lifecycle.button.stale"));
        }
        String key =
                "lifecycle.argument." + (missing ? "missing" : typeOf(argument).kind());
        return usage(context.translate(
                key, nameOf(argument, context::translate), typeOf(argument).choices()));
    }

    private UserError usage(String problem) {
        String command = target.usage();
        return new UserError(
                command == null
                        ? problem
                        : problem + "\n"
                                + context.translate("lifecycle.usage", form(command, arguments, context::translate)));
    }

    private static ArgumentType typeOf(Argument<?> argument) {
        return ArgumentType.of(argument.type()).orElseThrow();
    }
}
