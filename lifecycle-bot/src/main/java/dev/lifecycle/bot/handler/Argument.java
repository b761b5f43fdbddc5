package dev.lifecycle.bot.handler;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.internal.parsing.ArgumentType;
import java.util.Optional;

/**
 * A typed argument of a {@link Trigger}. The types are {@code String}, {@code int}, {@code long}, {@code double}, {@code
 * float}, {@code BigInteger}, {@code BigDecimal}, {@code boolean}, {@code Duration}, {@code UUID} and
 * enums. Immutable.
 */
@SuppressWarnings("UnusedTypeParameter") // It types what UpdateContext.get gives.
public final class Argument<T> {

    private final String name;
    private final Class<?> type;
    private final boolean optional;

    private Argument(String name, Class<?> type, boolean optional) {
        if (ArgumentType.of(type).isEmpty()) {
            throw new SetupException(
                    "The argument '%s' is a %s, which a user cannot type.".formatted(name, type.getName()),
                    "Use String, int, long, double, float, BigInteger, BigDecimal, boolean, Duration, UUID or an enum.");
        }
        this.name = name;
        this.type = type;
        this.optional = optional;
    }

    /**
     * One that must be given.
     *
     * @throws SetupException if the type is not supported
     */
    public static <T> Argument<T> of(String name, Class<T> type) {
        return new Argument<>(name, type, false);
    }

    /** One that may be left out. */
    public static <T> Argument<Optional<T>> optional(String name, Class<T> type) {
        return new Argument<>(name, type, true);
    }

    /** Its name in usage lines and errors. */
    public String name() {
        return name;
    }

    /** The type of its value. */
    public Class<?> type() {
        return type;
    }

    /** Whether it may be left out. */
    public boolean isOptional() {
        return optional;
    }

    @Override
    public String toString() {
        return optional ? "[" + name + "]" : "<" + name + ">";
    }
}
