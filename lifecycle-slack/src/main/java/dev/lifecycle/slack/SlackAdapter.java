package dev.lifecycle.slack;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.gson.JsonObject;
import com.slack.api.methods.Methods;
import com.slack.api.methods.MethodsClient;
import com.slack.api.methods.SlackApiResponse;
import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.bot.adapter.MemberRole;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.Preview;
import dev.lifecycle.bot.adapter.SendTerms;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.MessageFailed;
import dev.lifecycle.slack.internal.Arrivals;
import dev.lifecycle.slack.internal.MessageBlocks;
import dev.lifecycle.slack.internal.ResponseUrls;
import dev.lifecycle.slack.internal.SignedRequests;
import dev.lifecycle.slack.internal.SlackFiles;
import dev.lifecycle.slack.internal.SlackJson;
import dev.lifecycle.slack.internal.SlackPreview;
import dev.lifecycle.slack.internal.SlackSender;
import dev.lifecycle.slack.internal.SlackSettings;
import dev.lifecycle.slack.internal.SlackUpdate;
import dev.lifecycle.slack.internal.SocketMode;
import dev.lifecycle.slack.internal.WaitPolicy;
import dev.lifecycle.slack.internal.WebApi;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries a bot as one Slack app in one workspace. In a handler, {@code context.get} gives the SDK's {@link MethodsClient}, and the
 * update as the SDK's event or payload, or as a Gson {@code JsonObject}.
 */
public final class SlackAdapter implements Adapter {

    /** The platform's name in the hooks, and the default name of the adapter. */
    public static final String PLATFORM = "slack";

    private static final Logger log = LoggerFactory.getLogger(SlackAdapter.class);
    private static final int BUTTON_VALUE_BYTES = 2000;
    private static final Set<String> CHAT_GONE =
            Set.of("channel_not_found", "not_in_channel", "is_archived", "user_not_found", "user_disabled");

    private final String name;
    private final SlackSettings settings;
    private final ResponseUrls responseUrls = new ResponseUrls();
    private final Arrivals arrivals = new Arrivals(responseUrls);
    private final SignedRequests requests;
    private volatile SlackRequestListener listener = (method, status, nanos) -> {};
    private volatile boolean mounted;
    private volatile String teamId = "";
    private volatile @Nullable WebApi api;
    private volatile @Nullable SocketMode socket;

    /**
     * Creates one that makes no request before a bot is created with it.
     *
     * @throws SetupException if an option cannot be used
     */
    public SlackAdapter(SlackOptions options) {
        this.name = options.name;
        this.settings = new SlackSettings(
                options.appId,
                options.token,
                options.appToken,
                options.signingSecret,
                options.apiUrl,
                options.rateLimit);
        this.requests = new SignedRequests(options.signingSecret, arrivals);
    }

    /**
     * The SDK's client for this account. Its calls block, and pass by the outbox and the pacing.
     *
     * @throws IllegalStateException until a bot has been created with this adapter
     */
    public MethodsClient methods() {
        return api().methods();
    }

    /** The receiver that the caller promises to serve. It is empty unless the account receives by HTTP, which needs this call. */
    public Optional<SlackReceiver> mountReceiver() {
        mounted = true;
        return settings.receivesByHttp() ? Optional.of(requests) : Optional.empty();
    }

    /** Sets what hears each request, in place of an earlier listener. */
    public void onAttempt(SlackRequestListener given) {
        listener = given;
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
        return settings.appId();
    }

    @Override
    public boolean ordersThreadsApart() {
        return true;
    }

    @Override
    public boolean acknowledgesOnArrival() {
        return true;
    }

    @Override
    public void open(LifecycleBus bus) {
        if (api != null) {
            throw new SetupException("This SlackAdapter has already served a bot.", "Create a new one for each bot.");
        }
        api = new WebApi(settings, bus.clock(), (method, status, nanos) -> listener.attempted(method, status, nanos));
        requests.useClock(bus.clock());
        try {
            identify();
        } catch (SlackException | InterruptedIOException failure) {
            log.warn("The token of {} could not be checked yet: {}", name, failure.getMessage());
        }
    }

    private void identify() throws InterruptedIOException {
        JsonObject self =
                checking(api().call(Methods.AUTH_TEST, WaitPolicy.NEVER), "token", "the app's Bot User OAuth Token");
        arrivals.identify(SlackJson.text(self, "user_id"));
        teamId = SlackJson.text(self, "team_id");
    }

    private static JsonObject checking(CompletableFuture<JsonObject> call, String property, String rightValue)
            throws InterruptedIOException {
        try {
            return WebApi.resultOf(call);
        } catch (SlackException failure) {
            if (failure.kind() == SlackException.Kind.UNAUTHORIZED || failure.kind() == SlackException.Kind.REFUSED) {
                throw new SetupException(
                        "Slack rejected lifecycle.slack.%s: %s.".formatted(property, failure.error()),
                        "Set it to %s, and check lifecycle.slack.api-url.".formatted(rightValue));
            }
            throw failure;
        }
    }

    @Override
    public void connect(Set<String> updateTypes) throws InterruptedIOException {
        if (!updateTypes.isEmpty() && !settings.receivesBySocket() && !(settings.receivesByHttp() && mounted)) {
            throw new SetupException(
                    "The bot has handlers, and account " + name + " has no way to receive from Slack.",
                    "Set lifecycle.slack.app-token for Socket Mode. Or set lifecycle.slack.signing-secret in a web "
                            + "application; without Spring, also serve SlackAdapter.mountReceiver().");
        }
        if (teamId.isEmpty()) {
            identify();
        }
        arrivals.want(updateTypes);
        if (!updateTypes.isEmpty() && settings.receivesBySocket()) {
            checking(api().openConnection(WaitPolicy.NEVER), "app-token", "an app-level token with connections:write");
            socket = new SocketMode(api(), arrivals);
        }
    }

