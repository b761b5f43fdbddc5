package dev.lifecycle.telegram.internal;

import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Text;
import java.util.ArrayList;
import java.util.List;

/**
 * As much of a message as one Bot API call can send.
 *
 * @param text the caption, if there are files
 * @param first whether it quotes
 * @param last whether it carries the buttons or keys
 */
record MessagePart(OutgoingMessage message, List<Media> files, Text text, boolean first, boolean last) {

    private static final Text NO_CAPTION = Text.of("");

    static List<MessagePart> split(OutgoingMessage message) {
        Reply reply = message.content();
        List<Media> files = reply.files();
        // An album cannot be ephemeral, so all of the chat would see it.
        boolean oneByOne = files.size() > 1 && EphemeralContext.of(message.cause()) != null;
        List<List<Media>> groups =
                oneByOne || files.isEmpty() ? files.stream().map(List::of).toList() : List.of(files);
        boolean hasMarkup = !reply.keyboard().isEmpty() || reply.input() != Reply.Input.UNCHANGED;
        boolean asCaption = !files.isEmpty() && fitsCaption(reply.content()) && !(files.size() > 1 && hasMarkup);
        List<Text> texts = asCaption ? List.of() : split(reply.content());
        int count = groups.size() + texts.size();
        List<MessagePart> parts = new ArrayList<>(count);
        for (List<Media> group : groups) {
            Text caption = asCaption && parts.isEmpty() ? reply.content() : NO_CAPTION;
            parts.add(new MessagePart(message, group, caption, parts.isEmpty(), parts.size() == count - 1));
        }
        for (Text text : texts) {
            parts.add(new MessagePart(message, List.of(), text, parts.isEmpty(), parts.size() == count - 1));
        }
        return parts;
    }

    static boolean fitsCaption(Text text) {
        return text.split(MessageParameters.CAPTION_LIMITS).size() == 1;
    }

    /** Leaves out parts that are only white space, which Telegram refuses. A wholly blank message gets that refusal. */
    private static List<Text> split(Text text) {
        List<Text> parts = text.split(MessageParameters.TEXT_LIMITS);
        return parts.size() == 1 || text.toString().isBlank()
                ? parts.subList(0, 1)
                : parts.stream().filter(part -> !part.toString().isBlank()).toList();
    }

    Reply reply() {
        return message.content();
    }

    /** Whether a message can be edited into the reply's first part. */
    static boolean canBeEdit(Reply reply) {
        return reply.input() == Reply.Input.UNCHANGED
                && reply.files().size() <= 1
                && reply.files().stream().noneMatch(file -> file.kind() == Media.Kind.VOICE);
    }
}
