package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionStore;
import dev.lifecycle.test.ApiCall;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A step gets only the messages and presses that were meant for it. */
class SceneRoutingTests extends TelegramFixture {

    private static final String STALE = "This button no longer works.";
    private static final String OWN_CHAT = "\"chat\":{\"id\":1,\"type\":\"private\"}";
    private static final String GROUP = "\"chat\":{\"id\":-5,\"type\":\"group\"}";
    private static final String SUPERGROUP = "\"chat\":{\"id\":-1005,\"type\":\"supergroup\"}";
    private static final String BUSINESS = OWN_CHAT + ",\"business_connection_id\":\"b\"";
    private static final Argument<Boolean> YES = Argument.of("yes", boolean.class);

    private final Map<String, Session> sessions = new ConcurrentHashMap<>();

    @BeforeEach
    void declare() {
        plugin.onCommand("quiz", context -> Move.enter("quiz", "news").reply(yesOrNo("News?")))
                .onCommand("again", context -> yesOrNo("Again?"))
                .onCommand("ask", context -> Move.enter("ask", "name").reply("Name?"))
                .onUpdate(
                        "business_message", context -> Move.enter("ask", "name").reply("Name?"))
                .onMessage(context -> context.text().isEmpty() ? null : "outside")
                .scene(Scene.named("ask", Void.class)
                        .step("name", (context, none) -> Move.exit().reply("Hello " + context.text())))
                .scene(Scene.named("quiz", Void.class)
                        .step(Trigger.step("news").buttons("answer"), (context, none) -> switch (context.text()) {
                            case "what" -> yesOrNo("News, yes or no?");
                            case "early" -> context.reply(yesOrNo("News, sent early?"));
                            case "skip" -> {
                                context.reply(yesOrNo("Pay?"));
                                yield Move.next("pay");
                            }
                            default -> Move.next("pay").reply(yesOrNo("Pay?").replacing());
                        })
                        .step(
                                Trigger.step("pay").arguments(YES).buttons("answer"),
                                (context, none) -> Move.exit().reply("Paid " + context.get(YES))));
    }

    private static Reply yesOrNo(String question) {
        return Reply.text(question).row(Button.of("Yes", "answer", true));
    }

    private static String yesIn(ApiCall message) {
        return message.parameters()
                .at("/reply_markup/inline_keyboard/0/0/callback_data")
                .asText();
    }

    private void push(String type, String place, long user, String content) {
        telegram.push(type, "{\"message_id\":1,\"date\":1,%s,\"from\":{\"id\":%d},%s}".formatted(place, user, content));
    }

    private ApiCall replyTo(String type, String place, long user, String text) {
        int before = telegram.sent().size();
        push(type, place, user, "\"text\":\"" + text + "\"");
        Waits.until(() -> telegram.sent().size() > before);
        return telegram.sent().get(before);
    }

    private String ask(String place, long user, String text) {
        return replyTo("message", place, user, text).param("text");
    }

    /** Gives the data of the button below the reply. */
    private String buttonAfter(String text) {
        return yesIn(replyTo("message", OWN_CHAT, 1, text));
    }

    /** Presses a button below message 77, and gives the notice. */
    private String press(String data) {
        int before = telegram.calls("answerCallbackQuery").size();
        telegram.push(
                "callback_query",
                "{\"id\":\"q%d\",\"from\":{\"id\":1},\"data\":%s,\"message\":{\"message_id\":77,\"date\":1,%s}}"
                        .formatted(before, TextNode.valueOf(data), OWN_CHAT));
        Waits.until(() -> telegram.calls("answerCallbackQuery").size() > before);
        return telegram.calls("answerCallbackQuery").get(before).param("text");
    }

    private String editedButton() {
        Waits.until(() -> !telegram.calls("editMessageText").isEmpty());
        return yesIn(telegram.calls("editMessageText").get(0));
    }

    private void startWithOwnStore() {
        start(
                options(telegramOptions()),
                bot -> bot.setSessionStore(new SessionStore() {
                    @Override
                    public Session find(String key) {
                        return sessions.get(key.substring(key.indexOf(' ') + 1));
                    }

                    @Override
                    public void save(String key, Session session) {
                        sessions.compute(key.substring(key.indexOf(' ') + 1), (same, old) -> session);
                    }
                }));
    }

    private static Session inFormatOne(String scene, String step) {
        return new Session(scene, step, "null", Instant.now().plus(Duration.ofHours(1)));
    }

    private static String topic(int id) {
        return SUPERGROUP + ",\"is_topic_message\":true,\"message_thread_id\":" + id;
    }

    @ParameterizedTest
    @EnumSource
    void aSecondTapDoesNotAnswerTheNextQuestionInTheSameMessageEvenAfterARestart(PayloadType type) {
        Consumer<Bot> strict = bot -> bot.setPayloadType(type).setStrictPayloads(true);
        Bot first = start(options(telegramOptions()), strict);
        String news = buttonAfter("/quiz");
        assertThat(press(news)).isNull();
        assertThat(press(news)).isEqualTo(STALE);
        String pay = editedButton();
        first.close();

        start(options(telegramOptions()), strict);
        assertThat(press(news)).isEqualTo(STALE);
        assertThat(press(pay)).isNull();
        assertThat(press(pay)).isEqualTo(STALE);
        assertThat(telegram.awaitTexts(1, 2)).containsExactly("News?", "Paid true");
    }

