package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Policy;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.ApiCall;
import dev.lifecycle.testing.Waits;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ButtonTests extends TelegramFixture {

    private static final Argument<String> ITEM = Argument.of("item", String.class);
    private static final Argument<Duration> IN = Argument.of("in", Duration.class);
    private static final String IN_CHAT =
            "\"message\":{\"message_id\":77,\"date\":0,\"chat\":{\"id\":1,\"type\":\"private\"}}";

    @BeforeEach
    void declare() {
        plugin.onCommand(
                        "menu",
                        context -> Reply.text("Pick")
                                .row(
                                        Button.of("Tea", "pick", "green: tea", Duration.ofMinutes(5)),
                                        Button.link("Site", URI.create("https://example.org/"))))
                .on(Trigger.button("pick").arguments(ITEM, IN), context -> context.get(ITEM) + " " + context.get(IN))
                .on(Trigger.button("edit"), context -> {
                    context.answer("Saved");
                    return Reply.text("Edited").replacing();
                })
                .on(Trigger.button("admin").require(Policy.users(99)), context -> seen.add("admin"))
                .on(Trigger.button("boom"), context -> {
                    throw new IOException("internal");
                });
    }

    /** Gives the notice that the press was answered with. */
    private String press(String data, String where) {
        Waits.until(() -> telegram.allowedUpdates().contains("callback_query"));
        int before = telegram.calls("answerCallbackQuery").size();
        telegram.push(
                "callback_query",
                "{\"id\":\"q%d\",\"from\":{\"id\":1},\"data\":%s,%s}"
                        .formatted(before, TelegramJson.parameters().textNode(data), where));
        Waits.until(() -> telegram.calls("answerCallbackQuery").size() > before);
        ApiCall answer = telegram.calls("answerCallbackQuery").get(before);
        assertThat(answer.param("callback_query_id")).isEqualTo("q" + before);
        return answer.param("text");
    }

    @ParameterizedTest
    @EnumSource
    void aPressReachesItsHandlerWithTypedArgumentsAndIsAnswered(PayloadType type) {
        start(options(telegramOptions()), bot -> bot.setPayloadType(type).setStrictPayloads(true));
        telegram.say(1, "/menu");
        telegram.awaitTexts(1, 1);
        var row = telegram.sent().get(0).parameters().at("/reply_markup/inline_keyboard/0");
        assertThat(row.at("/1/url").asText()).isEqualTo("https://example.org/");

        assertThat(press(row.at("/0/callback_data").asText(), IN_CHAT)).isNull();
        assertThat(telegram.awaitTexts(1, 2)).endsWith("green: tea PT5M");
        assertThat(press(row.at("/0/callback_data").asText(), "\"inline_message_id\":\"x\""))
                .isEqualTo("green: tea PT5M");

        PayloadType other = PayloadType.values()[1 - type.ordinal()];
        assertThat(press(other.encode(new ButtonPayload("edit", List.of())), IN_CHAT))
                .isEqualTo("This button no longer works.");
        assertThat(press("edit", IN_CHAT)).isEqualTo("This button no longer works.");
    }

    @Test
    void everyPressIsAnsweredOnceWhateverBecomesOfIt() {
        Bot bot = start();

        assertThat(press("unknown", IN_CHAT)).isEqualTo("This button no longer works.");
        assertThat(press("pick:tea:soon", IN_CHAT)).isEqualTo("This button no longer works.");
        assertThat(press("[\"admin\"]", IN_CHAT)).isEqualTo("You are not allowed to do that here.");
        assertThat(press("boom", IN_CHAT)).startsWith("Something went wrong");
        assertThat(press("edit", IN_CHAT)).isEqualTo("Saved");
        bot.close();

        assertThat(telegram.calls("answerCallbackQuery")).hasSize(5);
        assertThat(telegram.calls("editMessageText"))
                .singleElement()
                .extracting(call -> call.param("message_id") + call.param("text"))
                .isEqualTo("77Edited");
        assertThat(telegram.sent()).isEmpty();
        assertThat(seen).isEmpty();
    }

    @Test
    void aMessageThatCannotBeReplacedIsFollowedByANewOne() {
        telegram.intercept(call ->
                call.is("editMessageText") ? Answer.error(400, "Bad Request: message to edit not found") : null);
        start();

        press("edit", IN_CHAT);

        assertThat(telegram.awaitTexts(1, 1)).containsExactly("Edited");
    }

    @Test
    void noCallbackDataMakesRoutingThrow() {
        Bot bot = start();
        Waits.until(telegram::isPollParked);
        String[] pieces = {
            "pick", "BHBpY2s", ":", "[", "]", "\"", ",", "null", "{", "1e999", "PT", "_w", "AA", "=", "😀", " "
        };
        var random = new Random(9);

        for (int i = 0; i < 1000; i++) {
            String data = random.ints(random.nextInt(7), 0, pieces.length)
                    .mapToObj(at -> pieces[at])
                    .collect(Collectors.joining());
            telegram.push(
                    "callback_query",
                    "{\"id\":\"q\",\"from\":{\"id\":%d},\"data\":%s}"
                            .formatted(i, TelegramJson.parameters().textNode(data)));
        }

        Waits.until(() -> telegram.calls("answerCallbackQuery").size() == 1000);
        assertThat(account(bot).inbox().outcomes()).containsEntry(Outcome.FAILED, 0L);
    }
}
