package dev.lifecycle.telegram;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.CallSender;
import dev.lifecycle.bot.adapter.CommandList;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.bot.adapter.MemberRole;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.Preview;
import dev.lifecycle.bot.adapter.SendTerms;
import dev.lifecycle.bot.internal.monitor.UpdateScope;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.bot.monitor.BotMonitor;
import dev.lifecycle.bot.monitor.Span;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.MessageFailed;
import dev.lifecycle.telegram.client.AttemptListener;
import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.telegram.client.TelegramApi;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.telegram.internal.BlockingCalls;
import dev.lifecycle.telegram.internal.CommandMenuPublisher;
import dev.lifecycle.telegram.internal.InitDataCheck;
import dev.lifecycle.telegram.internal.MessageChecks;
import dev.lifecycle.telegram.internal.MessageSender;
import dev.lifecycle.telegram.internal.Poller;
import dev.lifecycle.telegram.internal.SendFailures;
import dev.lifecycle.telegram.internal.TelegramCalls;
import dev.lifecycle.telegram.internal.TelegramPreview;
import dev.lifecycle.telegram.internal.TelegramUpdate;
import dev.lifecycle.telegram.internal.TracedApi;
import dev.lifecycle.telegram.internal.UpdateReader;
import dev.lifecycle.telegram.internal.UpdateSource;
import dev.lifecycle.telegram.internal.UpdateTypes;
import dev.lifecycle.telegram.internal.WebhookSource;
import dev.lifecycle.telegram.internal.client.BotApiClient;
import dev.lifecycle.telegram.internal.client.CallPolicy;
import dev.lifecycle.telegram.internal.client.ClientSettings;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import dev.lifecycle.time.LifecycleClock;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.telegram.telegrambots.meta.api.interfaces.BotApiObject;
import org.telegram.telegrambots.meta.api.methods.updates.Close;
import org.telegram.telegrambots.meta.api.methods.updates.DeleteWebhook;

/**
 * Carries a bot on one Telegram account. In a handler, {@code context.get} gives the {@link TelegramApi}, the {@code
 * telegrambots-meta} {@code Update}, or the object in it, such as its {@code Message}.
 */
public final class TelegramAdapter implements Adapter {

    /** The platform's name in the hooks, and the default name of the adapter. */
    public static final String PLATFORM = "telegram";

    private static final Logger log = LoggerFactory.getLogger(TelegramAdapter.class);

    private static final int LONGEST_NOTICE = 200;

    private final ClientSettings settings;
    private final String name;
    private final String botId;
    private final boolean failFast;
    private final UpdateSource source;
    private final TracedApi api = new TracedApi(this::client, this::beginCall, null);
    private volatile LifecycleClock clock = LifecycleClock.system();
    private volatile BotMonitor monitor = new BotMonitor() {};
    private volatile @Nullable BotApiClient client;
    private volatile Set<String> usernames = Set.of();
    private volatile boolean hearsAllGroupMessages = true;
    private volatile boolean canJoinGroups = true;

    /**
     * Creates one that makes no request before a bot is created with it.
     *
     * @throws SetupException if an option cannot be used
     */
    public TelegramAdapter(TelegramOptions options) {
        this.settings = ClientSettings.of(options.client);
        this.name = options.name;
        this.botId = Long.toString(settings.botId());
        this.failFast = options.failFast;
        WebhookOptions webhook = options.webhook;
        this.source = webhook == null
                ? new Poller(name, settings, options.pollTimeout, options.deleteWebhook)
                : new WebhookSource(
                        name,
                        settings,
                        webhook.url,
                        webhook.path,
                        webhook.secret,
                        webhook.certificate,
                        webhook.maxConnections);
    }

    /** Creates one that polls, with the default options. */
    public TelegramAdapter(ClientOptions client) {
        this(new TelegramOptions(client));
    }

    /**
     * The account's Bot API. It works from the bot's creation to its close; before that, a call throws an {@link
     * IllegalStateException}.
     */
    public TelegramApi api() {
        return api;
    }

