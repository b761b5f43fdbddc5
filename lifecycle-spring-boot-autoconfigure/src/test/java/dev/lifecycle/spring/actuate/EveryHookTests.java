package dev.lifecycle.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.hooks.AdapterBotOffline;
import dev.lifecycle.hooks.AdapterBotOnline;
import dev.lifecycle.hooks.AdapterEventDispatched;
import dev.lifecycle.hooks.AdapterEventReceive;
import dev.lifecycle.hooks.AdapterLoad;
import dev.lifecycle.hooks.AdapterStart;
import dev.lifecycle.hooks.AdapterStatusChange;
import dev.lifecycle.hooks.AdapterStop;
import dev.lifecycle.hooks.AdapterStopped;
import dev.lifecycle.hooks.ClientWsConnect;
import dev.lifecycle.hooks.CommandExecuted;
import dev.lifecycle.hooks.CommandMatched;
import dev.lifecycle.hooks.ConfigSet;
import dev.lifecycle.hooks.ConfigUpdated;
import dev.lifecycle.hooks.CoreInitStage;
import dev.lifecycle.hooks.CoreInitStart;
import dev.lifecycle.hooks.CoreUninitComplete;
import dev.lifecycle.hooks.EventPreProcess;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.LanguageChanged;
import dev.lifecycle.hooks.MessageFailed;
import dev.lifecycle.hooks.MessageSending;
import dev.lifecycle.hooks.MessageSent;
import dev.lifecycle.hooks.ModuleInit;
import dev.lifecycle.hooks.ModuleLoad;
import dev.lifecycle.hooks.ModuleRegister;
import dev.lifecycle.hooks.ModuleReload;
import dev.lifecycle.hooks.ModuleUnload;
import dev.lifecycle.hooks.Roster;
import dev.lifecycle.hooks.ServerRequestReceived;
import dev.lifecycle.hooks.ServerResponseSent;
import dev.lifecycle.hooks.ServerStart;
import dev.lifecycle.hooks.ServerStop;
import dev.lifecycle.hooks.ServerWebSocketConnect;
import dev.lifecycle.hooks.ServerWebSocketDisconnect;
import dev.lifecycle.hooks.StorageReady;
import dev.lifecycle.hooks.StorageRecovered;
import dev.lifecycle.spring.BotPlugin;
import dev.lifecycle.spring.LifecycleConfig;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.bot.BotApplicationFixture;
import dev.lifecycle.telegram.client.TelegramApi;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.test.Answer;
import dev.lifecycle.testing.Waits;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.reactor.netty.NettyReactiveWebServerFactory;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.reactive.handler.SimpleUrlHandlerMapping;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.reactive.socket.WebSocketSession;
import org.springframework.web.reactive.socket.client.ReactorNettyWebSocketClient;
import org.springframework.web.reactive.socket.server.WebSocketService;
import org.springframework.web.reactive.socket.server.support.HandshakeWebSocketService;
import org.springframework.web.reactive.socket.server.upgrade.ReactorNettyRequestUpgradeStrategy;
import org.telegram.telegrambots.meta.api.methods.GetMe;
import reactor.core.publisher.Mono;

/** Takes one application through its life, and checks a payload of each hook that {@link Hooks} lists. */
class EveryHookTests extends BotApplicationFixture {

    private static final String TELEGRAM = "telegram";
    private static final String LOOPBACK = "127.0.0.1";

    private final Set<Hook<?>> checked = new HashSet<>();
    private Recorder recorder;

    static class Recorder {
        final List<Map.Entry<String, Object>> heard = new CopyOnWriteArrayList<>();

        @LifecycleHandler("*")
        void hear(Object payload, String event) {
            heard.add(Map.entry(event, payload));
        }

        <T> List<T> of(Hook<T> hook) {
            return heard.stream()
                    .filter(event -> event.getKey().equals(hook.name()))
                    .map(event -> hook.payloadType().cast(event.getValue()))
                    .collect(Collectors.toList());
        }
    }

    @BotPlugin("shop")
    static class Shop implements WebSocketHandler {

        @OnCommand
        String order(String text) {
            return text;
        }

        @Override
        public Mono<Void> handle(WebSocketSession session) {
            return session.receive().then();
        }
    }

    static class Beans implements WebFluxConfigurer {

        @Bean
        Middleware doorman() {
            return (context, chain) -> {
                if (!"let me in".equals(context.update().text())) {
                    chain.proceed();
                }
            };
        }

        @Bean
        HandlerMapping sockets(Shop shop) {
            return new SimpleUrlHandlerMapping(Map.of("/socket", shop), -1);
        }

