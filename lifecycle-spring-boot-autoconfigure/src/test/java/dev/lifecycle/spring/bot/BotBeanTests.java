package dev.lifecycle.spring.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.lifecycle.bot.AccountStatus;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.Runner;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bus.BusErrorHandler;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.events.EventScheduler;
import dev.lifecycle.spring.BotCustomizer;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.ReactiveEventPublisher;
import dev.lifecycle.telegram.TelegramAdapter;
import dev.lifecycle.telegram.client.TelegramApi;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.FakeTelegram;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.core.task.AsyncTaskExecutor;
import org.telegram.telegrambots.meta.api.methods.send.SendMessage;
import reactor.core.publisher.Mono;

@ExtendWith(OutputCaptureExtension.class)
class BotBeanTests extends BotApplicationFixture {

    @Test
    void withABlankTokenThereIsABusNoBotNoFileAndOneWarning(CapturedOutput output) {
        var context = run(application(Echo.class), "lifecycle.telegram.token= ");

        assertThat(context.getBeansOfType(Bot.class)).isEmpty();
        assertThat(context.getBeansOfType(LifecycleBus.class)).hasSize(1);
        assertThat(directory).isEmptyDirectory();
        assertThat(output.getAll()).containsOnlyOnce("Set lifecycle.telegram.token");
    }

    @ParameterizedTest
    @CsvSource({
        "lifecycle.telegram.token=1:not-the-secret, lifecycle.telegram.token, @BotFather",
        "lifecycle.telegram.proxy=ftp://user:not-the-secret@127.0.0.1:1, lifecycle.telegram.proxy, socks5://",
        "lifecycle.telegram.proxy=http://user:not-the-secret @127.0.0.1:1, lifecycle.telegram.proxy, URL-encoded",
        "lifecycle.telegram.webhook.url=http://127.0.0.1:1/hook, lifecycle.telegram.webhook.url, WebFlux or MVC",
        "lifecycle.bot.max-workers=0, lifecycle.bot.max-workers, above zero",
        "lifecycle.bot.drain-timeout=29s, lifecycle.bot.drain-timeout, at most 24s",
        "lifecycle.bot.error-template=Oops, lifecycle.bot.error-template, Put %s",
        "lifecycle.bot.disabled-adapters=telgram, lifecycle.bot.disabled-adapters, [telegram]",
        "lifecycle.storage.backend=redis, lifecycle.storage.backend, SQLITE",
        "lifecycle.storage.backend=datasource, no DataSource, spring.datasource.url"
    })
    void aBadPropertyStopsStartUpWithCauseAndFix(String property, String cause, String fix, CapturedOutput output) {
        assertThatThrownBy(() -> run(application(Echo.class), property));

        assertThat(output.getAll())
                .contains("APPLICATION FAILED TO START", cause, fix)
                .doesNotContain("not-the-secret");
    }

    static class Sending {
        @Bean
        Runner greeting(Messenger messenger, TelegramApi api) {
            return Runner.once("greeting", stop -> {
                messenger.send(9, "by messenger").join();
                api.execute(new SendMessage("9", "by api"));
            });
        }
    }

    @Test
    void withNoHandlerItDoesNotPollButRunnersRunAndSend() {
        run(Sending.class).close();

        assertThat(telegram.textsSentTo(9)).containsExactly("by messenger", "by api");
        assertThat(telegram.calls("getUpdates")).isEmpty();
        assertThat(directory).isDirectoryNotContaining("glob:**/telegram-*.lock");
    }

    @Test
    void whenDisabledItOnlySends() {
        var context = run(application(Sending.class, Echo.class), "lifecycle.bot.enabled=false");

        context.getBean(Messenger.class).send(9, "from outside");
        context.close();

        assertThat(telegram.textsSentTo(9)).containsExactly("from outside");
        assertThat(telegram.calls("getUpdates")).isEmpty();
    }

