package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Vertx;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One Slack app in one workspace, on loopback: the Web API, Socket Mode and signed requests. It follows Slack's documentation, and
 * refuses what that forbids. User 7 is {@code U7} with the direct messages {@code D7}, and group -9 is the channel {@code C9}. A
 * {@link BotMessage#source()} is the message's JSON. Thread-safe.
 */
public final class FakeSlack implements ChatDriver {

    static final String APP_ID = "A0TEST";
    static final String TEAM_ID = "T0TEST";
    static final String BOT_USER_ID = "U0BOT";
    static final String TOKEN = "xoxb-fake-bot-token";
    static final String APP_TOKEN = "xapp-fake-app-token";
    static final String SIGNING_SECRET = "fake-signing-secret";

    private final Vertx vertx = FakeTelegram.newVertx();
    private final SlackDelivery delivery = new SlackDelivery(vertx);
    private final SlackWorkspace workspace = new SlackWorkspace(delivery);
    private final SlackServer server = new SlackServer(workspace, delivery);
    private final AtomicLong lastId = new AtomicLong();
    private final String origin = "http://127.0.0.1:" + FakeTelegram.listen(vertx.getOrCreateContext(), server);

    private FakeSlack() {}

    /** Starts one that delivers in Socket Mode. What users do while no socket is open waits for one. */
    public static FakeSlack start() {
        return new FakeSlack();
    }

    /** The app's id. */
    public String appId() {
        return APP_ID;
    }

    /** The bot token. */
    public String token() {
        return TOKEN;
    }

    /** The app-level token. */
    public String appToken() {
        return APP_TOKEN;
    }

    /** What its requests are signed with. */
    public String signingSecret() {
        return SIGNING_SECRET;
    }

    /** The URL of its Web API. */
    public String apiUrl() {
        return origin + "/api/";
    }

    /** Delivers by signed requests to that URL from now on, one at a time. */
    public void deliverTo(URI requestUrl) {
        delivery.useHttp(requestUrl);
    }

    /** Answers with 429 from now on where a call exceeds Slack's rate limits. */
    public void enforceLimits() {
        server.enforceLimits();
    }

    /**
     * Fails the next call of the method that no earlier fault has claimed.
     *
     * @param status with 429 the caller is told to wait a second; with 0 the call has its effect and the connection is cut
     */
    public void failNext(String method, int status, String error) {
        server.failNext(method, status, error);
    }

    /** The arguments of each call of the method so far, also of those that failed. */
    public List<Map<String, String>> calls(String method) {
        return server.calls(method);
    }

    /** How many calls it has answered with 429. */
    public int rateLimited() {
        return server.rateLimited();
    }

    /** How many times it has delivered an event again. */
    public int retries() {
        return delivery.retries();
    }

    /** How many sockets are open. */
    public int openSockets() {
        return delivery.openSockets();
    }

    /** Asks the app to replace its socket, as Slack does every few hours. The old one stays in use until there is another. */
    public void renewSockets() {
        delivery.renew();
    }

    /** Closes every socket without a warning. */
    public void dropSockets() {
        delivery.drop();
    }

    /** Takes the app out of a channel, where its slash commands still work. */
    public void leave(long chatId) {
        workspace.leave(SlackWorkspace.channelOf(chatId));
    }

    /** Delivers an event of the Events API, given as the JSON of its {@code event} field. */
    public void push(String eventJson) {
        if (!(FakeJson.parse(eventJson) instanceof ObjectNode event)) {
            throw new IllegalArgumentException("Not a JSON object: " + eventJson);
        }
        delivery.addEvent(event);
    }

    /** Mentions the bot at the start of a message, which Slack reports twice. Gives the id of the thread that this begins. */
    public String mention(ChatUser user, String text) {
        ObjectNode message = message(user, text);
        message.put("text", "<@" + BOT_USER_ID + "> " + message.path("text").asText());
        delivery.addEvent(message);
        delivery.addEvent(message.deepCopy().put("type", "app_mention").without("channel_type"));
        return message.path("ts").asText();
    }

    /** Writes in a thread. */
    public void reply(ChatUser user, String thread, String text) {
        delivery.addEvent(message(user, text).put("thread_ts", thread));
    }

    /** Shares a file that is kept elsewhere, under that URL. */
    public void shareExternalFile(ChatUser user, URI url) {
        share(user, workspace.addFile("external", new byte[0], url.toString()));
    }

    @Override
    public String platform() {
        return "slack";
    }

    @Override
    public ChatLog chats() {
        return workspace.chats;
    }

    @Override
    public void send(ChatUser user, String text) {
        if (!text.startsWith("/")) {
            delivery.addEvent(message(user, text));
            return;
        }
        String[] words = text.split("\\s", 2);
        delivery.add(
                SlackDelivery.COMMAND,
                interaction(user)
                        .put("command", words[0])
                        .put("text", words.length < 2 ? "" : escape(words[1]))
                        .put("team_id", TEAM_ID)
                        .put("channel_id", SlackWorkspace.channelOf(user.chatId()))
                        .put("user_id", "U" + user.id())
                        .put("user_name", user.name()));
    }

    @Override
    public void press(ChatUser user, BotMessage message, int buttonIndex) {
        JsonNode shown = (JsonNode) message.source();
        JsonNode button = SlackRules.buttonsOf(shown.path("blocks")).get(buttonIndex);
        if (!button.has("value")) {
            throw new IllegalArgumentException(
                    "The button [" + message.buttons().get(buttonIndex) + "] is a link.");
        }
        ObjectNode press = interaction(user).put("type", "block_actions");
        press.putObject("user").put("id", "U" + user.id()).put("name", user.name());
        press.putObject("channel").put("id", SlackWorkspace.channelOf(user.chatId()));
        press.putArray("actions").add(button.<ObjectNode>deepCopy().put("action_ts", workspace.newTs()));
        press.putObject("container")
                .put("type", "message")
                .put("is_ephemeral", !shown.has("ts"))
                .put("message_ts", shown.has("ts") ? shown.path("ts").asText() : message.id() + ".000000");
        // Slack does not report a message that only one user sees.
        delivery.add(SlackDelivery.INTERACTION, shown.has("ts") ? press.<ObjectNode>set("message", shown) : press);
    }

    @Override
    public void sendDocument(ChatUser user, String fileName, byte[] content) {
        share(user, workspace.addFile(fileName, content, origin + "/files/"));
    }

    private void share(ChatUser user, JsonNode file) {
        ObjectNode message = message(user, "").put("subtype", "file_share");
        message.putArray("files").add(file);
        delivery.addEvent(message);
    }

    private ObjectNode message(ChatUser user, String text) {
        return FakeJson.object()
                .put("type", "message")
                .put("channel", SlackWorkspace.channelOf(user.chatId()))
                .put("channel_type", user.chatId() < 0 ? "channel" : "im")
                .put("user", "U" + user.id())
                .put("text", escape(text))
                .put("ts", workspace.newTs());
    }

    private ObjectNode interaction(ChatUser user) {
        long id = lastId.incrementAndGet();
        return FakeJson.object()
                .put("token", "fake-verification-token")
                .put("api_app_id", APP_ID)
                .put("trigger_id", "trigger." + id)
                .put("response_url", origin + "/respond/" + SlackWorkspace.channelOf(user.chatId()) + "/" + id);
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    @Override
    public boolean isIdle() {
        return delivery.isIdle();
    }

    @Override
    public void reset() {
        server.reset();
        delivery.reset();
        workspace.reset();
    }

    @Override
    public Map<String, Object> properties() {
        return Map.of(
                "lifecycle.slack.app-id", APP_ID,
                "lifecycle.slack.token", TOKEN,
                "lifecycle.slack.app-token", APP_TOKEN,
                "lifecycle.slack.signing-secret", "",
                "lifecycle.slack.api-url", apiUrl());
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    /** Starts one for a {@link LifecycleTest} whose application has {@code lifecycle.slack.token}. */
    public static final class Factory implements ChatDriverFactory {

        @Override
        public Optional<ChatDriver> start(Function<String, @Nullable String> properties) {
            String token = properties.apply("lifecycle.slack.token");
            boolean hasAdapter = Factory.class.getResource("/dev/lifecycle/slack/SlackAdapter.class") != null;
            return hasAdapter && token != null && !token.isBlank() ? Optional.of(new FakeSlack()) : Optional.empty();
        }
    }
}
