package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionStore;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.MessageSending;
import dev.lifecycle.testing.TestAdapter.Event;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SceneTests extends BotFixture {

    record Order(String item, Optional<Instant> at) {}

    private static final Argument<Integer> COUNT = Argument.of("count", int.class);

    private final Scene<Order> order = Scene.named("order", Order.class)
            .step("item", (context, state) -> switch (context.text()) {
                case "hello" -> Move.pass();
                case "boom" -> throw new IOException("planned");
                case "lost" -> Move.next("nowhere");
                default ->
                    Move.next("count", new Order(context.text(), state.at())).reply("How many?");
            })
            .step(
                    Trigger.step("count").arguments(COUNT).buttons("count"),
                    (context, state) ->
                            CompletableFuture.supplyAsync(() -> Move.exit().reply(context.get(COUNT) + " x " + state)));

    private Plugin shop(Scene<?> scene) {
        return Plugin.named("shop")
                .scene(scene)
                .onCommand(
                        "order",
                        context -> Move.enter("order", "item", new Order("", Optional.of(Instant.EPOCH)))
                                .reply("What?"))
                .onCommand(
                        "cancel",
                        context -> Move.exit().reply("Left " + context.scene().orElse("nothing")));
    }

    @BeforeEach
    void answerWhatIsInNoScene() {
        plugin.onMessage(context -> "outside");
    }

    private String askAs(String chat, String user, String type, String text) {
        int before = platform.textsTo(chat).size();
        platform.deliver(List.of(Event.of(type, chat, user, text)));
        return platform.awaitTexts(chat, before + 1).get(before);
    }

    @Test
    void stepsSentInOneBatchSeeEachOthersState() {
        start(shop(order));

        platform.deliver(Stream.of("/order", "hello", "/echo aside", "/unknown", "tea", "many", "2", "after")
                .map(text -> Event.message("1", text))
                .toList());

        assertThat(platform.awaitTexts("1", 8))
                .containsExactly(
                        "What?",
                        "outside",
                        "aside",
                        "outside",
                        "How many?",
                        "count must be a whole number.",
                        "2 x Order[item=tea, at=Optional[1970-01-01T00:00:00Z]]",
                        "outside");
    }

    @Test
    void aSessionSurvivesARestartAndAStepTakesItsButtons() {
        Bot first = start(shop(order));
        platform.ask("1", "/order");
        platform.ask("1", "tea");
        first.close();
        start(shop(order));

        String press = PayloadType.BASE64.encode(new ButtonPayload("count", List.of("3")));

        assertThat(askAs("1", "1", IncomingUpdate.BUTTON, press)).startsWith("3 x Order[item=tea");
    }

    @Test
    void aStepWhoseUpdateIsNotFinishedHasNotHappened() {
        Bot first = start(options().drainTimeout(Duration.ofMillis(200)), shop(order));
        platform.ask("1", "/order");
        awaitEmpty(first);
        var sending = new CompletableFuture<MessageSending>();
        first.bus().on(Hooks.MESSAGE_SENDING, sending::complete);
        platform.holdSends();
        platform.say("1", "tea");
        sending.join();
        storage.crash();
        first.close();

        start(shop(order));

        assertThat(platform.awaitTexts("1", 1)).containsExactly("How many?");
    }

    @Test
    void anEditOrAFailureDoesNotAdvanceTheSceneAndACommandCanEndIt() {
        Bot bot = start(shop(order));
        platform.ask("1", "/order");

        platform.deliver(List.of(Event.of("edited_message", "1", "1", "tea")));
        assertThat(platform.ask("1", "boom")).startsWith("Something went wrong");
        assertThat(platform.ask("1", "lost")).startsWith("Something went wrong");
        assertThat(platform.ask("1", "coffee")).isEqualTo("How many?");
        assertThat(platform.ask("1", "/cancel")).isEqualTo("Left order");
        assertThat(platform.ask("1", "/cancel")).isEqualTo("Left nothing");

        assertThat(logs.containing("no step 'nowhere'; it has [count, item]")).hasSize(1);
        awaitOutcome(bot, Outcome.UNHANDLED, 1);
    }

    @Test
    void aSessionThatADeployCannotContinueIsKeptForARollbackUnlessItsUserLeavesIt() {
        Bot first = start(shop(order));
        platform.ask("1", "/order");
        platform.ask("2", "/order");
        platform.ask("3", "/order");
        first.close();

        Bot renamed = start(shop(Scene.named("other", Order.class).step("item", (context, state) -> "inside")));
        assertThat(platform.ask("1", "/echo start works")).isEqualTo("start works");
        assertThat(platform.ask("1", "tea")).isEqualTo("outside");
        renamed.close();
        Bot retyped = start(shop(Scene.named("order", Integer.class).step("item", (context, state) -> "inside")));
        assertThat(platform.ask("2", "tea")).isEqualTo("outside");
        assertThat(platform.ask("3", "/cancel")).isEqualTo("Left nothing");
        retyped.close();
        start(shop(order));

        assertThat(Stream.of("1", "2", "3").map(chat -> platform.ask(chat, "tea")))
                .containsExactly("How many?", "How many?", "outside");
        assertThat(logs.containing("cannot be continued")).hasSize(3);
    }

    @Test
    void aSessionOutlastsItsPluginsUnload() {
        Bot bot = start(shop(order));
        platform.ask("1", "/order");
        bot.plugins().unload("shop").join();
        assertThat(platform.ask("1", "tea")).isEqualTo("outside");
        bot.plugins().load("shop").join();
        assertThat(platform.ask("1", "tea")).isEqualTo("How many?");
    }

    @Test
    void aSessionExpiresByTheClockFromItsLastStep() {
        var clock = new AdjustableClock();
        try (var bus = LifecycleBus.builder().clock(clock).build();
                Bot ignored = start(options().bus(bus), shop(order.expireAfter(Duration.ofMinutes(30))))) {
            platform.ask("1", "/order");
            clock.advance(Duration.ofMinutes(20));
            assertThat(platform.ask("1", "tea")).isEqualTo("How many?");
            clock.advance(Duration.ofMinutes(20));
            assertThat(platform.ask("1", "many")).isEqualTo("count must be a whole number.");
            clock.advance(Duration.ofMinutes(11));
            assertThat(platform.ask("1", "2")).isEqualTo("outside");
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MAX_VALUE / 1000, Long.MAX_VALUE})
    void aLifetimeWithoutEndIsStored(long seconds) {
        order.expireAfter(Duration.ofSeconds(seconds));
        Bot first = start(shop(order));
        platform.ask("1", "/order");
        first.close();

        start(shop(order));
        assertThat(platform.ask("1", "tea")).isEqualTo("How many?");
    }

    @Test
    void aSceneCanClaimCommands() {
        start(shop(order.claimCommands()));
        platform.ask("1", "/order");

        assertThat(platform.ask("1", "/echo tea")).isEqualTo("How many?");
    }

    private static Plugin scoped() {
        Plugin scoped = Plugin.named("scoped")
                .onCommand(
                        "enter",
                        context ->
                                Move.enter(context.argumentText(), "count", 0).reply("in"));
        for (SceneScope scope : SceneScope.values()) {
            scoped.scene(Scene.named(scope.name(), Integer.class)
                    .scope(scope)
                    .step("count", (context, count) -> Move.stay(count + 1).reply(scope + " " + count)));
        }
        return scoped;
    }

    @Test
    void scopesAreSearchedInTheConfiguredPriority() {
        Bot first = start(scoped());
        Stream.of(SceneScope.values()).forEach(scope -> askAs("-1", "ann", "message", "/enter " + scope));

        assertThat(askAs("-1", "ann", "message", "x")).isEqualTo("USER_IN_CHAT 0");
        assertThat(askAs("-1", "bob", "message", "x")).isEqualTo("CHAT 0");
        assertThat(askAs("-2", "ann", "message", "x")).isEqualTo("USER 0");
        assertThat(askAs("-2", "bob", "message", "x")).isEqualTo("outside");
        first.close();
        create(options())
                .addPlugins(scoped())
                .setSceneScopePriority(SceneScope.USER)
                .start();
        assertThat(askAs("-1", "ann", "message", "x")).isEqualTo("USER 1");
    }

    @Test
    void stepsOfASessionThatSpansChatsNeverOverlap() {
        Bot bot = start(scoped());
        askAs("ann", "ann", "message", "/enter USER");
        awaitEmpty(bot);

        platform.deliver(IntStream.range(0, 300)
                .mapToObj(i -> Event.of("message", "-" + i % 30, "ann", "x"))
                .toList());
        awaitOutcome(bot, Outcome.HANDLED, 301);

        assertThat(askAs("ann", "ann", "message", "x")).isEqualTo("USER 300");
    }

    @Test
    void anApplicationsOwnStoreKeepsTheSessions() {
        Map<String, Session> sessions = new ConcurrentHashMap<>();
        create(options())
                .addPlugins(shop(order))
                .setSessionStore(new SessionStore() {
                    @Override
                    public Session find(String key) {
                        return sessions.get(key);
                    }

                    @Override
                    public void save(String key, Session session) {
                        sessions.compute(key, (same, old) -> session);
                    }
                })
                .start();

        platform.ask("1", "/order");
        assertThat(platform.ask("1", "tea")).isEqualTo("How many?");

        Waits.eventually(
                () -> assertThat(sessions.get("test:1 chat 1 user 1").step()).isEqualTo("count"));
    }

    @Test
    void anExpiryActionThatACrashCutShortRunsAgainAndThenNoMore() {
        plugin.onCommand("hurry", context -> Move.enter("hurry", "answer", "kept"))
                .scene(Scene.named("hurry", String.class)
                        .expireAfter(Duration.ofMillis(1))
                        .step("answer", (context, state) -> "in the scene")
                        .onExpiry((context, state) -> {
                            seen.add(state + " " + context.mayBeRepeat());
                            if (!context.mayBeRepeat()) {
                                release.await();
                            }
                            return null;
                        }));
        Bot first = start();
        platform.say("1", "/hurry");
        awaitSeen(1);
        storage.crash();
        release.countDown();
        first.close();

        Bot second = start();
        awaitSeen(2);
        awaitEmpty(second);
        second.close();
        start();

        assertThat(platform.ask("1", "/echo up")).isEqualTo("up");
        assertThat(seen).containsExactly("kept false", "kept true");
    }

    @Test
    void aSessionThatADeployCannotContinueStillEndsOnRequestAndItsExpiryCanBeReplayed() {
        var clock = new AdjustableClock();
        order.expireAfter(Duration.ofMinutes(30)).onExpiry((context, state) -> "Too late");
        try (var bus = LifecycleBus.builder().clock(clock).build()) {
            try (Bot first = start(options().bus(bus), shop(order))) {
                platform.ask("1", "/order");
                platform.ask("2", "/order");
                awaitEmpty(first);
            }
            Scene<Order> renamed = Scene.named("order", Order.class)
                    .step("product", (context, state) -> "inside")
                    .onExpiry((context, state) -> "Too late");
            try (Bot second = start(options().bus(bus), shop(renamed))) {
                second.scenes().end("order", Chat.of("2"), "2").join();
                Waits.until(() -> !logs.containing("chat 2 user 2").isEmpty());
                awaitEmpty(second);
                clock.advance(Duration.ofMinutes(31));
                awaitOutcome(second, Outcome.FAILED, 1);
            }
            try (Bot third = start(options().bus(bus), shop(order))) {
                assertThat(List.of(platform.ask("1", "tea"), platform.ask("2", "tea")))
                        .containsOnly("outside");
                String account = third.accounts().get(0).name();
                assertThat(third.failedUpdates(account, 10).join())
                        .singleElement()
                        .satisfies(expiry -> third.replay(account, expiry.id()).join());
                assertThat(platform.awaitTexts("1", 2)).containsExactly("outside", "Too late");
            }
        }
    }

    @Test
    void anExpiryInTheInboxOfADeployWithoutScenesCanBeReplayed() {
        var clock = new AdjustableClock();
        order.expireAfter(Duration.ofMinutes(30)).onExpiry((context, state) -> "Too late");
        try (var bus = LifecycleBus.builder().clock(clock).build()) {
            try (Bot first = start(options().bus(bus), shop(order).onCommand("block", this::block))) {
                platform.ask("1", "/order");
                awaitEmpty(first);
                platform.say("1", "/block it");
                awaitSeen(1);
                clock.advance(Duration.ofMinutes(31));
                Waits.until(() -> inbox(first).stored() == 2);
                storage.crash();
                release.countDown();
            }
            try (Bot second = start(options().bus(bus), Plugin.named("shop"))) {
                awaitOutcome(second, Outcome.FAILED, 1);
            }
            try (Bot third = start(options().bus(bus), shop(order))) {
                assertThat(platform.ask("1", "tea")).isEqualTo("outside");
                String account = third.accounts().get(0).name();
                third.replay(
                                account,
                                third.failedUpdates(account, 1).join().get(0).id())
                        .join();
                assertThat(platform.awaitTexts("1", 2)).containsExactly("outside", "Too late");
            }
        }
    }

    @Test
    void theNewNameOfASceneEndsItsSessionsUnderTheOldOne() {
        try (Bot first = start(shop(order))) {
            platform.ask("1", "/order");
            platform.ask("2", "/order");
            awaitEmpty(first);
        }
        try (Bot renamed =
                start(shop(Scene.named("purchase", Order.class).step("item", (context, state) -> "inside")))) {
            renamed.scenes().end("purchase", Chat.of("1"), "1").join();
            Waits.until(() -> !logs.containing("chat 1 user 1").isEmpty());
            awaitEmpty(renamed);
        }
        start(shop(order));

        assertThat(List.of(platform.ask("1", "tea"), platform.ask("2", "tea"))).containsExactly("outside", "How many?");
    }
}
