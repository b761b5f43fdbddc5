package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What Slack demands of a message, and how its clients show one. */
final class SlackRules {

    private SlackRules() {}

    /** Slack's error for that content; empty if it is accepted. */
    static String refusalOf(String text, JsonNode blocks, boolean isEdit) {
        if (text.isEmpty() && blocks.isEmpty()) {
            return "no_text";
        }
        if (isEdit && text.length() > 4000) {
            return "msg_too_long";
        }
        if (textOf(blocks).length() > 13_200) {
            return "msg_blocks_too_long";
        }
        boolean valid =
                blocks.isArray() && blocks.size() <= 50 && blocks.valueStream().allMatch(SlackRules::isValidBlock);
        return valid ? "" : "invalid_blocks";
    }

    private static boolean isValidBlock(JsonNode block) {
        JsonNode elements = block.path("elements");
        return switch (block.path("type").asText()) {
            case "rich_text" -> !elements.isEmpty() && leavesOf(block).allMatch(SlackRules::isValidLeaf);
            case "actions" ->
                !elements.isEmpty()
                        && elements.size() <= 25
                        && elements.valueStream().allMatch(SlackRules::isValidControl)
                        && Set.copyOf(elements.findValuesAsText("action_id")).size()
                                == elements.findValues("action_id").size();
            case "section" -> block.at("/text/text").asText().length() <= 3000;
            case "image" -> block.has("alt_text") && (block.has("image_url") || block.has("slack_file"));
            default -> block.has("type");
        };
    }

    private static boolean isValidLeaf(JsonNode leaf) {
        return !leaf.path("type").asText().equals("text")
                || !leaf.path("text").asText().isEmpty();
    }

    private static boolean isValidControl(JsonNode control) {
        long label = control.at("/text/text").asText().codePoints().count();
        return !control.path("type").asText().equals("button")
                || (label > 0
                        && label <= 75
                        && control.at("/text/type").asText().equals("plain_text")
                        && control.path("action_id").asText().length() <= 255
                        && control.path("value").asText().length() <= 2000
                        && control.path("url").asText().length() <= 3000);
    }

    static BotMessage shown(int id, JsonNode message) {
        JsonNode blocks = message.path("blocks");
        String plain = message.path("text")
                .asText()
                .replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&amp;", "&");
        List<String> labels = buttonsOf(blocks).stream()
                .map(button -> button.at("/text/text").asText())
                .toList();
        return new BotMessage(id, blocks.isEmpty() ? plain : textOf(blocks), labels, message);
    }

    static List<JsonNode> buttonsOf(JsonNode blocks) {
        return blocks.valueStream()
                .flatMap(block -> block.path("elements").valueStream())
                .filter(element -> element.path("type").asText().equals("button"))
                .toList();
    }

    private static String textOf(JsonNode blocks) {
        return blocks.valueStream()
                .flatMap(block -> Stream.concat(Stream.of(block.path("text")), leavesOf(block)))
                .map(leaf -> leaf.path("text").asText())
                .collect(Collectors.joining());
    }

    private static Stream<JsonNode> leavesOf(JsonNode block) {
        return block.path("elements")
                .valueStream()
                .flatMap(container -> container.path("elements").valueStream());
    }
}
