package dev.lifecycle.test;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.lifecycle.bot.adapter.Adapter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plays the visitors of the chat page over HTTP, each with a cookie of their own, as the page's script would. A message's
 * {@link BotMessage#source()} is its JSON, with its formatting, keys and files. Thread-safe.
 */
public final class WebChatDriver implements ChatDriver {

    private static final String PLATFORM = "webchat";

    private final ChatLog chats = new ChatLog();
    private final Map<Long, DrivenPage> pages = new ConcurrentHashMap<>();
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        var thread = new Thread(task, "web-chat-driver");
        thread.setDaemon(true);
        return thread;
    });
    private final @Nullable HttpServer server;
    private final URI page;
    private volatile @Nullable HttpHandler adapter;

    private WebChatDriver(@Nullable HttpServer server, URI page) {
        this.server = server;
        this.page = page;
    }

    /** Starts one with a server of its own on loopback, which serves the adapter that {@link #connect} is given. */
    public static WebChatDriver start() {
        try {
            HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            var driver = new WebChatDriver(
                    server, URI.create("http://localhost:" + server.getAddress().getPort() + "/chat"));
            server.setExecutor(driver.threads);
            server.createContext("/chat", driver::serve);
            server.start();
            return driver;
        } catch (IOException noPort) {
            throw new UncheckedIOException(noPort);
        }
    }

    /** Creates one for a page that the application serves itself, such as {@code http://127.0.0.1:8080/chat}. */
    public static WebChatDriver at(URI page) {
        return new WebChatDriver(null, page);
    }

    private void serve(HttpExchange exchange) throws IOException {
        HttpHandler current = adapter;
        if (current == null) {
            exchange.sendResponseHeaders(503, -1);
            exchange.close();
        } else {
            current.handle(exchange);
        }
    }

    @Override
    public void connect(Function<String, @Nullable String> properties, List<Adapter> adapters) {
        adapter = adapters.stream()
                .filter(one -> one.platform().equals(PLATFORM))
                .flatMap(one -> Stream.ofNullable(one.unwrap(HttpHandler.class)))
                .findFirst()
                .orElse(null);
    }

    @Override
    public String platform() {
        return PLATFORM;
    }

    @Override
    public ChatLog chats() {
        return chats;
    }

    @Override
    public void send(ChatUser user, String text) {
        pageOf(user).send(FakeJson.object().put("text", text), user.language());
    }

    @Override
    public void press(ChatUser user, BotMessage message, int buttonIndex) {
        var source = (JsonNode) message.source();
        JsonNode button = DrivenPage.buttonsOf(source).get(buttonIndex);
        if (!button.has("data")) {
            throw new IllegalArgumentException(
                    "The button " + button.path("label") + " is a link, so its press does not reach the bot");
        }
        pageOf(user)
                .send(
                        FakeJson.object()
                                .put("data", button.path("data").asText())
                                .put("message", source.path("message").asText())
                                .put("drawing", source.path("id").asText()),
                        user.language());
    }

    @Override
    public void stopDraft(ChatUser user, BotMessage draft) {
        int id = ((JsonNode) draft.source()).path("draft").asInt();
        pageOf(user).send(FakeJson.object().put("stop", id), user.language());
    }

    private DrivenPage pageOf(ChatUser user) {
        if (user.chatId() != user.id()) {
            throw new UnsupportedOperationException("The web chat has no groups");
        }
        return pages.computeIfAbsent(user.id(), id -> new DrivenPage(http, page, chats, id).openOn(threads));
    }

    @Override
    public boolean isIdle() {
        return pages.values().stream().allMatch(DrivenPage::isIdle);
    }

    @Override
    public void reset() {
        pages.values().forEach(DrivenPage::close);
        pages.clear();
    }

    @Override
    public void close() {
        reset();
        if (server != null) {
            server.stop(0);
        }
        threads.shutdownNow();
    }

    /** Gives {@link LifecycleTest} a driver where the application has switched the page on. */
    public static final class Factory implements ChatDriverFactory {

        @Override
        public Optional<ChatDriver> start(Function<String, @Nullable String> properties) {
            return Boolean.parseBoolean(properties.apply("lifecycle.webchat.enabled"))
                    ? Optional.of(WebChatDriver.start())
                    : Optional.empty();
        }
    }
}
