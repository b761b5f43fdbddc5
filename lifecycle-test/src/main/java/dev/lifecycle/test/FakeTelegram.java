package dev.lifecycle.test;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.time.LifecycleClock;
import io.netty.util.ResourceLeakDetector;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Bot API server for one bot, on a free port of 127.0.0.1. Thread-safe.
 *
 * <p>It keeps Telegram's rules for offsets, long polls and their throttles, {@code allowed_updates}, conflicts,
 * webhooks (loopback URLs only), message limits and files. Sends and edits answer a message, {@code getChatMember} a
 * member or an admin, and methods that only act answer {@code true}. Other queries get a 404: {@link #intercept} them.
 *
 * <p>It refuses the buttons, albums, edits and deletions that Telegram refuses. A message that it has never seen allows any edit.
 *
 * <p>A press or an ephemeral message can be answered for 15 seconds. A chat takes 20 drafts and chat actions in 5
 * seconds, and 40 in 30.
 *
 * <p>Unlike Telegram it numbers updates from 1, never lets them expire or overflow, parses no markup and has no flood
 * limit for messages.
 */
public final class FakeTelegram implements AutoCloseable {

    private static final Duration FIRST_POLL = Duration.ofSeconds(10);

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Vertx vertx = newVertx();
    private final UpdateQueue updates = new UpdateQueue();
    private final Polling polling = new Polling(vertx, updates);
    private final Transcript transcript = new Transcript();
    private final StoredFiles files = new StoredFiles();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final String token;
    private final String username;
    private final Messages messages;
    private final Members members;
    private final TimeLimits limits;
    private final FrontEnd frontEnd;
    private final URI apiUrl;

    private FakeTelegram(long botId, String username) {
        this.token = botId + ":FAKE-token_for-tests-only-000000000";
        this.username = username;
        ObjectNode bot = Messages.user(botId)
                .put("is_bot", true)
                .put("first_name", "Test Bot")
                .put("username", username);
        this.messages = new Messages(bot, transcript, files);
        this.members = new Members(bot);
        Context loop = vertx.getOrCreateContext();
        var api = new BotApi(loop, members, updates, polling, messages, files, transcript);
        this.limits = api.limits();
        this.frontEnd = new FrontEnd(loop, token, transcript, api);
        this.apiUrl = URI.create("http://127.0.0.1:" + listen(loop, frontEnd));
    }

    /** Starts a server for the bot {@code @test_bot}. */
    public static FakeTelegram start() {
        return start(123456, "test_bot");
    }

    /** Starts a server for that bot; the username has no {@code @}. */
    public static FakeTelegram start(long botId, String username) {
        return new FakeTelegram(botId, username);
    }

    /** Plays this server's users in the terms that all platforms share. Closing it closes the server. */
    public ChatDriver driver() {
        return new TelegramDriver(this, false);
    }

    /** The only token that this server accepts. */
    public String token() {
        return token;
    }

    /** What to give the bot as its API URL. */
    public URI apiUrl() {
        return apiUrl;
    }

    /** The bot's username, without {@code @}. */
    public String username() {
        return username;
    }

    /** As {@link #say(long, long, String)}, from the private chat's own user, or in a group from user 1. */
    public long say(long chatId, String text) {
        return say(chatId, chatId < 0 ? 1 : chatId, text);
    }

    /** Pushes a user's text message, with its command entities. A negative chat id is a supergroup. */
    public long say(long chatId, long userId, String text) {
        return push("message", messages.fromUser(chatId, userId, text).toString());
    }

    /**
     * Queues an update of any kind, such as {@code callback_query}. The JSON is sent as it is, unchecked. A kind that
     * Telegram does not have passes every filter.
     *
     * @return the update's id, or -1 if {@code allowed_updates} has filtered it out
     */
    public long push(String kind, String json) {
        // A bot counts as started a moment before its first poll says which kinds it wants.
        if (updates.filtersByDefault(kind) && !calls("getMe").isEmpty()) {
            Patience.holdsWithin(FIRST_POLL, () -> !updates.filtersByDefault(kind));
        }
        limits.noteUpdate(kind, json);
        messages.noteUpdate(kind, json);
        return updates.add(kind, json);
    }

    /** Stores a file for the bot to download, and returns its {@code file_id}. */
    public String addFile(byte[] content) {
        return files.add(content.clone());
    }

    /** The bot's id as a user. */
    public long botId() {
        return members.bot().path("id").asLong();
    }

    /** Makes a user, or {@linkplain #botId() the bot}, an admin of a group. */
    public void makeAdmin(long chatId, long userId) {
        if (chatId > 0) {
            throw new IllegalArgumentException("Only a group has admins, and chat " + chatId + " is private");
        }
        members.makeAdmin(chatId, userId);
    }

    /**
     * Turns privacy mode on or off; it is off at first. In it, a bot that is no admin gets of a {@link Conversation}'s messages in a
     * group only commands and replies to itself. Set it before the bot is created, which asks once.
     */
    public void setPrivacyMode(boolean on) {
        members.privacyMode = on;
    }

    /** How many updates the bot has not confirmed. */
    public int unconfirmed() {
        return updates.size();
    }

    /** Whether a {@code getUpdates} is waiting for updates on a connection that is still open. */
    public boolean isPollParked() {
        return polling.isParked();
    }

    /** The remembered {@code allowed_updates}; empty for Telegram's default. */
    public List<String> allowedUpdates() {
        return updates.allowed();
    }

    /** Every call of that method (in any letter case) so far, refused and intercepted ones too. */
    public List<ApiCall> calls(String method) {
        return transcript.calls(method);
    }

    /** The calls that created a message, in order. Edits, refusals and what an interceptor answered are left out. */
    public List<ApiCall> sent() {
        return transcript.sent();
    }

    /** The texts among {@link #sent()} that went to that chat. */
    public List<String> textsSentTo(long chatId) {
        return transcript.texts(chatId);
    }

    /** As {@link #awaitTexts(long, int, Duration)}, for up to 30 seconds. */
    public List<String> awaitTexts(long chatId, int count) {
        return awaitTexts(chatId, count, PATIENCE);
    }

    /**
     * Waits until the chat has at least that many texts, and returns all of them.
     *
     * @throws AssertionError with what was sent so far, if they do not come in time
     */
    public List<String> awaitTexts(long chatId, int count, Duration timeout) {
        return transcript.awaitTexts(chatId, count, timeout);
    }

    /**
     * Replaces the interceptor, which sees each call that has the right token. It returns an answer, or null for the
     * normal one. It runs on many threads at once and may block. If it throws, the call gets a 400 that says so.
     */
    public void intercept(Function<ApiCall, @Nullable Answer> interceptor) {
        frontEnd.intercept(interceptor);
    }

    /** Sets the clock by which presses and ephemeral messages grow old and drafts are counted, such as the bus's. */
    public void setClock(LifecycleClock clock) {
        limits.setClock(clock);
    }

    /** Drops all connections and interrupts blocked interceptors. What was recorded can still be read. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            frontEnd.interruptInterceptors();
            vertx.close().toCompletionStage().toCompletableFuture().join();
        }
    }

    Messages messages() {
        return messages;
    }

    Members members() {
        return members;
    }

    ChatLog chats() {
        return transcript.chats;
    }

    /** No poll sees any of the updates that the code pushes until it sees them all. */
    void inOneBatch(Runnable pushing) {
        synchronized (updates) {
            pushing.run();
        }
    }

    /** Forgets the recorded calls and the interceptor. */
    void reset() {
        frontEnd.intercept(null);
        transcript.clear();
        limits.clear();
        messages.clear();
        members.clear();
    }

    /** The first use of Vert.x switches Netty's leak detection off for the whole JVM, so the test's level is put back. */
    static synchronized Vertx newVertx() {
        ResourceLeakDetector.Level level = ResourceLeakDetector.getLevel();
        Vertx created = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setUseDaemonThread(true)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
        ResourceLeakDetector.setLevel(level);
        return created;
    }

    static int listen(Context loop, Handler<HttpServerRequest> frontEnd) {
        var options = new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setAcceptBacklog(1024)
                .setMaxFormAttributeSize(1 << 20)
                .setMaxInitialLineLength(1 << 16);
        Promise<HttpServer> listening = Promise.promise();
        loop.runOnContext(ignored -> {
            Thread.currentThread().setName("fake-telegram");
            loop.owner()
                    .createHttpServer(options)
                    .requestHandler(frontEnd)
                    .listen(0, "127.0.0.1")
                    .onComplete(listening);
        });
        return listening.future().await().actualPort();
    }
}
