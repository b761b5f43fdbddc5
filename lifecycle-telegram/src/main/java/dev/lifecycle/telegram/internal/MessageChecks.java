package dev.lifecycle.telegram.internal;

import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.ReplyKey;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** Refuses, while its sender can still hear of it, a message that Telegram would refuse in that place. */
public final class MessageChecks {

    private static final Pattern THREAD = Pattern.compile("(" + MessageParameters.DIRECT_TOPIC + ")?\\d{1,18}");
    private static final Pattern GROUP_OR_CHANNEL = Pattern.compile("-\\d+|@.*");
    private static final Duration DELETION_WINDOW = Duration.ofDays(2);

    private MessageChecks() {}

    /** As {@code Adapter.check}. */
    public static void check(OutgoingMessage message, boolean edit) {
        Reply reply = message.content();
        Duration lifetime = reply.lifetime();
        if (lifetime != null) {
            checkDeletionAfter(lifetime);
        }
        Chat chat = message.chat();
        String thread = chat.thread();
        require(
                thread == null || THREAD.matcher(thread).matches(),
                "A thread is a topic's number, not '" + thread + "'");
        require(
                !edit || MessagePart.canBeEdit(reply),
                "A message cannot be edited into an album or a voice message, or into one that has keys or forces a reply");
        boolean asInline = message.cause() instanceof TelegramUpdate cause && cause.chat() == null;
        boolean business = message.cause() != null && message.cause().onBehalfOf() != null;
        if (asInline || business || GROUP_OR_CHANNEL.matcher(chat.id()).matches()) {
            require(
                    !needsPrivateChat(reply),
                    "Web apps, and keys for a contact or a location, work only in the bot's private chats");
        }
        require(
                chat.type() != Chat.Type.CHANNEL || reply.input() == Reply.Input.UNCHANGED,
                "A channel's message cannot have keys or force a reply");
        if (asInline) {
            require(
                    MessagePart.canBeEdit(reply) && MessagePart.split(message).size() == 1,
                    "In a chat that the bot is not in, it can show one message, with no album, voice message or keys");
            require(
                    reply.files().stream().allMatch(file -> file.source() instanceof Media.Remote),
                    "In a chat that the bot is not in, a file must be given by its id or URL");
            require(
                    edit || reply.files().isEmpty() || MessageSender.guestQueryOf(message.cause()) == null,
                    "The answer to a guest query cannot have a file");
        }
    }

    /** As {@code Adapter.checkDeletionAfter}. */
    public static void checkDeletionAfter(Duration time) {
        require(
                time.compareTo(DELETION_WINDOW) < 0,
                "Telegram deletes a message only within 48 hours of its sending, so give deleteAfter a shorter time");
    }

    private static boolean needsPrivateChat(Reply reply) {
        return reply.keys().stream().flatMap(List::stream).anyMatch(key -> key.kind() != ReplyKey.Kind.TEXT)
                || reply.keyboard().stream()
                        .flatMap(List::stream)
                        .anyMatch(button -> button instanceof Button.Link link && link.webApp());
    }

    private static void require(boolean holds, String problem) {
        if (!holds) {
            throw new IllegalArgumentException(problem);
        }
    }
}
