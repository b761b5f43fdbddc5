package dev.lifecycle.spring.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.spring.internal.AsyncResults;
import dev.lifecycle.spring.server.WebApp;
import dev.lifecycle.spring.server.WebApp.Stack;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.telegram.TelegramAdapter;
import dev.lifecycle.telegram.TelegramOptions;
import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.telegram.client.TelegramClient;
import dev.lifecycle.test.FakeTelegram;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.task.TaskExecutor;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import org.telegram.telegrambots.meta.api.methods.send.SendMessage;
import reactor.core.publisher.Mono;

/** What a handler of a hook does, by any client and on any thread, does not trigger that hook again. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FeedbackTests {

    private final FakeTelegram telegram = FakeTelegram.start();
    private final ClientOptions options =
            ClientOptions.of(telegram.token()).apiUrl(telegram.apiUrl()).rateLimit(false);
    private final WebApp app =
            new WebApp(Stack.WEBFLUX_ON_NETTY, ClientHookTests.Routes.class, "lifecycle.bus.queue-capacity=2");
    private final TelegramClient api = new TelegramClient(options, app.bus);
    private final WebClient webClient =
            app.context.getBean(WebClient.Builder.class).build();
    private final RestClient restClient =
            app.context.getBean(RestClient.Builder.class).build();
    private Bot bot;
    private Messenger messenger;

    @BeforeAll
    void startBot() {
        bot = Bot.create(new BotOptions()
                .adapter(new TelegramAdapter(new TelegramOptions(options)))
                .storage(Storages.memory())
                .sendOnly()
                .bus(app.bus));
        bot.start();
        messenger = bot.messenger();
    }

    @AfterEach
    void stopListening() {
        app.bus.clear();
    }

    @AfterAll
    void close() {
        bot.close();
        api.close();
        app.close();
        telegram.close();
    }

    Stream<Arguments> calls() {
        return Stream.of(
                way("RestClient", () -> Mono.fromRunnable(this::rest)),
                way("WebClient", this::web),
                way("TelegramApi", () -> Mono.fromRunnable(() -> api.execute(new SendMessage("9", "api")))),
                way("WebClient after WebClient", () -> web().then(web())),
                way(
                        "WebClient after a foreign thread",
                        () -> Mono.fromFuture(new CompletableFuture<>().completeOnTimeout(1, 20, TimeUnit.MILLISECONDS))
                                .then(web())));
    }

    Stream<Arguments> sends() {
        return Stream.of(
                way("Messenger", this::send),
                way("Messenger after Messenger", () -> send().then(send())),
                way("Messenger after WebClient", () -> web().then(send())),
                way(
                        "Messenger after a delay",
                        () -> Mono.delay(Duration.ofMillis(1)).then(send())),
                way(
                        "Messenger on Boot's executor",
                        () -> Mono.fromFuture(CompletableFuture.runAsync(
                                () -> send().block(),
                                app.context.getBean("applicationTaskExecutor", TaskExecutor.class)))),
                way("Messenger through another event", () -> {
                    app.bus.once("audit", event -> send().block());
                    return Mono.fromFuture(app.bus.emit("audit", "data"));
                }));
    }

    @ParameterizedTest
    @MethodSource({"calls", "sends"})
    void aClientHandlerDoesNotFeedItself(Supplier<Mono<?>> work) {
        assertThat(timesHeard("client.request", work, this::rest)).isEqualTo(1);
    }

    @ParameterizedTest
    @MethodSource("sends")
    void aMessageHandlerDoesNotFeedItself(Supplier<Mono<?>> work) {
        assertThat(timesHeard("message.sent", work, () -> send().block())).isEqualTo(1);
        assertThat(timesHeard("message.sending", work, () -> send().block())).isEqualTo(1);
    }

    @Test
    void clientAndMessageHandlersDoNotFeedEachOther() {
        var sent = new AtomicInteger();
        app.bus.on(Hooks.MESSAGE_SENT, event -> {
            sent.incrementAndGet();
            rest();
        });
        assertThat(timesHeard("client.request", this::send, this::rest)).isEqualTo(1);
        assertThat(sent).hasValue(1);
    }

    @Test
    void sendsThatWaitInTheOutboxKeepTheirOwnMarks() {
        var release = new CompletableFuture<Void>();
        telegram.intercept(call -> {
            if (call.method().equalsIgnoreCase("sendMessage")) {
                release.join();
            }
            return null;
        });
        var heard = app.record(Hooks.CLIENT_REQUEST_SUCCESS);
        messenger.send(7, "ahead");
        app.bus.once(Hooks.CLIENT_REQUEST_SUCCESS, event -> messenger.send(7, "by the handler"));
        rest();
        app.awaitIdle();
        var last = messenger.send(7, "behind");

        release.complete(null);
        last.join();
        app.awaitIdle();

        assertThat(telegram.textsSentTo(7)).containsExactly("ahead", "by the handler", "behind");
        assertThat(heard)
                .filteredOn(event -> event.url().endsWith("/sendMessage"))
                .hasSize(2);
    }

    /** The handler is asynchronous, and is subscribed to as an annotated one is. It gives up a loop after a few rounds. */
    private int timesHeard(String hook, Supplier<Mono<?>> work, Runnable trigger) {
        var heard = new AtomicInteger();
        long failuresBefore = app.bus.statistics().failures();
        try (var ignored = app.bus.on(
                hook, (event, name) -> heard.incrementAndGet() > 3 ? null : AsyncResults.toFuture(work.get()))) {
            trigger.run();
            app.awaitIdle();
        }
        assertThat(app.bus.statistics().failures()).isEqualTo(failuresBefore);
        return heard.get();
    }

    private static Arguments way(String name, Supplier<Mono<?>> work) {
        return Arguments.argumentSet(name, work);
    }

    private void rest() {
        restClient.get().uri(app.url("/x/ok")).retrieve().toBodilessEntity();
    }

    private Mono<?> web() {
        return webClient.get().uri(app.url("/x/ok")).retrieve().bodyToMono(String.class);
    }

    private Mono<?> send() {
        return Mono.fromFuture(() -> messenger.send(9, "text"));
    }
}