    record Injecting(Messenger messenger, TelegramApi api, Bot bot) {
        @OnCommand
        String running() {
            return "running " + bot.isRunning();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHandlersBeanCanInjectTheBotsBeansAlsoWhenAllAreLazy(boolean lazy) {
        run(application(Injecting.class), "spring.main.lazy-initialization=" + lazy);

        assertThat(ask("/running")).isEqualTo("running true");
    }

    static class Parts {
        final TestAdapter adapter = new TestAdapter();

        @Bean
        Adapter adapter() {
            return adapter;
        }

        @Bean
        Plugin plugin() {
            return Plugin.named("beans").onCommand("go", context -> "handler");
        }

        @Bean
        @Order(2)
        Middleware a() {
            return saying("second");
        }

        @Bean
        @Order(1)
        Middleware b() {
            return saying("first");
        }

        private static Middleware saying(String text) {
            return (context, next) -> {
                context.reply(text);
                next.proceed();
            };
        }

        @Bean
        BotCustomizer customizer() {
            return bot -> bot.setPrefixes("!");
        }
    }

    @Test
    void anAdapterBeanMakesABotOfPluginAndMiddlewareBeansWithCustomizersLast() {
        var context = run(application(Parts.class), "lifecycle.telegram.token=", "lifecycle.bot.prefixes=?");
        TestAdapter adapter = context.getBean(Parts.class).adapter;

        adapter.say("1", "!go");

        assertThat(adapter.awaitTexts("1", 3)).containsExactly("first", "second", "handler");
    }

    @Test
    void furtherAccountsInheritSettingsAndReplyAsThemselves() {
        try (FakeTelegram shop = FakeTelegram.start(777, "shop_bot")) {
            var context = run(
                    application(Echo.class),
                    "lifecycle.telegram.bots.shop.token=" + shop.token(),
                    "lifecycle.telegram.bots.shop.api-url=" + shop.apiUrl(),
                    "lifecycle.telegram.poll-timeout=7s");
            shop.say(1, "/echo shop");

            assertThat(ask("/echo main")).isEqualTo("main");
            assertThat(shop.awaitTexts(1, 1)).containsExactly("shop");
            assertThat(shop.calls("getUpdates").get(0).param("timeout")).isEqualTo("7");
            assertThat(context.getBean(Bot.class).accounts())
                    .extracting(AccountStatus::name)
                    .containsExactly("telegram", "shop");
            assertThat(context.getBean("shopTelegramAdapter", TelegramAdapter.class)
                            .accountId())
                    .isEqualTo("777");
            context.close();
        }
    }

    @Test
    void aRestartedContextKeepsItsBusAndSaysThatTheBotIsSingleUse(CapturedOutput output) {
        var context = run(Echo.class);
        Bot bot = context.getBean(Bot.class);
        context.pause();
        assertThat(bot.isRunning()).as("a cached test context is not paused").isTrue();

        context.stop();
        context.start();

        assertThat(bot.isRunning()).isFalse();
        assertThat(output).contains("single-use");
    }

    @Test
    void healthIsDownWithARevokedTokenAndOutOfServiceFromTheDrainOn() {
        var context = run(Echo.class);
        HealthIndicator health = context.getBean("botHealthIndicator", HealthIndicator.class);
        Waits.until(telegram::isPollParked);
        assertThat(health.health().getStatus()).isEqualTo(Status.UP);

        telegram.intercept(call -> Answer.error(401, "Unauthorized"));
        telegram.say(2, "ends the parked poll");
        Waits.until(() -> health.health().getStatus().equals(Status.DOWN));
        assertThat(health.health().getDetails().toString())
                .contains("401")
                .doesNotContain(telegram.token().split(":")[1]);

        context.getBean(Bot.class).stop();
        assertThat(health.health().getStatus()).isEqualTo(Status.OUT_OF_SERVICE);
    }

    record Told(Chat chat) {}

    record Confiding(Messenger messenger, TelegramApi api, LifecycleBus bus, AsyncTaskExecutor executor) {
        @OnCommand
        void tell(UpdateContext context) {
            Chat chat = context.chat();
            bus.publishAsync(new Told(chat));
            executor.execute(() -> answer(new Told(chat)));
        }

        @LifecycleHandler
        void answer(Told told) {
            messenger.enqueue(told.chat(), "by messenger");
            api.execute(new SendMessage(told.chat().id(), "by api"));
        }
    }

    @Test
    void listenersAndTasksAnswerAnEphemeralCommandPrivatelyAndTheNextOnePublicly() {
        run(Confiding.class);

        sayEphemerally("/tell");
        telegram.awaitTexts(-100, 4);
        telegram.say(-100, 7, "/tell");
        telegram.awaitTexts(-100, 8);

        assertThat(telegram.sent())
                .map(call -> call.param("receiver_user_id"))
                .containsExactly("7", "7", "7", "7", null, null, null, null);
    }

    record Kept(Chat chat) {}

    record Due(Chat chat, String text) {}

    record Postponing(Messenger messenger, LifecycleBus bus, EventScheduler scheduler) {
        @OnCommand
        String later(UpdateContext context) {
            bus.publish(new Kept(context.chat()));
            return "noted";
        }

        @LifecycleHandler(durable = true)
        void schedule(Kept kept) {
            scheduler.schedule("once " + kept.chat().id(), Duration.ZERO, new Due(kept.chat(), "once"));
        }

        @OnCommand
        String often(UpdateContext context) {
            scheduler.schedule("often", "* * * * * *", ZoneOffset.UTC, new Due(context.chat(), "again"));
            return "noted";
        }

        @LifecycleHandler(durable = true)
        void answer(Due due) {
            messenger.send(due.chat(), due.text()).join();
        }
    }

    record Disclosing(Messenger messenger, TelegramApi api) {
        @LifecycleHandler(durable = true)
        void answer(Kept kept) {
            api.execute(new SendMessage(kept.chat().id(), "by api"));
            messenger.publicly().enqueue(kept.chat(), "for all");
        }
    }

    private void sayEphemerally(String text) {
        telegram.push("message", """
                {"message_id":0,"ephemeral_message_id":31,"date":1,"chat":{"id":-100,"type":"supergroup"},
                 "from":{"id":7},"text":"%s"}""".formatted(text));
    }

    @Test
    void durableEventsAndSchedulesAnswerAnEphemeralCommandPrivatelyAndTheNextOnePublicly() {
        run(Postponing.class, Disclosing.class);

        sayEphemerally("/later");
        telegram.awaitTexts(-100, 4);
        assertThat(telegram.sent())
                .extracting(call -> call.param("text"), call -> call.param("receiver_user_id"))
                .containsExactlyInAnyOrder(
                        tuple("noted", "7"), tuple("by api", "7"), tuple("once", "7"), tuple("for all", null));

        telegram.say(-100, 7, "/later");
        telegram.awaitTexts(-100, 8);
        assertThat(telegram.sent().subList(4, 8)).allMatch(call -> call.param("receiver_user_id") == null);
    }

    @Test
    void everyRunOfARecurringScheduleStaysPrivateThroughARestart() {
        telegram.makeAdmin(-100, telegram.botId());
        var first = run(Postponing.class);
        sayEphemerally("/often");
        telegram.awaitTexts(-100, 2);
        first.close();
        int before = telegram.sent().size();

        run(Postponing.class);

        assertThat(telegram.awaitTexts(-100, before + 2)).endsWith("again", "again");
        assertThat(telegram.sent()).allMatch(call -> "7".equals(call.param("receiver_user_id")));
    }

    record Asked(Chat chat, String way) {}

    /** Each way goes on in a thread that carries no context, as an HTTP client's does. */
    record Waiting(Messenger messenger, LifecycleBus bus, ReactiveEventPublisher events) {
        static final Executor FOREIGN = CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS);

        @OnCommand
        void ask(String way, UpdateContext context) {
            bus.publish(new Asked(context.chat(), way));
        }

        @LifecycleHandler(condition = "#asked.way == 'future'")
        CompletableFuture<Due> returnLater(Asked asked) {
            return CompletableFuture.supplyAsync(() -> new Due(asked.chat(), asked.way()), FOREIGN);
        }

        @LifecycleHandler(condition = "#asked.way == 'mono'")
        Mono<Void> publishLater(Asked asked) {
            return Mono.fromFuture(returnLater(asked)).flatMap(events::publish);
        }

        @LifecycleHandler(durable = true, attempts = 1, condition = "#asked.way == 'failure'")
        void fail(Asked asked) {
            throw new IllegalStateException("out of tea");
        }

        @LifecycleHandler(durable = true)
        void answer(Due due) {
            messenger.enqueue(due.chat(), due.text());
        }
    }

