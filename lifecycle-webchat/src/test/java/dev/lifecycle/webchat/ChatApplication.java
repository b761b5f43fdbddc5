package dev.lifecycle.webchat;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Draft;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.storage.Storages;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A bot on an SQLite file and the JDK's server, with handlers for all that the page can show. */
final class ChatApplication implements AutoCloseable {

    static final String MARKUP = "<img src=x onerror=document.title='taken'><b>bold</b>";

    private static final byte[] PIXEL = Base64.getDecoder().decode("R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAkQBADs=");

    final List<String> heard = new CopyOnWriteArrayList<>();
    final List<String> items = new CopyOnWriteArrayList<>(List.of("tea", "milk"));

    /** Each permit lets a waiting handler go one step on. */
    final Semaphore steps = new Semaphore(0);

    final AtomicInteger downloads = new AtomicInteger();

    private final Path directory;
    private final WebChatOptions options;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    volatile int failingDownload;
    volatile Chat lastChat;
    WebChatAdapter adapter;
    Bot bot;
    int port;
    private HttpServer server;

    /** Runs until it is killed. */
    public static void main(String[] arguments) throws IOException {
        System.out.println("port " + new ChatApplication(Path.of(""), new WebChatOptions()).port);
    }

    ChatApplication(Path directory, WebChatOptions options) throws IOException {
        this(directory, options, 0);
    }

    ChatApplication(Path directory, WebChatOptions options, int port) throws IOException {
        this.port = port;
        this.directory = directory;
        this.options = options;
        start();
    }

    void start() throws IOException {
        adapter = new WebChatAdapter(options);
        bot = Bot.create(new BotOptions().adapter(adapter).storage(Storages.sqlite(directory)))
                .setTranslations((key, locale, arguments) ->
                        locale.getLanguage().equals("ru") && key.equals("argument.count") ? "число" : null)
                .addPlugins(messages(), slowHandlers());
        bot.start();
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
        port = server.getAddress().getPort();
        server.setExecutor(threads);
        HttpHandler page = adapter.httpHandler();
        server.createContext("/chat", exchange -> {
            if (exchange.getRequestURI().getPath().endsWith("/file")
                    && downloads.incrementAndGet() == failingDownload) {
                exchange.sendResponseHeaders(404, -1);
                exchange.close();
            } else {
                page.handle(exchange);
            }
        });
        server.start();
    }

    private Plugin messages() {
        Argument<String> item = Argument.of("item", String.class);
        Argument<Integer> count = Argument.of("count", Integer.class);
        return Plugin.named("messages")
                .onCommand("start", context -> {
                    lastChat = context.chat();
                    return "Welcome";
                })
                .on(Trigger.command("list").description("Show the items"), context -> list())
                .on(Trigger.command("lines").arguments(count), context -> "line\n".repeat(context.get(count)) + "end")
                .on(Trigger.button("drop").arguments(item), context -> {
                    items.remove(context.get(item));
                    return list().replacing();
                })
                .onCommand(
                        "wide",
                        context -> Reply.text("Wide")
                                .rows(
                                        IntStream.rangeClosed(1, 4)
                                                .mapToObj(number -> Button.of("Отменить " + number, "drop", number))
                                                .toList(),
                                        4))
                .onCommand(
                        "rich",
                        context -> Reply.markdown("**bold *both*** `code` [link](https://example.com/)")
                                .with(new Media(Media.Kind.PHOTO, new Media.Bytes("pixel.gif", PIXEL)))
                                .keyRow("Yes", "No")
                                .oneTimeKeys())
                .onCommand(
                        "markup",
                        context -> Reply.of(Text.of("").code(MARKUP))
                                .with(Media.document(MARKUP, MARKUP.getBytes(UTF_8)))
                                .row(Button.of(MARKUP, "notice")))
                .on(Trigger.button("notice"), context -> {
                    context.answer(MARKUP);
                    return null;
                })
                .on(Trigger.message(), context -> {
                    lastChat = context.chat();
                    heard.add(context.text());
                    return "Heard " + context.text();
                });
    }

    private Plugin slowHandlers() {
        return Plugin.named("slow")
                .onCommand("slow", context -> {
                    heard.add("/slow");
                    steps.acquire();
                    return "At last";
                })
                .onCommand("stream", context -> {
                    Draft draft = context.draft();
                    for (int number = 1; number <= 3; number++) {
                        draft.push("part" + number + "\n");
                        steps.acquire();
                    }
                    return null;
                })
                .on(
                        Trigger.command("cancel").immediate(),
                        context -> context.cancelRunning() ? "Cancelled" : "Nothing");
    }

    private Reply list() {
        List<Button> buttons = items.stream()
                .map(item -> Button.of("Cancel " + (items.indexOf(item) + 1), "drop", item))
                .toList();
        // One line in each case, so that the next button comes to lie under the pointer.
        return Reply.text("Items of this chat, in their order: " + items.size()).rows(buttons, 2);
    }

    void stop() {
        server.stop(0);
        steps.release(100);
        bot.close();
        steps.drainPermits();
    }

    @Override
    public void close() {
        stop();
        threads.shutdownNow();
    }
}
