package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionStore;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How sessions end without an answer: by their expiry action, and from outside. */
class SceneExpiryTests extends ConversationFixture {

    private static final Duration LIFETIME = Duration.ofMinutes(10);

    private final CompletableFuture<Object> slowStep = new CompletableFuture<>();
    private final AtomicBoolean failing = new AtomicBoolean();
    private final List<String> expired = new CopyOnWriteArrayList<>();
    private final Scene<String> quiz = Scene.named("quiz", String.class).expireAfter(LIFETIME);

    @BeforeEach
    void declare() {
        quiz.step("ask", (context, topic) -> switch (context.text()) {
                    case "done" -> Move.exit().reply("Done.");
                    case "slow" -> {
                        context.reply("Thinking.");
                        yield slowStep;
                    }
                    default -> "Again?";
                })
                .onExpiry((context, topic) -> {
                    if (failing.get()) {
                        throw new IllegalStateException("not now");
                    }
                    expired.add(topic);
                    return topic.equals("nudge")
                            ? Move.stay("nudged").reply("Still there?")
                            : "Too late for " + topic + ", " + context.sender().name() + ".";
                });
        plugin.onCommand(
                        "quiz",
                        context -> Move.enter("quiz", "ask", context.argumentText())
                                .reply("Well?"))
                .onCommand("plain", context -> Move.enter("plain", "ask").reply("Well?"))
                .scene(Scene.named("plain", Void.class).step("ask", (context, none) -> "plain"))
                .onMessage(context -> "outside");
    }

    private void begin(String topic, Consumer<Bot> configure) {
        plugin.scene(quiz);
        start(configure);
        ann.send("/quiz " + topic).expectReply("Well?").expectNoReply();
    }

    private void begin(String topic) {
        begin(topic, unchanged -> {});
    }

    private long timers() {
        kit.awaitIdle();
        return storage.queues().backlogs("telegram:", clock.instant()).stream()
                .mapToLong(backlog -> backlog.due() + backlog.later())
                .sum();
    }

    @ParameterizedTest
    @EnumSource
    void theActionRunsOnceAcrossRestarts(SceneScope scope) {
        quiz.scope(scope);
        begin("maps");
        kit.restart();
        clock.advance(LIFETIME);

        ann.expectReply("Too late for maps, Ann.").send("hello").expectReply("outside");
        kit.restart();
        clock.advance(LIFETIME);
        ann.send("hello").expectReply("outside");
        assertThat(expired).containsExactly("maps");
        assertThat(timers()).isZero();
    }

    @Test
    void anExpiryWhileTheBotWasDownIsCaughtUpOn() {
        begin("maps");
        bot.close();
        clock.advance(Duration.ofDays(3));
        kit.restart();

        ann.expectReply("Too late for maps, Ann.");
    }

    @Test
    void anAnswerThatWaitedAtTelegramThroughADeployComesBeforeTheExpiry() {
        begin("maps");
        bot.close();
        ann.send("done");
        clock.advance(LIFETIME);
        kit.restart();

        ann.expectReply("Done.").expectNoReply();
        assertThat(expired).isEmpty();
    }

    @Test
    void anAnswerThatWaitedAtTelegramThroughAnOutageComesBeforeTheExpiry() {
        begin("maps");
        telegram.intercept(call -> call.is("getUpdates") ? Answer.error(502, "Bad Gateway") : null);
        // Ends the poll that was open before the outage.
        kit.newUser().send("hello").expectReply("outside");
        Waits.until(() -> {
            clock.advance(Duration.ofMillis(200));
            return !bot.accounts().get(0).online();
        });
        ann.send("done");
        clock.advance(LIFETIME);
        Waits.until(() -> bot.accounts().get(0).inbox().stored() == 1);

        telegram.intercept(call -> null);
        clock.advance(Duration.ofMinutes(1));

        ann.expectReply("Done.").expectNoReply();
        assertThat(expired).isEmpty();
    }

    @Test
    void theKitWaitsForAnExpiryThatFollowsARemovedOne() {
        begin("maps");
        for (int round = 1; round <= 5; round++) {
            ann.send("done").expectReply("Done.");
            kit.awaitIdle();
            clock.advance(LIFETIME.dividedBy(2));
            ann.send("/quiz maps").expectReply("Well?");
            kit.awaitIdle();
            clock.advance(LIFETIME.dividedBy(2));
            kit.awaitIdle();

            clock.advance(LIFETIME);
            kit.awaitIdle();

            assertThat(expired).hasSize(round);
            ann.nextReply();
            ann.send("/quiz maps").expectReply("Well?");
        }
    }

    @Test
    void theKitWaitsForAnExpiryThatIsHeldAfterAStart() {
        begin("maps");
        kit.restart();
        clock.advance(LIFETIME);

        kit.awaitIdle();

        assertThat(expired).containsExactly("maps");
    }