    /**
     * The links that open this bot.
     *
     * @throws IllegalStateException until Telegram has told the bot's username, which is normally at the bot's creation
     */
    public DeepLinks deepLinks() {
        return new DeepLinks(usernames.stream()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The username of " + name + " is not known yet")));
    }

    /**
     * Checks what a Mini App has sent as its {@code Telegram.WebApp.initData}. It makes no request.
     *
     * @param maxAge how long after the app was opened its data is accepted. Whoever has the data can act as the user.
     * @throws InitData.RejectedException if it is malformed, not signed for this bot, or too old
     */
    public InitData checkInitData(String initData, Duration maxAge) {
        return InitDataCheck.check(initData, maxAge, settings, clock.instant());
    }

    /** The receiver that the caller promises to serve; empty when polling. Without this call a webhook bot cannot start. */
    public Optional<WebhookReceiver> mountWebhook() {
        return source instanceof WebhookSource webhook ? Optional.of(webhook.mount()) : Optional.empty();
    }

    /** Has the listener hear each request's end from now on, for meters. Does nothing while the adapter is disabled. */
    public void onAttempt(AttemptListener listener) {
        BotApiClient open = client;
        if (open != null) {
            open.onAttempt(listener);
        }
    }

    @Override
    public String platform() {
        return PLATFORM;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String accountId() {
        return botId;
    }

    @Override
    public Set<String> usernames() {
        return usernames;
    }

    @Override
    public void monitorCalls(BotMonitor given) {
        monitor = given;
    }

    private Span beginCall(String method) {
        return monitor.callBegan(name, method);
    }

    @Override
    public void open(LifecycleBus bus) {
        if (client != null) {
            throw new SetupException(
                    "This TelegramAdapter has already served a bot.", "Create a new one for each bot.");
        }
        clock = bus.clock();
        client = new BotApiClient(settings, bus);
        try {
            identify();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while checking the token", interrupted);
        } catch (TelegramException | UncheckedIOException failure) {
            if (failFast) {
                throw new SetupException(
                        "%s.token could not be checked: %s.".formatted(settings.propertyPrefix(), failure.getMessage()),
                        "Check the network, %1$s.api-url and %1$s.proxy. To start anyway and keep trying, set %1$s.fail-fast=false."
                                .formatted(settings.propertyPrefix()));
            }
            log.warn("The token of {} could not be checked yet: {}", name, failure.getMessage());
        }
    }

    private void identify() throws InterruptedException {
        JsonNode me;
        try {
            me = new BlockingCalls(client()).result("getMe", TelegramJson.parameters());
        } catch (TelegramException failure) {
            if (Set.of(401, 404, 421).contains(failure.errorCode())) {
                throw new SetupException(
                        "Telegram rejected %s.token: %s.".formatted(settings.propertyPrefix(), failure.getMessage()),
                        "Set it to the token that @BotFather gives for your bot."
                                + (failure.errorCode() == 404
                                        ? " Check " + settings.propertyPrefix() + ".api-url too."
                                        : ""));
            }
            throw failure;
        }
        // The main name comes first, for links.
        Set<String> names = new LinkedHashSet<>(Set.of(me.path("username").asText()));
        me.path("active_usernames").forEach(other -> names.add(other.asText()));
        hearsAllGroupMessages = me.path("can_read_all_group_messages").asBoolean(true);
        canJoinGroups = me.path("can_join_groups").asBoolean(true);
        usernames = Collections.unmodifiableSet(names);
    }

    @Override
    public void connect(Set<String> updateTypes) throws InterruptedException {
        if (!updateTypes.isEmpty() && source instanceof WebhookSource webhook) {
            webhook.requireMounted();
        }
        if (usernames.isEmpty()) {
            identify();
        }
        if (updateTypes.isEmpty()) {
            return;
        }
        Set<String> wanted = UpdateTypes.onTheWire(updateTypes);
        wanted.stream()
                .filter(type -> !UpdateTypes.isKnown(type))
                .forEach(type ->
                        log.warn("'{}' is no Telegram update type known here; if misspelt, none will come", type));
        source.connect(new BlockingCalls(client()), wanted);
    }

    @Override
    public void startReceiving(Intake intake) {
        source.start(intake);
    }

    @Override
    public boolean isCatchingUp() {
        return source.isCatchingUp();
    }

    @Override
    public IncomingUpdate decode(byte[] payload) throws IOException {
        return UpdateReader.single(payload);
    }

    @Override
    public CompletableFuture<SentMessage> send(OutgoingMessage message) {
        return new MessageSender(client()).send(message);
    }

    @Override
    public CompletableFuture<SentMessage> trySend(OutgoingMessage message, Duration patience) {
        return new MessageSender(client()).sendOrDefer(message, CallPolicy.unlessDelayedBeyond(patience));
    }

    @Override
    public CompletableFuture<SentMessage> send(OutgoingMessage message, SendTerms terms) {
        return new MessageSender(client()).sendOrDefer(message, CallPolicy.of(terms));
    }

    @Override
    public void check(OutgoingMessage message, boolean edit) {
        MessageChecks.check(message, edit);
    }

    @Override
    public void checkDeletionAfter(Duration time) {
        MessageChecks.checkDeletionAfter(time);
    }

    @Override
    public CompletableFuture<SentMessage> edit(List<String> partIds, OutgoingMessage content, SendTerms terms) {
        return new MessageSender(client()).edit(partIds, content, CallPolicy.of(terms));
    }

    @Override
    public CompletableFuture<?> delete(
            Chat chat, List<String> partIds, @Nullable IncomingUpdate cause, SendTerms terms) {
        return new MessageSender(client()).delete(chat, partIds, cause, CallPolicy.of(terms));
    }

    @Override
    public CompletableFuture<?> showTyping(Chat chat, @Nullable IncomingUpdate cause) {
        return new MessageSender(client()).showTyping(chat, cause);
    }

    @Override
    public MessageFailed.Reason reasonOf(Throwable failure) {
        return SendFailures.reasonOf(failure);
    }

    @Override
    public CallSender calls() {
        return new TelegramCalls(client());
    }

    @Override
    public String methodFor(OutgoingMessage message) {
        return MessageSender.methodFor(message);
    }

    @Override
    public CompletableFuture<?> answerPress(IncomingUpdate press, @Nullable String notice) {
        return answer(press, notice, TelegramJson.parameters());
    }

    @Override
    public CompletableFuture<?> alert(IncomingUpdate press, String notice) {
        return answer(press, notice, TelegramJson.parameters().put("show_alert", true));
    }

    private CompletableFuture<?> answer(IncomingUpdate press, @Nullable String notice, ObjectNode parameters) {
        parameters.put("callback_query_id", ((TelegramUpdate) press).pressId);
        if (notice != null) {
            parameters.put("text", Text.of(notice).split(LONGEST_NOTICE).get(0).toString());
        }
        return client().deliver("answerCallbackQuery", TelegramJson.bytes(parameters));
    }

    @Override
    public Preview preview(Chat chat, IncomingUpdate cause, int draftId) {
        return new TelegramPreview(new MessageSender(client()), chat, cause, draftId);
    }

    @Override
    public boolean writesAnonymously(Chat chat, String userId) throws InterruptedException {
        return memberOf(chat, userId).path("is_anonymous").asBoolean();
    }

    private JsonNode memberOf(Chat chat, String userId) throws InterruptedException {
        ObjectNode parameters =
                TelegramJson.parameters().put("chat_id", chat.id()).put("user_id", Long.parseLong(userId));
        return beginCall("getChatMember").during(() -> new BlockingCalls(client()).result("getChatMember", parameters));
    }

    @Override
    public MemberRole roleOf(Chat chat, String userId) throws InterruptedException {
        return switch (memberOf(chat, userId).required("status").asText()) {
            case "creator" -> MemberRole.CREATOR;
            case "administrator" -> MemberRole.ADMIN;
            default -> MemberRole.NONE;
        };
    }

    @Override
    public InputStream openFile(Content.File file) {
        return api.download(file.id());
    }

    @Override
    public boolean hearsAllGroupMessages() {
        return hearsAllGroupMessages;
    }

    @Override
    public boolean canJoinGroups() {
        return canJoinGroups;
    }

    @Override
    public CompletableFuture<?> publishMenus(List<CommandList> lists) {
        return CommandMenuPublisher.publish(client(), lists);
    }

    @Override
    public boolean isOutage(Throwable failure) {
        return failure instanceof TelegramException.Unreachable || failure instanceof TelegramException.Unauthorized;
    }

    @Override
    public boolean isCallResult(Object value) {
        return value instanceof List<?> list
                ? list.stream().allMatch(BotApiObject.class::isInstance)
                : value instanceof BotApiObject;
    }

    @Override
    public CompletableFuture<?> whenReachable() {
        return client().deliver("getMe", TelegramJson.bytes(TelegramJson.parameters()));
    }

    @Override
    public void shareLimits(int processes) {
        client().shareLimits(processes);
    }

    @Override
    public void stopReceiving() {
        source.stopReceiving();
    }

    @Override
    public void stop() {
        source.stop();
    }

    @Override
    public void closeRemote() {
        client().execute(new Close());
    }

    @Override
    public void closeWebhook() {
        client().execute(new DeleteWebhook());
    }

    @Override
    public void close() {
        source.stopReceiving();
        BotApiClient open = client;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public <T> @Nullable T unwrap(Class<T> type) {
        if (type != TelegramApi.class) {
            return Adapter.super.unwrap(type);
        }
        UpdateScope update = UpdateScope.current();
        return type.cast(update == null ? api : api.within(update));
    }

    private BotApiClient client() {
        BotApiClient open = client;
        if (open == null) {
            throw new IllegalStateException("Adapter " + name + " is disabled, or no bot has been created with it");
        }
        return open;
    }
}
