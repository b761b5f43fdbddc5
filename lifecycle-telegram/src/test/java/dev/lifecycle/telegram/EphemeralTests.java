package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Draft;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.telegram.client.TelegramApi;
import dev.lifecycle.test.Answer;
import dev.lifecycle.testing.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.telegram.telegrambots.meta.api.methods.send.SendDice;
import org.telegram.telegrambots.meta.api.methods.send.SendMessage;

class EphemeralTests extends TelegramFixture {

    private static final long GROUP = -100;
    private static final String EPHEMERAL = """
            "message_id":0,"ephemeral_message_id":31,"date":1,"chat":{"id":-100,"type":"supergroup"}""";

    private void command(String text) {
        telegram.push("message", "{%s,\"from\":{\"id\":7},\"text\":\"%s\"}".formatted(EPHEMERAL, text));
    }

    private void press(String data, String message) {
        telegram.push(
                "callback_query",
                "{\"id\":\"q1\",\"from\":{\"id\":7},\"data\":\"%s\",\"message\":{%s}}".formatted(data, message));
    }

    @AfterEach
    void nothingWasAddressedToTheGroup() {
        assertThat(telegram.calls("editMessageText")).isEmpty();
        assertThat(Stream.of("sendMessage", "sendPhoto").flatMap(method -> telegram.calls(method).stream()))
                .allSatisfy(call -> {
                    assertThat(call.parameters()
                                    .at("/ephemeral_message_parameters/receiver_user_id")
                                    .asLong())
                            .isEqualTo(7);
                    assertThat(call.param("receiver_user_id")).isEqualTo("7");
                });
    }

    @Test
    void repliesUploadsLongTextsAndErrorsGoToTheSenderAlone() {
        plugin.onCommand("secret", context -> {
            context.reply(Reply.of(Media.photo(Files.write(directory.resolve("p.png"), new byte[] {1}))));
            context.reply("x".repeat(5000));
            throw new IOException("internal");
        });
        start(pacedOnTheClock());

        command("/secret");

        assertThat(telegram.awaitTexts(GROUP, 3).get(2)).contains("Something went wrong");
        assertThat(telegram.sent())
                .hasSize(4)
                .allMatch(call -> call.parameters()
                                .at("/reply_parameters/ephemeral_message_id")
                                .asInt()
                        == 31);
    }

    @Test
    void aPressEditsItsEphemeralMessageAndIsAnsweredPrivately() {
        plugin.on(Trigger.button("edit"), context -> {
            context.reply(Reply.text("Edited").replacing());
            return "Done";
        });
        start(pacedOnTheClock());

        press("edit", EPHEMERAL);

        assertThat(telegram.awaitTexts(GROUP, 1)).containsExactly("Done");
        assertThat(telegram.sent()
                        .get(0)
                        .parameters()
                        .at("/ephemeral_message_parameters/callback_query_id")
                        .asText())
                .isEqualTo("q1");
        assertThat(telegram.calls("editEphemeralMessageText"))
                .singleElement()
                .extracting(call ->
                        List.of(call.param("receiver_user_id"), call.param("ephemeral_message_id"), call.param("text")))
                .isEqualTo(List.of("7", "31", "Edited"));
    }

    @ParameterizedTest
    @ValueSource(strings = {EPHEMERAL, "\"message_id\":0,\"date\":0,\"chat\":{\"id\":-100,\"type\":\"supergroup\"}"})
    void aMessageThatCannotBeEditedIsFollowedByAPrivateOne(String message) {
        telegram.intercept(call -> call.is("editEphemeralMessageText")
                ? Answer.error(400, "Bad Request: message to edit not found")
                : null);
        plugin.on(Trigger.button("edit"), context -> Reply.text("Edited").replacing());
        start(pacedOnTheClock());

        press("edit", message);

        assertThat(telegram.awaitTexts(GROUP, 1)).containsExactly("Edited");
    }

    @Test
    void aDraftIsAnEphemeralMessageThatIsEdited() {
        plugin.onCommand("write", context -> {
            Draft draft = context.draft().push("one");
            telegram.awaitTexts(GROUP, 1);
            return draft.push(" two");
        });
        start(pacedOnTheClock());

        command("/write");

        Waits.until(() -> telegram.calls("editEphemeralMessageText").stream()
                .anyMatch(call -> "one two".equals(call.param("text"))));
        assertThat(telegram.textsSentTo(GROUP)).containsExactly("one");
    }

    @Test
    void aLateAnswerIsTriedAsAnAdministratorsAndElseNotGiven() {
        plugin.onCommand("slow", context -> {
            clock.advance(Duration.ofSeconds(16));
            return "secret";
        });
        Bot bot = start(pacedOnTheClock());

        command("/slow");

        Waits.until(() -> account(bot).inbox().outcomes().get(Outcome.HANDLED) == 1);
        assertThat(telegram.sent()).isEmpty();
        assertThat(telegram.calls("sendMessage"))
                .extracting(call -> call.param("reply_parameters") != null)
                .containsExactly(true, false);
    }