    @Test
    void eachStepPutsTheExpiryOffAndTheEndRemovesIt() {
        begin("maps");
        clock.advance(LIFETIME.minusMinutes(1));
        ann.send("hm").expectReply("Again?").expectNoReply();
        clock.advance(LIFETIME.minusMinutes(1));
        assertThat(timers()).isOne();

        ann.send("done").expectReply("Done.");
        assertThat(timers()).isZero();
        assertThat(expired).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anExpiryWaitsForTheStepThatRunsWhichHasTheLastWord(boolean exits) {
        begin("maps");
        ann.send("slow").expectReply("Thinking.");
        clock.advance(LIFETIME);
        Waits.until(() -> bot.accounts().get(0).inbox().stored() == 2);

        slowStep.complete((exits ? Move.exit() : Move.stay()).reply("Just in time."));

        ann.expectReply("Just in time.").send("hm").expectReply(exits ? "outside" : "Again?");
        assertThat(expired).isEmpty();
    }

    @Test
    void theActionCanKeepTheSession() {
        begin("nudge");
        clock.advance(LIFETIME);
        ann.expectReply("Still there?").expectNoReply();
        clock.advance(LIFETIME);

        ann.expectReply("Too late for nudged, Ann.");
    }

    @Test
    void anActionThatFailsEndsTheSessionAndCanBeReplayed() {
        begin("maps");
        failing.set(true);
        clock.advance(LIFETIME);
        Waits.until(() -> !bot.failedUpdates("telegram", 1).join().isEmpty());
        ann.send("hm").expectReply("outside");
        failing.set(false);

        bot.replay("telegram", bot.failedUpdates("telegram", 1).join().get(0).id());

        ann.expectReply("Too late for maps, Ann.");
    }

    @Test
    void theActionAnswersInTheSessionsTopic() {
        begin("maps");
        telegram.push("message", """
                {"message_id":1,"date":1,"chat":{"id":-5,"type":"supergroup"},"is_topic_message":true,"message_thread_id":9,
                "from":{"id":7,"first_name":"Bo"},"text":"/quiz flags","entities":[{"type":"bot_command","offset":0,"length":5}]}""");
        kit.awaitIdle();
        clock.advance(LIFETIME);

        assertThat(telegram.awaitTexts(-5, 2)).endsWith("Too late for flags, Bo.");
        assertThat(telegram.sent())
                .filteredOn(call -> call.chatId() == -5)
                .allMatch(call -> "9".equals(call.param("message_thread_id")));
    }

    @Test
    void aSessionInATopicIsEndedThroughThatThread() {
        plugin.scene(quiz);
        start();
        Conversation inGroup = ann.in(kit.newGroup());
        String inTopic = "{\"is_topic_message\":true,\"message_thread_id\":9,\"text\":\"%s\"}";
        String user = Long.toString(ann.userId());
        inGroup.sendJson(inTopic.formatted("/quiz")).expectReply("Well?");

        bot.scenes().end("quiz", chatOf(inGroup), user).join();
        inGroup.sendJson(inTopic.formatted("hm")).expectReply("Again?");
        bot.scenes().end("quiz", chatOf(inGroup).inThread("9"), user).join();
        inGroup.sendJson(inTopic.formatted("hm")).expectReply("outside");
    }

    @Test
    void itWorksWithTheApplicationsOwnStore() {
        Map<String, Session> sessions = new ConcurrentHashMap<>();
        begin(
                "maps",
                built -> built.setSessionStore(new SessionStore() {
                    @Override
                    public Session find(String key) {
                        return sessions.get(key);
                    }

                    @Override
                    public void save(String key, Session session) {
                        sessions.compute(key, (same, old) -> session);
                    }
                }));
        clock.advance(LIFETIME);

        ann.expectReply("Too late for maps, Ann.").expectNoReply();
        assertThat(sessions).isEmpty();
    }

    @Test
    void aSceneWithoutAnActionStagesNothing() {
        plugin.scene(quiz);
        start();

        ann.send("/plain").expectReply("Well?").send("hm").expectReply("plain");
        assertThat(timers()).isZero();
    }

    @Test
    void aSessionIsEndedFromOutsideOnlyIfItIsInThatScene() {
        begin("maps");
        String user = Long.toString(ann.userId());

        bot.scenes().end("plain", chatOf(ann), user).join();
        ann.send("hm").expectReply("Again?");
        bot.scenes().end("quiz", chatOf(ann), user).join();
        ann.send("hm").expectReply("outside");

        assertThat(timers()).isZero();
        assertThat(expired).isEmpty();
        assertThatThrownBy(() -> bot.scenes().end("qiuz", chatOf(ann), user)).hasMessageContaining("[plain, quiz]");
    }

    @Test
    void eachNewMemberGetsASessionOfTheirOwn() {
        plugin.scene(quiz)
                .on(
                        Trigger.join(),
                        context -> Move.enter("quiz", "ask", "entry")
                                .reply("Hello " + context.sender().name()));
        start();
        long group = kit.newGroup();
        Conversation bo = kit.newUser().named("Bo").in(group);

        ann.in(group).add(bo, kit.user(telegram.botId()), kit.newUser().named("Cy"));
        bo.expectReply("Hello Bo").expectReply("Hello Cy").send("done").expectReply("Done.");
        ann.in(group).send("done").expectReply("outside").expectNoReply();
        clock.advance(LIFETIME);

        bo.expectReply("Too late for entry, Cy.").expectNoReply();
    }
}