    static class Apologizing {
        @Bean
        BusErrorHandler apology(ObjectProvider<Messenger> messenger) {
            return BusErrorHandler.of(failure -> {
                if (failure.payload() instanceof Asked asked) {
                    messenger.getObject().enqueue(asked.chat(), asked.way());
                }
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"future", "mono", "failure"})
    void whatFollowsAnEventHandlerStaysPrivate(String way) {
        run(Waiting.class, Apologizing.class);

        sayEphemerally("/ask " + way);

        assertThat(telegram.awaitTexts(-100, 1)).containsExactly(way);
        assertThat(telegram.sent().get(0).param("receiver_user_id")).isEqualTo("7");
    }

    record Deferring(Messenger messenger, LifecycleBus bus, AsyncTaskExecutor executor) {
        @OnCommand
        void tell(UpdateContext context) {
            Chat chat = context.chat();
            bus.publishAsync(new Told(chat));
            executor.execute(() -> messenger.enqueue(chat, "by a task"));
        }

        @LifecycleHandler
        void answer(Told told) {
            messenger.enqueue(told.chat(), "by a listener");
            messenger.enqueue(Chat.of("9"), "other chat");
        }
    }

    @Test
    void whatAnUpdateLeadsToReachesItsChatAsThatUpdatesAccount() {
        try (FakeTelegram shop = FakeTelegram.start(777, "shop_bot")) {
            var context = run(
                    application(Deferring.class, Postponing.class),
                    "lifecycle.telegram.bots.shop.token=" + shop.token(),
                    "lifecycle.telegram.bots.shop.api-url=" + shop.apiUrl());

            shop.say(1, "/tell");
            shop.say(1, "/later");
            assertThat(shop.awaitTexts(1, 4)).containsExactlyInAnyOrder("by a task", "by a listener", "noted", "once");
            assertThat(telegram.awaitTexts(9, 1)).containsExactly("other chat");

            telegram.say(1, "/later");
            assertThat(telegram.awaitTexts(1, 2)).containsExactlyInAnyOrder("noted", "once");
            context.close();
        }
    }

    record Notifying(Messenger messenger, Bot bot) {
        @OnCommand
        void order(UpdateContext context) {
            messenger.send(context.chat(), "own chat");
            messenger.publicly().enqueue(context.chat(), "publicly");
            messenger.send(9, "other chat");
            bot.messenger().send(context.chat(), "as the first");
        }
    }

    @Test
    void theMessengerBeanSendsToAnUpdatesChatAsThatUpdatesAccount() {
        try (FakeTelegram shop = FakeTelegram.start(777, "shop_bot")) {
            var context = run(
                    application(Notifying.class),
                    "lifecycle.telegram.bots.shop.token=" + shop.token(),
                    "lifecycle.telegram.bots.shop.api-url=" + shop.apiUrl());

            shop.say(1, "/order");

            assertThat(shop.awaitTexts(1, 2)).containsExactly("own chat", "publicly");
            assertThat(telegram.awaitTexts(9, 1)).containsExactly("other chat");
            assertThat(telegram.awaitTexts(1, 1)).containsExactly("as the first");
            context.close();
        }
    }
}
