package dev.lifecycle.bot.internal.run;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.MemberRole;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.PluginContext;
import dev.lifecycle.bot.handler.Scenes;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.SceneEvent;
import dev.lifecycle.bot.internal.plugins.DefaultPluginContext;
import dev.lifecycle.bot.internal.plugins.PluginSlot;
import dev.lifecycle.bot.internal.routing.ActiveStep;
import dev.lifecycle.bot.internal.routing.HandlerMatch;
import dev.lifecycle.bot.internal.routing.StepFinder;
import dev.lifecycle.bot.internal.scenes.SceneSession;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.time.LifecycleClock;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The context that the bot gives to the middleware and handlers of one update. */
final class DefaultUpdateContext implements UpdateContext {

    final Replies replies;
    final SceneSession session;

    /** How many actions of scenes have led to this context. */
    final int actionsInARow;

    // The fields that are not final are set before the handler that reads them starts.
    List<Object> values = List.of();

    @Nullable
    List<IncomingUpdate> album;

    private final AccountHandlers account;
    private final Delivery delivery;
    private final @Nullable Sender member;
    private List<SceneSession> membersSessions = List.of();
    private @Nullable HandlerMatch target;
    private @Nullable PluginContext plugin;

    /** By user id. {@code /help} asks the policies of every command, which must not cost a call each. */
    private volatile Map<String, MemberRole> roles = Map.of();

    DefaultUpdateContext(AccountHandlers account, Delivery delivery, Replies replies) {
        this(account, delivery, replies, account.sessionOf(delivery, null), null, 0);
    }

    private DefaultUpdateContext(
            AccountHandlers account,
            Delivery delivery,
            Replies replies,
            SceneSession session,
            @Nullable Sender member,
            int actionsInARow) {
        this.account = account;
        this.delivery = delivery;
        this.replies = replies;
        this.session = session;
        this.member = member;
        this.actionsInARow = actionsInARow;
    }

    /** The context of a scene's action that this one's handler has led to. */
    DefaultUpdateContext forAction() {
        return new DefaultUpdateContext(account, delivery, replies, session, member, actionsInARow + 1);
    }

    /** The context of a join's handler, whose sender is the new member. */
    DefaultUpdateContext forMember(Sender joined) {
        Sender sender = update().sender();
        if (sender != null && sender.id().equals(joined.id())) {
            return this;
        }
        SceneSession theirs = account.sessionOf(delivery, joined);
        membersSessions =
                Stream.concat(membersSessions.stream(), Stream.of(theirs)).toList();
        return new DefaultUpdateContext(account, delivery, replies, theirs, joined, 0);
    }

    void saveSessions() {
        session.save();
        membersSessions.forEach(SceneSession::save);
    }

    /** Has the lifetime of the saved sessions start only when the chat's stored messages have gone. It may block. */
    void holdSessionsForQuestion() {
        Stream.concat(Stream.of(session), membersSessions.stream())
                .map(SceneSession::holdForQuestion)
                .filter(Objects::nonNull)
                .forEach(asked ->
                        delivery.stageWithFinish(account.outbox().store().afterMessagesOf(chat(), asked)));
    }

    /** As {@link StepFinder#claim}. */
    @Nullable
    ActiveStep claim(Predicate<ActiveStep> takes, boolean orAnonymous) {
        return session.claim(takes, orAnonymous ? this::isFromAdmin : null);
    }

    private boolean isFromAdmin() {
        try {
            return roleOf(sender().id()) != MemberRole.NONE;
        } catch (Exception failure) {
            throw new IllegalStateException("Could not find out whether the press is an admin's", failure);
        }
    }

    /** Whether the running handler is that plugin's. */
    boolean isIn(PluginSlot slot) {
        return target != null && target.slot().equals(slot);
    }

    @Override
    public IncomingUpdate update() {
        return delivery.update();
    }

    @Override
    public String platform() {
        return account.adapter().platform();
    }

    @Override
    public String text() {
        return Objects.requireNonNullElse(update().text(), "");
    }

    @Override
    public Chat chat() {
        return present(update().chat(), "chat");
    }

    @Override
    public Sender sender() {
        return member == null ? present(update().sender(), "sender") : member;
    }

    @Override
    public @Nullable String language() {
        Sender sender = member == null ? update().sender() : member;
        if (sender == null) {
            return null;
        }
        String chosen = account.translator().chosenBy(sender.id(), update().chat());
        return chosen == null ? sender.language() : chosen;
    }

    @Override
    public String translate(String key, Object... arguments) {
        return account.translator().translate(language(), key, arguments);
    }

    @Override
    public List<IncomingUpdate> album() {
        return album == null || target == null || !target.trigger().album() ? List.of(update()) : album;
    }

    @Override
    public Optional<String> scene() {
        return Optional.ofNullable(session.current())
                .map(current -> current.entry().scene().name());
    }

    @Override
    public Optional<String> step() {
        return Optional.ofNullable(session.current())
                .map(current -> current.step().name());
    }

    @Override
    public Scenes scenes() {
        return account.scenes();
    }

    @Override
    public Optional<ButtonPayload> button() {
        return Optional.ofNullable(replies.press.payload());
    }

    @Override
    public byte[] read(Content.File file, int maxBytes) throws IOException {
        return FileReading.read(account.adapter(), file, maxBytes, this);
    }