        @Bean
        ReactorNettyWebSocketClient socketClient() {
            return new ReactorNettyWebSocketClient();
        }

        // With two servers on the class path, both of these would be guessed.
        @Bean
        NettyReactiveWebServerFactory server() {
            return new NettyReactiveWebServerFactory();
        }

        @Override
        public WebSocketService getWebSocketService() {
            return new HandshakeWebSocketService(new ReactorNettyRequestUpgradeStrategy());
        }
    }

    @Test
    void everyHookComesFromItsRealSource() throws Exception {
        Path file = Files.writeString(directory.resolve("live.properties"), "shop.limit=1");
        var context = run(
                application(Recorder.class, Shop.class, Beans.class).web(WebApplicationType.REACTIVE),
                "lifecycle.config.watch=" + file,
                "lifecycle.config.poll-interval=20ms",
                "lifecycle.storage.cooldown=200ms");
        recorder = context.getBean(Recorder.class);
        String botId = telegram.token().split(":")[0];

        startUp(botId);
        updates(botId);
        web(context);
        changes(context, file);
        failures(context);
        context.close();
        shutdown(botId);

        assertThat(checked).hasSize(40).containsExactlyInAnyOrderElementsOf(Hooks.all());
        assertThat(recorder.heard.toString()).doesNotContain(telegram.token().split(":")[1]);
    }

    private void startUp(String botId) {
        expect(Hooks.CORE_INIT_START, new CoreInitStart());
        List<String> stages = List.of(
                "discovery",
                "adapter_register",
                "adapter_start",
                "module_register",
                "module_init",
                "adapter_start_deferred",
                "router_start");
        stages.forEach(stage -> expect(Hooks.CORE_INIT_STAGE, new CoreInitStage(stage)));
        check(Hooks.CORE_INIT_COMPLETE, done -> {
            assertThat(done.success()).isTrue();
            assertThat(done.stages().keySet()).containsExactlyElementsOf(stages);
            assertThat(done.adapters()).isEqualTo(new Roster(List.of(TELEGRAM), List.of()));
            assertThat(done.modules()).isEqualTo(new Roster(List.of("shop"), List.of()));
        });
        expect(Hooks.STORAGE_READY, new StorageReady("sqlite"));
        expect(Hooks.ADAPTER_LOAD, new AdapterLoad(TELEGRAM, true));
        expect(Hooks.ADAPTER_START, new AdapterStart(List.of(TELEGRAM)));
        expect(Hooks.ADAPTER_STATUS_CHANGE, new AdapterStatusChange(TELEGRAM, "started", 0, null));
        expect(
                Hooks.ADAPTER_BOT_ONLINE,
                new AdapterBotOnline(
                        TELEGRAM, botId, Map.of("name", TELEGRAM, "usernames", telegram.username()), "online"));
        expect(Hooks.MODULE_REGISTER, new ModuleRegister("shop", true));
        expect(Hooks.MODULE_LOAD, new ModuleLoad("shop", true));
        expect(Hooks.MODULE_INIT, new ModuleInit("shop", true));
    }

    private void updates(String botId) {
        ask("/order tea");
        expect(Hooks.ADAPTER_EVENT_RECEIVE, new AdapterEventReceive(TELEGRAM, "message", "message"));
        expect(Hooks.EVENT_PRE_PROCESS, new EventPreProcess("message", TELEGRAM, "private"));
        expect(Hooks.COMMAND_MATCHED, new CommandMatched("order", "tea", TELEGRAM, "1"));
        expect(Hooks.MESSAGE_SENDING, new MessageSending(TELEGRAM, "sendMessage", "private", "1", botId));
        expect(Hooks.MESSAGE_SENT, new MessageSent(TELEGRAM, "sendMessage", "private", "1", botId));
        expect(Hooks.COMMAND_EXECUTED, new CommandExecuted("order", "tea", TELEGRAM, "1", true, null));
        expect(Hooks.ADAPTER_EVENT_DISPATCHED, new AdapterEventDispatched(TELEGRAM, "message", "message", 1));
        check(Hooks.CLIENT_REQUEST_SUCCESS, request -> {
            assertThat(request.method() + " " + request.status()).isEqualTo("POST 200");
            assertThat(request.url()).endsWith("/sendMessage");
            assertThat(request.elapsed()).isPositive();
        });

        long id = telegram.say(1, "let me in");
        check(Hooks.ADAPTER_EVENT_BLOCKED, blocked -> {
            assertThat(blocked)
                    .extracting("middleware", "platform", "eventType", "detailType")
                    .containsExactly("doorman", TELEGRAM, "message", "private");
            assertThat(((IncomingUpdate) blocked.event()).text()).isEqualTo("let me in");
            assertThat(blocked.traceId()).endsWith(Long.toString(id));
        });
    }

