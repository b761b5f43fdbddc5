package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the bot has shown to a user: a message, one version of it, a draft or a notice.
 *
 * @param id the message's id, which is greater for each later message; 0 for a draft or a notice
 * @param text the text, caption, invoice's title or refusal's reason; empty if there is none
 * @param buttons the labels of its inline buttons, row after row
 * @param source the driver's own form of it, with its formatting and files
 */
public record BotMessage(int id, String text, List<String> buttons, Object source) {

    /** Takes a copy of the labels. */
    public BotMessage {
        buttons = List.copyOf(buttons);
    }

    /** What that request to Telegram shows. */
    public BotMessage(int id, ApiCall call) {
        this(id, textOf(call), labelsOf(call, "inline_keyboard"), call);
    }

    /**
     * The request to Telegram behind it.
     *
     * @throws IllegalStateException on another platform
     */
    public ApiCall call() {
        if (source instanceof ApiCall call) {
            return call;
        }
        throw new IllegalStateException("This message was not sent to Telegram: use source()");
    }

    /** The labels of its reply keyboard, row after row. Only Telegram has those. */
    public List<String> keys() {
        return source instanceof ApiCall call ? labelsOf(call, "keyboard") : List.of();
    }

    JsonNode inlineButton(int index) {
        return find("inline_keyboard", buttons().get(index));
    }

    /** The first with that label, of its {@code inline_keyboard} or its {@code keyboard}. */
    JsonNode find(String keyboard, String label) {
        return all(call(), keyboard).get(labelsOf(call(), keyboard).indexOf(label));
    }

    private static String textOf(ApiCall call) {
        return Stream.of("text", "caption", "title", "error_message")
                .flatMap(name -> Stream.ofNullable(call.param(name)))
                .findFirst()
                .orElseGet(() ->
                        call.parameters().path("media").findPath("caption").asText());
    }

    /** A key may be given as its label alone. */
    private static List<String> labelsOf(ApiCall call, String keyboard) {
        return all(call, keyboard).stream()
                .map(key -> key.isTextual() ? key.asText() : key.path("text").asText())
                .toList();
    }

    private static List<JsonNode> all(ApiCall call, String keyboard) {
        return ShownMessages.rowsOf(call.parameters().path("reply_markup").path(keyboard)).stream()
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public String toString() {
        String method =
                id != 0 && source instanceof ApiCall call && !call.is("sendMessage") && !call.is("editMessageText")
                        ? "(" + call.method() + ") "
                        : "";
        return method + text + buttons.stream().map(label -> " [" + label + "]").collect(Collectors.joining());
    }
}
