package dev.lifecycle.bot.handler;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.MemberRole;
import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.message.SentMessage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One update as its middleware and handlers see it, on any platform. Usable from any thread. */
public interface UpdateContext {

    /** The update in platform-neutral terms, where chat, sender and text may each be null. */
    IncomingUpdate update();

    /** The platform that it came from, such as {@code telegram}. */
    String platform();

    /** The text or caption; empty if there is none. */
    String text();

    /**
     * Where it happened.
     *
     * @throws IllegalStateException for an update with no chat, such as an inline query
     */
    Chat chat();

    /**
     * Who caused it.
     *
     * @throws IllegalStateException for an update with no sender, such as a poll's result
     */
    Sender sender();

    /** The sender's language as an IETF tag: the one they have chosen in the bot, or else their client's, if known. */
    @Nullable
    String language();

    /** The text with that key in the sender's language, as {@link Translator#translate} finds it. */
    String translate(String key, Object... arguments);

    /** The items of the album, for a handler that takes one; else this update alone. */
    List<IncomingUpdate> album();

    /** The name of the scene that the sender is in. It may read the storage. */
    Optional<String> scene();

    /** The name of the step that the sender is at. It may read the storage. */
    Optional<String> step();

    /** Ends other sessions of this account. A handler ends its own by returning {@link Move#exit}. */
    Scenes scenes();

    /** The state of the sender's scene, if it is of the type. */
    <S> Optional<S> sceneState(Class<S> type);

    /** What the arguments are read from, as typed: for a command, what follows its name. */
    String argumentText();

    /** The name and the arguments of the button that was pressed; empty if the update is no press. */
    Optional<ButtonPayload> button();

    /** As {@link #read(Content.File, int)}, up to 20 MB, which is what Telegram's own server gives a bot. */
    default byte[] read(Content.File file) throws IOException {
        return read(file, 20 << 20);
    }

    /**
     * Downloads a user's file into memory. It blocks.
     *
     * @throws UserError naming the limit, if the file is longer; before any download where the platform tells its size
     * @throws IOException if the transfer breaks off
     */
    byte[] read(Content.File file, int maxBytes) throws IOException;

    /** The value of an argument that the running handler declares. */
    <T> T get(Argument<T> argument);

    /**
     * The message's {@link Content}, the platform's own update or client, or the bot's app data, by type.
     *
     * @throws IllegalArgumentException if there is none of that type
     */
    <T> T get(Class<T> type);

    /** The plugin whose handler runs. Not there yet for the bot's own middleware. */
    PluginContext plugin();

    /** Sends plain text to the update's chat, as {@link #reply(Reply)} does. */
    CompletableFuture<SentMessage> reply(String text);

    /**
     * Queues a message for the update's chat. The update is not finished before the message has been sent, or has been stored
     * because it must wait; so there is no need to wait for the future, which is as {@link Messenger#send}'s. A handler that
     * does wait for it holds up its chat for as long as a flood limit lasts.
     */
    CompletableFuture<SentMessage> reply(Reply message);

    /**
     * Queues a call of the platform's own API, such as Telegram's {@code SendDice}, in order with the replies and as safely.
     * The call is made as it is given, so it must name its chat and topic itself. But an answer to an update that only its
     * sender sees, such as an ephemeral command, is kept as private.
     *
     * @return the call's result
     * @throws IllegalArgumentException if it is no method of this update's platform, is faulty, or cannot be kept private
     */
    default CompletableFuture<Object> send(Object method) {
        return send(method, Object.class);
    }

    /** As {@link #send(Object)}, for a method whose result is of that type. */
    <T> CompletableFuture<T> send(Object method, Class<T> resultType);

    /** Begins a reply that the user sees while it is being written. */
    Draft draft();

    /**
     * Answers the press of a button now, with a short notice. Otherwise it is answered without one when the handler
     * ends. Only the first answer counts.
     */
    void answer(String notice);

    /** As {@link #answer}, with a notice that stays until the user closes it. */
    void alert(String notice);

    /** Shows the chat that the bot is typing, from now until the handler, or the future that it returns, has ended. */
    void showTyping();

    /**
     * The user's message, or the one whose button was pressed, to delete or edit.
     *
     * @throws IllegalStateException if the update has none
     */
    SentMessage message();

    /** The same for this update on every delivery, and different for every other: a key for idempotent work. */
    String key();

    /** Whether a handler may have run for this update before, in whole or in part. */
    boolean mayBeRepeat();

    /**
     * Cancels this sender's running handler in this chat, and tells whether there was one. Its thread is interrupted,
     * a future that it returned is cancelled, and its update counts as finished. Of use in an immediate handler.
     *
     * <p>If none runs, the sender's latest message or press that this update has overtaken is cancelled, and reaches
     * no handler. Payments, and updates that came after this one, are never cancelled.
     */
    boolean cancelRunning();

    /** Whether this handler was told to end: by a cancellation, its timeout, or the end of the drain. */
    boolean isCancelled();

    /** Sends as the account that received the update, to any of its chats. */
    Messenger messenger();

    /**
     * The lasting name of the account that received the update, such as {@code telegram:123456}. Chat and user ids mean something
     * only within it. Store it beside them, as in a scheduled event, and give it to {@code Bot.messenger} later.
     */
    default String account() {
        return platform() + ":" + accountId();
    }

    /** The platform's id for the account that received the update. */
    String accountId();

    /** A user's role in the update's chat. The first call for a user asks the platform, and blocks. A private chat has no roles. */
    MemberRole roleOf(String userId) throws Exception;
}