    @Test
    void aMethodIsPrivateInTheGroupAndAsGivenElsewhere() {
        plugin.onCommand("secret", context -> {
            context.send(new SendMessage("" + GROUP, "secret"));
            return context.send(new SendDice("7")).thenApply(dice -> "done");
        });
        start(pacedOnTheClock());

        command("/secret");

        assertThat(telegram.awaitTexts(GROUP, 2)).containsExactly("secret", "done");
        assertThat(telegram.calls("sendDice")).singleElement().matches(call -> call.param("receiver_user_id") == null);
    }

    @Test
    void aMethodThatTheWholeGroupWouldSeeIsRefused() {
        plugin.onCommand("roll", context -> context.send(new SendDice("" + GROUP)));
        Bot bot = start(pacedOnTheClock());

        command("/roll");

        Waits.eventually(() -> assertThat(bot.failedUpdates("telegram", 1).join())
                .singleElement()
                .matches(failed -> failed.errorMessage().contains("the whole group would see it")));
        assertThat(telegram.calls("sendDice")).isEmpty();
    }

    @Test
    void aLateMethodIsTriedAsAnAdministrators() {
        plugin.onCommand("slow", context -> {
            clock.advance(Duration.ofSeconds(16));
            context.send(new SendMessage("" + GROUP, "secret"));
            return null;
        });
        start(pacedOnTheClock());

        command("/slow");

        Waits.eventually(() -> assertThat(telegram.calls("sendMessage"))
                .extracting(call -> call.param("reply_parameters") != null)
                .containsExactly(true, false));
        assertThat(telegram.sent()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatTheMessengerAndTheApiPostInTheGroupIsPrivateToo(boolean onAnotherThread) {
        var adapter = new TelegramAdapter(clientOf(telegram).rateLimit(true));
        var bot = new CompletableFuture<Bot>();
        plugin.onCommand("secret", context -> {
            Messenger messenger =
                    onAnotherThread ? context.messenger() : bot.join().messenger();
            TelegramApi api = onAnotherThread ? context.get(TelegramApi.class) : adapter.api();
            Runnable answer = () -> {
                api.execute(new SendMessage("" + GROUP, "one"));
                api.executeAsync(new SendMessage("" + GROUP, "two")).join();
                api.execute(new SendDice("7"));
                messenger.enqueue(context.chat(), "three");
                messenger.send(context.chat(), new SendMessage("" + GROUP, "four"));
                messenger.send(GROUP, "five").join().edit("six");
            };
            return CompletableFuture.runAsync(answer, onAnotherThread ? ForkJoinPool.commonPool() : Runnable::run);
        });
        bot.complete(start(options(adapter)));

        command("/secret");

        assertThat(telegram.awaitTexts(GROUP, 5)).containsExactly("one", "two", "three", "four", "five");
        Waits.until(() -> telegram.calls("editEphemeralMessageText").size()
                        + telegram.calls("editMessageText").size()
                == 1);
        assertThat(telegram.calls("sendDice")).singleElement().matches(call -> call.param("receiver_user_id") == null);
    }

    @Test
    void theApiRefusesWhatTheGroupWouldSeeAndTriesALateAnswerAsAnAdministrators() {
        plugin.onCommand("slow", context -> {
            TelegramApi api = context.get(TelegramApi.class);
            seen.add(String.valueOf(catchThrowable(() -> api.execute(new SendDice("" + GROUP)))));
            clock.advance(Duration.ofSeconds(16));
            seen.add(String.valueOf(catchThrowable(() -> api.execute(new SendMessage("" + GROUP, "secret")))));
            return null;
        });
        start(pacedOnTheClock());

        command("/slow");

        Waits.until(() -> seen.size() == 2);
        assertThat(seen)
                .allMatch(failure -> failure.contains("BadRequest"))
                .first()
                .asString()
                .contains("the whole group would see it");
        assertThat(telegram.calls("sendMessage"))
                .extracting(call -> call.param("reply_parameters") != null)
                .containsExactly(true, false);
        assertThat(telegram.sent()).isEmpty();
    }

    @Test
    void aHandlerCanPostForTheWholeGroupOnPurpose() {
        plugin.onCommand(
                "roll", context -> context.messenger().publicly().send(context.chat(), new SendDice("" + GROUP)));
        start(pacedOnTheClock());

        command("/roll");

        Waits.eventually(() -> assertThat(telegram.calls("sendDice"))
                .singleElement()
                .matches(call -> call.param("receiver_user_id") == null));
    }

    @Test
    void anEphemeralMessageIsChangedLaterByItsIds() {
        var ids = new CompletableFuture<List<String>>();
        plugin.onCommand("secret", context -> {
            context.messenger().send(context.chat(), "one").thenAccept(sent -> ids.complete(sent.partIds()));
            return null;
        });
        Bot bot = start(pacedOnTheClock());
        command("/secret");
        Waits.until(ids::isDone);
        SentMessage message =
                bot.messenger().message(Chat.of("" + GROUP), ids.join().toArray(String[]::new));

        message.edit("two").join();
        assertThat(catchThrowable(message.edit("x".repeat(5000))::join)).hasMessageContaining("must fit");
        message.delete().join();

        assertThat(List.of("editEphemeralMessageText", "deleteEphemeralMessage"))
                .allSatisfy(method -> assertThat(telegram.calls(method))
                        .singleElement()
                        .matches(call -> "7".equals(call.param("receiver_user_id")))
                        .matches(call ->
                                call.parameters().path("ephemeral_message_id").asLong() > 0));
    }
}
