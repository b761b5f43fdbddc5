package dev.lifecycle.bot.handler;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.MemberRole;
import dev.lifecycle.bot.i18n.Translator;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.message.SentMessage;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One update as its middleware and handlers see it, on any platform. Usable from any thread. */
public final class UpdateContext {

    final Replies replies;
    final Dialogue dialogue;

    // These are set before the handler that reads them starts.
    List<Object> values = List.of();

    @Nullable
    List<IncomingUpdate> album;

    private final AccountHandlers account;
    private final Delivery delivery;
    private @Nullable Target target;
    private @Nullable PluginContext plugin;

    UpdateContext(AccountHandlers account, Delivery delivery, Replies replies) {
        this.account = account;
        this.delivery = delivery;
        this.replies = replies;
        this.dialogue = new Dialogue(account, delivery);
    }

    /** The update in platform-neutral terms, where chat, sender and text may each be null. */
    public IncomingUpdate update() {
        return delivery.update();
    }

    /** The platform that it came from, such as {@code telegram}. */
    public String platform() {
        return account.adapter().platform();
    }

    /** The text or caption; empty if there is none. */
    public String text() {
        return Objects.requireNonNullElse(update().text(), "");
    }

    /**
     * Where it happened.
     *
     * @throws IllegalStateException for an update with no chat, such as an inline query
     */
    public Chat chat() {
        return replies.chat();
    }

    /**
     * Who caused it.
     *
     * @throws IllegalStateException for an update with no sender, such as a poll's result
     */
    public Sender sender() {
        return present(update().sender(), "sender");
    }

    /** The sender's language as an IETF tag, where the platform tells. */
    public @Nullable String language() {
        Sender sender = update().sender();
        return sender == null ? null : sender.language();
    }

    /** The text with that key in the sender's language, as {@link Translator#translate} finds it. */
    public String translate(String key, Object... arguments) {
        return account.translator().translate(language(), key, arguments);
    }

    /** The items of the album, for a handler that takes one; else this update alone. */
    public List<IncomingUpdate> album() {
        return album == null || target == null || !target.trigger().album ? List.of(update()) : album;
    }

    /** The name of the scene that the sender is in. It may read the storage. */
    public Optional<String> scene() {
        return Optional.ofNullable(dialogue.current())
                .map(current -> current.entry().scene().name);
    }

    /** That scene's state, if it is of the type. */
    public <S> Optional<S> sceneState(Class<S> type) {
        return Optional.ofNullable(dialogue.current())
                .map(Dialogue.Current::state)
                .filter(type::isInstance)
                .map(type::cast);
    }

    /** What the arguments are read from, as typed: for a command, what follows its name. */
    public String argumentText() {
        return target == null ? "" : target.typed();
    }

    /** The value of an argument that the running handler declares. */
    @SuppressWarnings("unchecked") // The binder read the value as the argument's type.
    public <T> T get(Argument<T> argument) {
        int index = target == null ? -1 : target.trigger().arguments.indexOf(argument);
        if (index < 0) {
            throw new IllegalArgumentException("The running handler does not declare the argument " + argument);
        }
        return (T) values.get(index);
    }

    /**
     * The platform's own update or client, or the bot's app data, by type.
     *
     * @throws IllegalArgumentException if there is none of that type
     */
    public <T> T get(Class<T> type) {
        T found = update().unwrap(type);
        if (found == null) {
            found = account.adapter().unwrap(type);
        }
        if (found != null) {
            return found;
        }
        return account.settings().appData().stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("Neither the %s update, its adapter nor the app data is a %s"
                                .formatted(platform(), type.getName())));
    }

    /** The plugin whose handler runs. Not there yet for the bot's own middleware. */
    public PluginContext plugin() {
        return present(plugin, "plugin yet");
    }

    /** Sends plain text to the update's chat, as {@link #reply(Reply)} does. */
    public CompletableFuture<SentMessage> reply(String text) {
        return reply(Reply.text(text));
    }

    /**
     * Queues a message for the update's chat. The update is not finished, and its chat's next one does not start,
     * before the message has been sent or refused; so there is no need to wait for the future.
     */
    public CompletableFuture<SentMessage> reply(Reply message) {
        return account.outbox().forUser(replies.send(message));
    }

    /** Begins a reply that the user sees while it is being written. */
    public Draft draft() {
        return replies.newDraft();
    }

    /**
     * Answers the press of a button now, with a short notice. Otherwise it is answered without one when the handler
     * ends. Only the first answer counts.
     */
    public void answer(String notice) {
        replies.answerPress(notice);
    }

    /** The same for this update on every delivery, and different for every other: a key for idempotent work. */
    public String key() {
        return Inbox.accountOf(account.adapter()) + ":" + update().id();
    }

    /** Whether a handler may have run for this update before, in whole or in part. */
    public boolean mayBeRepeat() {
        return delivery.mayBeRepeat();
    }

    /**
     * Cancels this sender's running handler in this chat, and tells whether there was one. Its thread is interrupted,
     * a future that it returned is cancelled, and its update counts as finished. Of use in an immediate handler.
     *
     * <p>If none runs, the sender's latest message or press that this update has overtaken is cancelled, and reaches
     * no handler. Payments, and updates that came after this one, are never cancelled.
     */
    public boolean cancelRunning() {
        return delivery.cancelOthers();
    }

    /** Whether this handler was told to end: by a cancellation, its timeout, or the end of the drain. */
    public boolean isCancelled() {
        return delivery.interruption() != null;
    }

    void aimAt(Target next) {
        target = next;
        plugin = next.slot().context;
    }

    /** Whether the update has reached a command or a scene. */
    boolean isAddressed() {
        return target != null
                && (target.trigger().kind == Trigger.Kind.COMMAND || target.trigger().kind == Trigger.Kind.STEP);
    }

    @SuppressWarnings("NullAway") // A scene that was entered without state gives its steps null.
    <S> S stateOfStep(Class<S> type) {
        return sceneState(type).orElse(null);
    }

    String accountId() {
        return account.adapter().accountId();
    }

    MemberRole roleOf(String userId) throws Exception {
        return chat().type() == Chat.Type.PRIVATE
                ? MemberRole.NONE
                : account.adapter().roleOf(chat(), userId);
    }

    private <T> T present(@Nullable T value, String what) {
        if (value == null) {
            throw new IllegalStateException("This " + update().type() + " update has no " + what);
        }
        return value;
    }
}
