package dev.lifecycle.bot.handler;

import dev.lifecycle.SetupException;
import java.util.Optional;

/**
 * A typed argument of a {@link Trigger}. The types are {@code String}, {@code int}, {@code long}, {@code double}, {@code
 * float}, {@code BigInteger}, {@code BigDecimal}, {@code boolean}, {@code Duration}, {@code UUID} and
 * enums. Immutable.
 */
@SuppressWarnings("UnusedTypeParameter") // It types what UpdateContext.get gives.
public final class Argument<T> {

    final String name;
    final ArgumentType type;
    final boolean optional;

    private Argument(String name, Class<?> type, boolean optional) {
        this.name = name;
        this.type = ArgumentType.of(type)
                .orElseThrow(
                        () -> new SetupException(
                                "The argument '%s' is a %s, which a user cannot type.".formatted(name, type.getName()),
                                "Use String, int, long, double, float, BigInteger, BigDecimal, boolean, Duration, UUID or an enum."));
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

    @Override
    public String toString() {
        return optional ? "[" + name + "]" : "<" + name + ">";
    }
}