    @Override
    public void startReceiving(Intake intake) {
        SocketMode mode = socket;
        if (mode == null) {
            requests.deliverTo(intake);
            log.info("Receiving from Slack by HTTP");
            intake.online();
        } else {
            mode.start(intake);
        }
    }

    @Override
    public boolean isCatchingUp() {
        SocketMode mode = socket;
        return mode == null ? settings.receivesByHttp() && mounted && requests.isCatchingUp() : mode.isCatchingUp();
    }

    @Override
    public IncomingUpdate decode(byte[] payload) {
        return SlackUpdate.decode(payload);
    }

    @Override
    public CompletableFuture<SentMessage> send(OutgoingMessage message) {
        return sender().send(message, WaitPolicy.UNTIL_CANCELLED);
    }

    @Override
    public CompletableFuture<SentMessage> trySend(OutgoingMessage message, Duration patience) {
        return sender().send(message, new WaitPolicy(patience, null));
    }

    @Override
    public CompletableFuture<SentMessage> send(OutgoingMessage message, SendTerms terms) {
        return sender().send(message, WaitPolicy.of(terms));
    }

    @Override
    public void check(OutgoingMessage message, boolean edit) {
        MessageBlocks.check(message.content());
        SlackSender.checkPrivacy(message);
    }

    @Override
    public int buttonDataBytes() {
        return BUTTON_VALUE_BYTES;
    }

    @Override
    public CompletableFuture<SentMessage> edit(List<String> partIds, OutgoingMessage content, SendTerms terms) {
        return sender().edit(partIds, content, WaitPolicy.of(terms));
    }

    @Override
    public CompletableFuture<?> delete(
            Chat chat, List<String> partIds, @Nullable IncomingUpdate cause, SendTerms terms) {
        return sender().delete(partIds, WaitPolicy.of(terms));
    }

    @Override
    public MessageFailed.Reason reasonOf(Throwable failure) {
        if (!(failure instanceof SlackException refusal)) {
            return MessageFailed.Reason.REFUSED;
        }
        if (refusal.kind() == SlackException.Kind.UNKNOWN_FATE) {
            return MessageFailed.Reason.UNKNOWN_FATE;
        }
        return CHAT_GONE.contains(refusal.error()) ? MessageFailed.Reason.CHAT_GONE : MessageFailed.Reason.REFUSED;
    }

    @Override
    public String methodFor(OutgoingMessage message) {
        return SlackSender.methodFor(message);
    }

    @Override
    public CompletableFuture<?> answerPress(IncomingUpdate press, @Nullable String notice) {
        return notice == null || notice.isBlank() ? completedFuture(null) : sender().showNotice(press, notice);
    }

    @Override
    public Preview preview(Chat chat, IncomingUpdate cause, int draftId) {
        // A private answer cannot be edited, so it is shown only when it is complete.
        return cause.isEphemeralIn(chat)
                ? Adapter.super.preview(chat, cause, draftId)
                : new SlackPreview(api(), sender(), chat);
    }

    /** Slack's roles belong to the workspace. An admin of another workspace, who is met in a shared channel, has none here. */
    @Override
    public MemberRole roleOf(Chat chat, String userId) throws InterruptedIOException {
        JsonObject user = SlackJson.object(
                WebApi.resultOf(api().call(Methods.USERS_INFO, Map.of("user", userId), WaitPolicy.BRIEFLY)), "user");
        if (!SlackJson.text(user, "team_id").equals(teamId)) {
            return MemberRole.NONE;
        }
        if (SlackJson.isTrue(user, "is_owner")) {
            return MemberRole.CREATOR;
        }
        return SlackJson.isTrue(user, "is_admin") ? MemberRole.ADMIN : MemberRole.NONE;
    }

    @Override
    public InputStream openFile(Content.File file) throws IOException {
        return new SlackFiles(api()).open(file.id());
    }

    @Override
    public boolean isOutage(Throwable failure) {
        return failure instanceof SlackException outage
                && (outage.kind() == SlackException.Kind.UNREACHABLE
                        || outage.kind() == SlackException.Kind.UNAUTHORIZED);
    }

    @Override
    public CompletableFuture<?> whenReachable() {
        return api().call(Methods.AUTH_TEST, WaitPolicy.UNTIL_CANCELLED);
    }

    @Override
    public boolean isCallResult(Object value) {
        return value instanceof SlackApiResponse;
    }

    @Override
    public void stopReceiving() {
        requests.deliverTo(null);
        SocketMode mode = socket;
        if (mode != null) {
            mode.stop();
        }
    }

    @Override
    public void stop() {
        SocketMode mode = socket;
        if (mode != null) {
            mode.awaitClosed();
        }
    }

    @Override
    public void close() {
        stopReceiving();
        WebApi open = api;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public <T> @Nullable T unwrap(Class<T> type) {
        return type == MethodsClient.class ? type.cast(methods()) : Adapter.super.unwrap(type);
    }

    private SlackSender sender() {
        return new SlackSender(api(), responseUrls);
    }

    private WebApi api() {
        WebApi open = api;
        if (open == null) {
            throw new IllegalStateException("Adapter " + name + " is disabled, or no bot has been created with it");
        }
        return open;
    }
}
