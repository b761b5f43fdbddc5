package dev.lifecycle.sample.page;

import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.PayloadType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the server tells a page, as JSON. {@code chat.js} has a function for each type. */
record Frame(String type, Object body) {

    /** A button; it has either data or a URL. */
    record Key(
            String label, @Nullable String data, @Nullable String url) {}

    record Message(String id, String text, List<List<Key>> keyboard) {}

    record Fired(String name, String detail) {}

    /** A message, which takes the place of one with the same id. */
    static Frame message(String id, OutgoingMessage message) {
        List<List<Key>> keyboard = message.content().keyboard().stream()
                .map(row -> row.stream()
                        .map(button -> keyOf(button, message.payloadType()))
                        .toList())
                .toList();
        return new Frame("message", new Message(id, message.content().text(), keyboard));
    }

    static Frame draft(String id, String text) {
        return new Frame("draft", new Message(id, text, List.of()));
    }

    static Frame notice(String text) {
        return new Frame("notice", text);
    }

    static Frame hook(String name, String detail) {
        return new Frame("hook", new Fired(name, detail));
    }

    static Frame owners(Map<String, Integer> hookCounts) {
        return new Frame("owners", hookCounts);
    }

    private static Key keyOf(Button button, PayloadType encoding) {
        return button instanceof Button.Action action
                ? new Key(button.label(), encoding.encode(action.payload()), null)
                : new Key(button.label(), null, ((Button.Link) button).url().toString());
    }
}