    @Override
    public <S> Optional<S> sceneState(Class<S> type) {
        return Optional.ofNullable(session.current())
                .map(ActiveStep::state)
                .filter(type::isInstance)
                .map(type::cast);
    }

    @Override
    public String argumentText() {
        return target == null ? "" : target.typed();
    }

    @Override
    @SuppressWarnings("unchecked") // The binder read the value as the argument's type.
    public <T> T get(Argument<T> argument) {
        int index = target == null ? -1 : target.trigger().arguments().indexOf(argument);
        if (index < 0) {
            throw new IllegalArgumentException("The running handler does not declare the argument " + argument);
        }
        return (T) values.get(index);
    }

    @Override
    public <T> T get(Class<T> type) {
        Content content = Content.class.isAssignableFrom(type) ? update().content() : null;
        T found = type.isInstance(content) ? type.cast(content) : update().unwrap(type);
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

    @Override
    public PluginContext plugin() {
        PluginContext running = present(plugin, "plugin yet");
        return running instanceof DefaultPluginContext own ? own.sendingThrough(messenger()) : running;
    }

    @Override
    public Messenger messenger() {
        return account.outbox().messengerFor(SceneEvent.answered(update()));
    }

    @Override
    public CompletableFuture<SentMessage> reply(String text) {
        return reply(Reply.text(text));
    }

    @Override
    public CompletableFuture<SentMessage> reply(Reply message) {
        return replies.sendAwaited(session.withStepTokens(message));
    }

    @Override
    public <T> CompletableFuture<T> send(Object method, Class<T> resultType) {
        return replies.call(method, resultType);
    }

    @Override
    public DefaultDraft draft() {
        return replies.newDraft();
    }

    @Override
    public void answer(String notice) {
        replies.answerPress(notice);
    }

    @Override
    public void alert(String notice) {
        replies.alert(notice);
    }

    @Override
    public void showTyping() {
        Chat chat = update().chat();
        if (chat != null) {
            replies.typing.start(chat, SceneEvent.answered(update()));
        }
    }

    @Override
    public SentMessage message() {
        String id = present(update().messageId(), "message");
        return account.outbox().handleOf(replies.chat(), () -> id, update());
    }

    @Override
    public String key() {
        return Inbox.accountOf(account.adapter()) + ":" + update().id() + (member == null ? "" : ":" + member.id());
    }

    @Override
    public boolean mayBeRepeat() {
        return delivery.mayBeRepeat();
    }

    @Override
    public boolean cancelRunning() {
        return delivery.cancelOthers();
    }

    @Override
    public boolean isCancelled() {
        return delivery.interruption() != null;
    }

    void aimAt(HandlerMatch next) {
        target = next;
        plugin = next.slot().context;
    }

    /** Changes what {@link #plugin} gives, and gives what it gave before. */
    @Nullable
    PluginContext swapPlugin(@Nullable PluginContext next) {
        PluginContext before = plugin;
        plugin = next;
        return before;
    }

    /** A failure over a remark in a group, or over a notice, is nothing that anyone there waits to hear about. */
    boolean isTalkingToBot() {
        Chat chat = update().chat();
        return isAddressed()
                || replies.isForPress()
                || (update().chat() == null && update().replyTarget() != null)
                || (IncomingUpdate.MESSAGE.equals(update().type()) && chat != null && chat.type() == Chat.Type.PRIVATE);
    }

    /** When the message was sent, where the platform tells, and else when the update arrived; by {@link #clock}. */
    long sentAtMillis() {
        long arrived = delivery.row().receivedAtMillis();
        IncomingUpdate.MessageStamp stamp = replies.isForPress() ? null : update().messageStamp();
        if (stamp == null) {
            return arrived;
        }
        // The platform counts whole seconds of the real time, which a test's clock can be ahead of.
        long ahead = clock().millis() - LifecycleClock.system().millis();
        return Math.min(arrived, stamp.changedAtSeconds() * 1000 + 999 + ahead);
    }

    /** What an earlier update of the account has {@linkplain #keepNote kept} under the key, unless that has expired. */
    @Nullable
    String noteUnder(String key) {
        return account.sessions().noteUnder(key, delivery, clock().instant());
    }

    /** Keeps JSON for later updates. They see it at once, and it commits with this update's finish. */
    void keepNote(String key, String json, Instant until) {
        delivery.changeSessions(List.of(new SessionChange(key, new Session("", "", json, until))), Map.of(), true);
    }

    LifecycleClock clock() {
        return account.bus().clock();
    }

    /** Whether the update has reached a command or a scene. */
    boolean isAddressed() {
        return target != null && (target.trigger().kind() == Trigger.Kind.COMMAND || target.isInScene());
    }

    @Override
    public String accountId() {
        return account.adapter().accountId();
    }

    @Override
    public MemberRole roleOf(String userId) throws Exception {
        if (chat().type() == Chat.Type.PRIVATE) {
            return MemberRole.NONE;
        }
        MemberRole role = roles.get(userId);
        if (role == null) {
            role = account.adapter().roleOf(chat(), userId);
            Map<String, MemberRole> more = new HashMap<>(roles);
            more.put(userId, role);
            roles = more;
        }
        return role;
    }

    private <T> T present(@Nullable T value, String what) {
        if (value == null) {
            throw new IllegalStateException("This " + update().type() + " update has no " + what);
        }
        return value;
    }
}
