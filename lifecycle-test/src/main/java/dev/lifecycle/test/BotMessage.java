package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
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
        this(
                id,
                textOf(call),
                keysOf(call).stream().map(key -> key.path("text").asText()).toList(),
                call);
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

    List<JsonNode> keys() {
        return keysOf(call());
    }

    private static String textOf(ApiCall call) {
        return Stream.of("text", "caption", "title", "error_message")
                .flatMap(name -> Stream.ofNullable(call.param(name)))
                .findFirst()
                .orElse("");
    }

    private static List<JsonNode> keysOf(ApiCall call) {
        List<JsonNode> keys = new ArrayList<>();
        call.parameters().path("reply_markup").path("inline_keyboard").forEach(row -> row.forEach(keys::add));
        return keys;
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