    private void web(ConfigurableApplicationContext context) {
        int port = ((WebServerApplicationContext) context).getWebServer().getPort();
        expect(Hooks.SERVER_START, new ServerStart("http://127.0.0.1:" + port, LOOPBACK, port, true, null));

        String url = "ws://127.0.0.1:" + port + "/socket";
        context.getBean(ReactorNettyWebSocketClient.class)
                .execute(URI.create(url), WebSocketSession::close)
                .block();
        expect(Hooks.CLIENT_WS_CONNECT, new ClientWsConnect(url));
        expect(Hooks.SERVER_REQUEST, new ServerRequestReceived("GET", "/socket", LOOPBACK));
        expect(Hooks.SERVER_RESPONSE, new ServerResponseSent("GET", "/socket", 101, LOOPBACK));
        expect(Hooks.SERVER_WEBSOCKET_CONNECT, new ServerWebSocketConnect("/socket", "shop", LOOPBACK));
        expect(Hooks.SERVER_WEBSOCKET_DISCONNECT, new ServerWebSocketDisconnect("/socket", "shop", "1000", null));
    }

    private void changes(ConfigurableApplicationContext context, Path file) throws IOException {
        Files.writeString(file, "shop.limit=2");
        expect(Hooks.CONFIG_UPDATED, new ConfigUpdated(Map.of("shop.limit", "1"), Map.of("shop.limit", "2"), file));
        context.getBean(LifecycleConfig.class).set("shop.limit", "3");
        expect(Hooks.CONFIG_SET, new ConfigSet("shop.limit", "2", "3"));

        Bot bot = context.getBean(Bot.class);
        bot.setLanguage("pt");
        expect(Hooks.I18N_LANGUAGE_CHANGED, new LanguageChanged("pt", "en"));
        bot.plugins().reload("shop").join();
        expect(Hooks.MODULE_UNLOAD, new ModuleUnload("shop", true));
        expect(Hooks.MODULE_RELOAD, new ModuleReload("shop", true, false, Map.of("shop", true)));
    }

    private void failures(ConfigurableApplicationContext context) throws Exception {
        telegram.intercept(
                call -> call.method().equalsIgnoreCase("getMe") ? Answer.error(400, "Bad Request: no") : null);
        assertThatThrownBy(() -> context.getBean(TelegramApi.class).execute(new GetMe()))
                .isInstanceOf(TelegramException.BadRequest.class);
        check(Hooks.CLIENT_REQUEST_FAILED, request -> {
            assertThat(request.url()).endsWithIgnoringCase("/getMe");
            assertThat(request.attempts()).isOne();
            assertThat(request.error()).hasMessageContaining("Bad Request: no");
        });

        telegram.intercept(
                call -> call.chatId() == 2 ? Answer.error(403, "Forbidden: bot was blocked by the user") : null);
        telegram.say(2, "/order tea");
        check(
                Hooks.MESSAGE_FAILED,
                failed -> assertThat(failed)
                        .extracting("targetId", "reason")
                        .containsExactly("2", MessageFailed.Reason.BLOCKED));

        try (var outage = new SqliteOutage(directory)) {
            telegram.say(1, "/order coffee");
            check(Hooks.STORAGE_UNREACHABLE, lost -> {
                assertThat(lost).extracting("backend", "cooldown").containsExactly("sqlite", Duration.ofMillis(200));
                assertThat(lost.error()).hasMessageContaining("no such table");
            });
        }
        expect(Hooks.STORAGE_RECOVERED, new StorageRecovered("sqlite"));
    }

    private void shutdown(String botId) {
        expect(Hooks.ADAPTER_STOP, new AdapterStop(List.of(TELEGRAM)));
        expect(Hooks.ADAPTER_BOT_OFFLINE, new AdapterBotOffline(TELEGRAM, botId, "offline"));
        expect(Hooks.ADAPTER_STOPPED, new AdapterStopped(List.of(TELEGRAM)));
        expect(Hooks.SERVER_STOP, new ServerStop());
        check(
                Hooks.CORE_UNINIT_COMPLETE,
                done -> assertThat(done)
                        .isEqualTo(new CoreUninitComplete(done.duration(), true, 1, 1, 1, List.of("shop"), null)));
    }

    private <T> void expect(Hook<T> hook, T payload) {
        check(hook, heard -> assertThat(heard).isEqualTo(payload));
    }

    private <T> void check(Hook<T> hook, Consumer<T> requirements) {
        Waits.eventually(() -> assertThat(recorder.of(hook)).as(hook.name()).anySatisfy(requirements));
        checked.add(hook);
    }
}
