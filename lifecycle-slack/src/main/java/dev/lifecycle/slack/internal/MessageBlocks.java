package dev.lifecycle.slack.internal;

import com.slack.api.model.block.ActionsBlock;
import com.slack.api.model.block.ImageBlock;
import com.slack.api.model.block.LayoutBlock;
import com.slack.api.model.block.composition.PlainTextObject;
import com.slack.api.model.block.element.BlockElement;
import com.slack.api.model.block.element.ButtonElement;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.ReplyKey;
import dev.lifecycle.bot.message.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Lays a message out as Block Kit. All text goes into elements that Slack shows as they are, so none of it can mention anyone. */
public final class MessageBlocks {

    /** What one message holds. */
    static final Text.Limits LIMITS = new Text.Limits(4000, 100, 4000);

    // The beginnings of action ids, by which a press tells what was pressed.
    static final String BUTTON = "lifecycle-button-";
    static final String KEY = "lifecycle-key-";
    static final String LINK = "lifecycle-link-";

    private static final int MOST_BLOCKS = 50;
    private static final int MOST_IN_ROW = 25;
    private static final int LONGEST_LABEL = 75;
    private static final int LONGEST_URL = 3000;

    /** Escaping can make a text five times as long, and an edit may have 4,000 characters. */
    private static final int LONGEST_NOTIFICATION = 800;

    private MessageBlocks() {}

    /** As {@link Adapter#check}. */
    public static void check(Reply reply) {
        for (Button button : reply.keyboard().stream().flatMap(List::stream).toList()) {
            checkLabel(button.label());
            if (button instanceof Button.Link link && link.url().toString().length() > LONGEST_URL) {
                throw new IllegalArgumentException("A button's URL may have " + LONGEST_URL + " characters on Slack");
            }
        }
        for (ReplyKey key : reply.keys().stream().flatMap(List::stream).toList()) {
            checkLabel(key.label());
            if (key.kind() != ReplyKey.Kind.TEXT) {
                throw new IllegalArgumentException("On Slack the key '" + key.label() + "' could only send its label");
            }
        }
    }

    private static void checkLabel(String label) {
        if (label.codePointCount(0, label.length()) > LONGEST_LABEL) {
            throw new IllegalArgumentException(
                    "The label '%s' is too long: Slack allows %d characters".formatted(label, LONGEST_LABEL));
        }
    }

    /** The arguments that give a message this text, and below it those rows. */
    static Map<String, String> content(Text text, List<LayoutBlock> rows) {
        List<LayoutBlock> blocks = new ArrayList<>();
        if (!text.toString().isBlank()) {
            blocks.add(RichText.of(text));
        }
        blocks.addAll(rows);
        String notification = Text.of(text.toString().strip())
                .split(LONGEST_NOTIFICATION)
                .get(0)
                .toString();
        Map<String, String> arguments = new HashMap<>();
        arguments.put("blocks", SlackJson.GSON.toJson(blocks));
        arguments.put("text", notification.isEmpty() ? "…" : SlackText.escape(notification));
        // An edit would else be parsed as if a user had typed it.
        arguments.put("parse", "none");
        return arguments;
    }

    static LayoutBlock image(String url) {
        return ImageBlock.builder().imageUrl(url).altText("Image").build();
    }

    /** The message's buttons. Slack has no keys, so those become buttons that send their labels. */
    static List<LayoutBlock> rowsOf(OutgoingMessage message) {
        List<List<BlockElement>> rows = new ArrayList<>();
        for (List<Button> row : message.content().keyboard()) {
            rows.add(IntStream.range(0, row.size())
                    .mapToObj(column -> button(row.get(column), rows.size() + "-" + column, message.payloadType()))
                    .toList());
        }
        for (List<ReplyKey> row : message.content().keys()) {
            rows.add(IntStream.range(0, row.size())
                    .<BlockElement>mapToObj(
                            column -> labelled(row.get(column).label(), KEY + rows.size() + "-" + column)
                                    .value(row.get(column).label())
                                    .build())
                    .toList());
        }
        return (rows.size() < MOST_BLOCKS ? rows : packed(rows))
                .stream()
                        .<LayoutBlock>map(
                                row -> ActionsBlock.builder().elements(row).build())
                        .toList();
    }

    private static List<List<BlockElement>> packed(List<List<BlockElement>> rows) {
        List<BlockElement> all = rows.stream().flatMap(List::stream).toList();
        return IntStream.iterate(0, from -> from < all.size(), from -> from + MOST_IN_ROW)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + MOST_IN_ROW)))
                .toList();
    }

    private static BlockElement button(Button button, String place, PayloadType payloadType) {
        return button instanceof Button.Action action
                ? labelled(action.label(), BUTTON + place)
                        .value(payloadType.encode(action.payload()))
                        .build()
                : labelled(button.label(), LINK + place)
                        .url(((Button.Link) button).url().toString())
                        .build();
    }

    private static ButtonElement.ButtonElementBuilder labelled(String label, String actionId) {
        return ButtonElement.builder().actionId(actionId).text(new PlainTextObject(label, false));
    }
}