    @Test
    void theKeyboardOfAnEarlierRunDoesNotAnswerTheSameStep() {
        start();
        String earlier = buttonAfter("/quiz");
        String later = buttonAfter("/quiz");

        assertThat(press(earlier)).isEqualTo(STALE);
        assertThat(press(later)).isNull();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void everyKeyboardThatWasShownAtAStepWorksThereAndNoFurther(int pressed) {
        start();
        List<String> buttons = Stream.of("/quiz", "what", "early", "/again")
                .map(this::buttonAfter)
                .toList();

        assertThat(press(buttons.get(pressed))).isNull();
        assertThat(buttons.stream().map(this::press)).containsOnly(STALE);
    }

    @Test
    void aKeyboardThatIsSentBeforeTheMoveBelongsToTheNextStep() {
        start();
        buttonAfter("/quiz");

        assertThat(press(buttonAfter("skip"))).isNull();
        assertThat(telegram.awaitTexts(1, 3)).endsWith("Paid true");
    }

    @Test
    void aSessionAndAKeyboardOfFormatOneWorkOnce() {
        sessions.put("chat 1 user 1", inFormatOne("quiz", "news"));
        startWithOwnStore();
        Waits.until(telegram::isPollParked);

        assertThat(press("BmFuc3dlcgR0cnVl")).isNull();
        assertThat(press("BmFuc3dlcgR0cnVl")).isEqualTo(STALE);
        assertThat(press(editedButton())).isNull();
        assertThat(telegram.awaitTexts(1, 1)).containsExactly("Paid true");
    }

    @Test
    void eachTopicHasItsOwnSession() {
        start();
        ask(topic(5), 7, "/ask");
        assertThat(ask(topic(6), 7, "lunch?")).isEqualTo("outside");
        assertThat(ask(SUPERGROUP, 7, "lunch?")).isEqualTo("outside");
        ask(SUPERGROUP, 7, "/ask");
        assertThat(ask(topic(6), 7, "lunch?")).isEqualTo("outside");

        assertThat(ask(topic(5), 7, "Ann")).isEqualTo("Hello Ann");
        assertThat(ask(SUPERGROUP, 7, "Bo")).isEqualTo("Hello Bo");
    }

    @Test
    void aSessionOfFormatOneGoesOnInItsTopic() {
        sessions.put("chat -1005 user 7", inFormatOne("ask", "name"));
        startWithOwnStore();

        assertThat(ask(topic(5), 7, "Ann")).isEqualTo("Hello Ann");
        assertThat(ask(topic(5), 7, "Ann")).isEqualTo("outside");
    }

    @Test
    void aBusinessChatIsApartFromTheBotsOwnChatWithThatId() {
        start();
        assertThat(replyTo("business_message", BUSINESS, 1, "hi").param("text")).isEqualTo("Name?");

        assertThat(ask(OWN_CHAT, 1, "Bo")).isEqualTo("outside");
        assertThat(replyTo("business_message", BUSINESS, 1, "Ann").param("text"))
                .isEqualTo("Hello Ann");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pinned_message", "left_chat_member", "write_access_allowed", "a_future_notice"})
    void aServiceMessageIsNoAnswer(String field) {
        start();
        ask(GROUP, 7, "/ask");
        push("message", GROUP, 7, "\"" + field + "\":{}");

        assertThat(ask(GROUP, 7, "Ann")).isEqualTo("Hello Ann");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sticker", "location", "contact", "web_app_data", "users_shared"})
    void contentWithoutTextIsAnAnswer(String field) {
        start();
        ask(GROUP, 7, "/ask");
        push("message", GROUP, 7, "\"" + field + "\":{}");

        assertThat(telegram.awaitTexts(-5, 2).get(1)).startsWith("Hello");
    }

    private void noticeInGroup() {
        push("message", GROUP, 7, "\"migrate_to_chat_id\":-1005");
        ask(GROUP, 7, "/echo handled");
    }

    private void noticeInSupergroup() {
        push("message", SUPERGROUP, 7, "\"migrate_from_chat_id\":-5");
    }

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void aMigrationTakesAllMembersAlongAfterEitherNotice(boolean groupFirst, boolean ownStore) {
        if (ownStore) {
            startWithOwnStore();
        } else {
            start();
        }
        Stream.of(7, 8, 9).forEach(member -> ask(GROUP, member, "/ask"));
        List<Runnable> notices = List.of(this::noticeInGroup, this::noticeInSupergroup);

        notices.get(groupFirst ? 0 : 1).run();
        assertThat(ask(SUPERGROUP, 8, "Bo")).isEqualTo("Hello Bo");
        notices.get(groupFirst ? 1 : 0).run();

        assertThat(ask(SUPERGROUP, 8, "Bo")).isEqualTo("outside");
        assertThat(ask(SUPERGROUP, 7, "Ann")).isEqualTo("Hello Ann");
        assertThat(ask(SUPERGROUP, 9, "Cy")).isEqualTo("Hello Cy");
    }

    @Test
    void aSessionThatWasBegunBeforeTheNoticesReplacesTheGroupsForGood() {
        start();
        ask(GROUP, 8, "/quiz");
        ask(SUPERGROUP, 8, "/ask");
        noticeInSupergroup();

        assertThat(ask(SUPERGROUP, 8, "Bo")).isEqualTo("Hello Bo");
        assertThat(ask(SUPERGROUP, 8, "Bo")).isEqualTo("outside");
    }

    @Test
    void aNoticeThatWaitsBehindASlowHandlerInTheOldGroupAlreadyCounts() {
        plugin.onCommand("slow", context -> release.await(1, TimeUnit.MINUTES));
        start();
        ask(GROUP, 8, "/ask");
        push("message", GROUP, 7, "\"text\":\"/slow\"");
        push("message", GROUP, 7, "\"migrate_to_chat_id\":-1005");

        assertThat(ask(SUPERGROUP, 8, "Bo")).isEqualTo("Hello Bo");
    }
}
