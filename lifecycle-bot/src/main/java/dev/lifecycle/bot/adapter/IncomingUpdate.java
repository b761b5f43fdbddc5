package dev.lifecycle.bot.adapter;

import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.Sender;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that happened on a platform, in the terms that all platforms share. Immutable. */
public interface IncomingUpdate {

    /** The {@link #type()} of a new message, on every platform. Only these hold commands. */
    String MESSAGE = "message";

    /** The type of a button's press, on every platform. */
    String BUTTON = "callback_query";

    /** The type of a change in somebody's membership of a chat. It may report a join that a message reports too. */
    String MEMBER_CHANGE = "chat_member";

    /** The type of a press of the platform's own stop button, which cancels the chat's running handler. */
    String STOP_REQUEST = "stop_request";

    /**
     * Where a message stands in its chat.
     *
     * @param number greater for each later message of the chat
     * @param changedAtSeconds when it was last edited, or else sent, by the platform's clock
     */
    record MessageStamp(long number, long changedAtSeconds, boolean edited) {}

    /** The id by which a redelivery is recognised. Unique within its account for at least a day. */
    String id();

    /** The platform's name for this kind of update, such as {@code callback_query}. */
    String type();

    /** The platform-neutral kind: {@code message}, {@code notice}, or {@code request} where an answer is awaited. */
    default String eventType() {
        return switch (type()) {
            case MESSAGE -> MESSAGE;
            case BUTTON -> "request";
            default -> "notice";
        };
    }

    /** Where it happened. Updates of one chat run one at a time; see {@link Adapter#ordersThreadsApart}. */
    @Nullable
    Chat chat();

    /** Who caused it. Updates with no chat run one at a time for each sender. */
    @Nullable
    Sender sender();

    /** The text or caption. */
    @Nullable
    String text();

    /** The contact, location or file that the message holds. */
    default @Nullable Content content() {
        return null;
    }

    /** Those who have joined the chat, if this is a message or a {@link #MEMBER_CHANGE} that reports it. */
    default List<Sender> newMembers() {
        return List.of();
    }

    /** That of the message, or of the message whose button was pressed. By it a step knows a keyboard that is older than itself. */
    default @Nullable MessageStamp messageStamp() {
        return null;
    }

    /** The command that the platform has marked at the text's start, such as {@code /go@name} in {@code /go@name, now}. */
    default @Nullable String markedCommand() {
        return null;
    }

    /**
     * Whether the user chose a command in the platform's own way, as with a slash command on Slack. Its text is {@code /name
     * arguments}, and it is a command whatever the bot's prefixes are.
     */
    default boolean isNativeCommand() {
        return false;
    }

    /** Whether the text begins with code or a link, so that a slash there begins no command. */
    default boolean beginsVerbatim() {
        return false;
    }

    /** Whether the platform wants an answer within seconds, so that it must wait behind nothing. */
    default boolean isUrgent() {
        return false;
    }

    /**
     * Whether it is in that chat, and hidden from the chat's other members. What its handler sends there through a {@code Messenger}
     * then has it as its {@linkplain OutgoingMessage#cause() cause}, as a reply does.
     */
    default boolean isEphemeralIn(Chat chat) {
        return false;
    }

    /** Whether it is a {@link #STOP_REQUEST}, under that type or under the platform's own name for one. */
    default boolean isStopRequest() {
        return STOP_REQUEST.equals(type());
    }

    /** The id of the draft whose stop button was pressed, where the platform tells. */
    default @Nullable Integer stoppedDraft() {
        return null;
    }

    /** The encoded payload of the pressed button, as the client sent it. */
    default @Nullable String buttonData() {
        return null;
    }

    /** The id of its message, or of the message whose button was pressed, in the form of a sent message's part. */
    default @Nullable String messageId() {
        return null;
    }

    /**
     * Of a press: a short fingerprint of the pressed message, which changes with each edit. Null if the platform does not report the
     * message, or reports it without the pressed button. By it the bot knows a button that an edit has brought back.
     */
    default @Nullable String drawing() {
        return null;
    }

    /**
     * Where an answer goes: its chat. An update from a chat that the bot is not in has none. If it can be answered all the same, this
     * is a stand-in that only orders the answers, and the adapter goes by their cause.
     */
    default @Nullable Chat replyTarget() {
        return chat();
    }

    /** What the messages of one album share. */
    default @Nullable String albumId() {
        return null;
    }

    /** Whether a user can send it at will, and again if it is dropped. Only such an update counts against a rate limit. */
    default boolean isRepeatable() {
        return MESSAGE.equals(eventType()) ? !isPayment() && !isServiceMessage() : BUTTON.equals(type());
    }

    /** Whether it is a message that reports a payment or a refund. */
    default boolean isPayment() {
        return false;
    }

    /** Whether the {@linkplain #isPayment() payment} that it reports went back to the user. */
    default boolean isRefund() {
        return false;
    }

    /** The part of its chat that has scenes of its own. By default that is the chat's thread. */
    default @Nullable String topicId() {
        Chat chat = chat();
        return chat == null ? null : chat.thread();
    }

    /**
     * Names the other account for which the bot serves this chat, if the chat is not its own. Such a chat has nothing to do with
     * the bot's own chat of the same id, and has scenes of its own.
     */
    default @Nullable String onBehalfOf() {
        return null;
    }

    /** Whether it is a message in which the platform reports something, such as a new member. No step takes it as an answer. */
    default boolean isServiceMessage() {
        return false;
    }

    /** The chat's id from now on, if this is a notice that the id has changed. The chat's sessions go on there. */
    default @Nullable String migratedTo() {
        return null;
    }

    /** The chat's id until now, if this is such a notice. By default the notice is taken to be in the old chat. */
    default @Nullable String migratedFrom() {
        Chat chat = chat();
        return chat == null || migratedTo() == null ? null : chat.id();
    }

    /** What the inbox stores, and {@link Adapter#decode} reads again after a restart. */
    byte[] payload();

    /** The platform's own form of this update, or null if that is not of the type. */
    default <T> @Nullable T unwrap(Class<T> type) {
        return type.isInstance(this) ? type.cast(this) : null;
    }
}
