package dev.lifecycle.bot.message;

import dev.lifecycle.bot.internal.text.LinkRules;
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

        private static final int MOST_BYTES = 4096;

        /** Refuses an empty label, and a payload that is too long. */
        public Action {
            ReplyRules.label(label);
            int bytes = PackedFields.pack(payload.withState("").fields()).length;
            if (bytes > MOST_BYTES) {
                throw new IllegalArgumentException(
                        "The payload of button '%s' takes %d bytes, and %d fit. Pass an id, and keep the rest in a store."
                                .formatted(payload.name(), bytes, MOST_BYTES));
            }
        }
    }

    /**
     * A button that opens a URL.
     *
     * @param webApp whether the page opens inside the chat, where the platform has that
     */
    record Link(String label, URI url, boolean webApp) implements Button {

        /** Refuses an empty label, and a URL that a chat cannot link to, such as one on {@code localhost}. */
        public Link {
            ReplyRules.label(label);
            if (webApp) {
                ReplyRules.webApp(url);
            } else {
                LinkRules.require(url);
            }
        }

        /** Creates one that opens in a browser. */
        public Link(String label, URI url) {
            this(label, url, false);
        }
    }

    /**
     * A button whose press goes to the handler of that name. A client can send any payload, so the handler must check
     * its arguments as it would typed ones. A payload that is too long for the platform's buttons is stored for 30 days.
     *
     * @param arguments text, numbers, booleans, durations, enums or UUIDs
     * @throws IllegalArgumentException if the name and the arguments, with a byte more for each, exceed 4,096 bytes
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

    /** A button that opens the HTTPS URL as a web app. Telegram allows it in private chats only. */
    static Button webApp(String label, URI url) {
        return new Link(label, url, true);
    }

    /**
     * A button that shows whether something is on. Its handler gets the arguments and then the value that the user wants, as a
     * {@code boolean}. So a press that is handled twice does not undo itself.
     */
    static Button toggle(String label, boolean on, String name, Object... arguments) {
        return of(
                (on ? "✅ " : "⬜ ") + label,
                name,
                Stream.concat(Stream.of(arguments), Stream.of(!on)).toArray());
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
