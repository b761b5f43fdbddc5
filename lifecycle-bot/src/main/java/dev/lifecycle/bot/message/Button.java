package dev.lifecycle.bot.message;

import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.Stream;

/** A button below a message. */
public sealed interface Button {

    /** What it says. */
    String label();

    /** A button whose press goes to a handler. */
    record Action(String label, ButtonPayload payload) implements Button {

        /** Refuses a payload that is too long. */
        public Action {
            PayloadType.BASE64.encode(payload);
        }
    }

    /** A button that opens a URL. */
    record Link(String label, URI url) implements Button {}

    /**
     * A button whose press goes to the handler of that name. A client can send any payload, so the handler must check
     * its arguments as it would typed ones.
     *
     * @param arguments text, numbers, booleans, durations, enums or UUIDs
     * @throws IllegalArgumentException if the name and the arguments, with a byte more for each, exceed 48 bytes
     */
    static Button of(String label, String name, Object... arguments) {
        return new Action(
                label,
                new ButtonPayload(
                        name, Stream.of(arguments).map(Button::asTyped).toList()));
    }

    /** A button that opens the URL. */
    static Button link(String label, URI url) {
        return new Link(label, url);
    }

    private static String asTyped(Object argument) {
        if (argument instanceof Enum<?> constant) {
            return constant.name();
        }
        if (argument instanceof Number number) {
            return new BigDecimal(number.toString()).toPlainString();
        }
        if (argument instanceof Duration duration && duration.isNegative()) {
            throw new IllegalArgumentException("A button cannot carry the negative duration " + duration);
        }
        if (argument instanceof CharSequence
                || argument instanceof Boolean
                || argument instanceof Duration
                || argument instanceof UUID) {
            return argument.toString();
        }
        throw new IllegalArgumentException("A button cannot carry "
                + (argument == null ? "null" : "a " + argument.getClass().getName()));
    }
}
