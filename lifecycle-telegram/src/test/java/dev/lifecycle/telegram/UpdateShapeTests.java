package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.telegram.client.TelegramApi;
import dev.lifecycle.telegram.internal.UpdateReader;
import dev.lifecycle.testing.Waits;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.telegram.telegrambots.meta.api.methods.GetMe;
import org.telegram.telegrambots.meta.api.objects.CallbackQuery;
import org.telegram.telegrambots.meta.api.objects.Update;
import org.telegram.telegrambots.meta.api.objects.message.Message;

class UpdateShapeTests extends TelegramFixture {

    private static final String USER = "\"from\":{\"id\":7,\"is_bot\":false,\"first_name\":\"A\"}";

    private static IncomingUpdate read(String kind, String json) throws IOException {
        return UpdateReader.single(
                "{\"update_id\":1,\"%s\":%s}".formatted(kind, json).getBytes(StandardCharsets.UTF_8));
    }

    @Test
    void aCaptionHoldsCommandsAndAMessageWithoutTextReachesAHandler() {
        plugin.onUpdate(
                "message",
                context -> "joined: "
                        + context.get(Message.class).getNewChatMembers().get(0).getFirstName()
                        + ", update " + context.get(Update.class).getUpdateId()
                        + ", to "
                        + context.get(TelegramApi.class).execute(new GetMe()).getUserName());
        start();

        telegram.push("message", message("\"caption\":\"/echo <b>*plain*</b> 😀\""));
        telegram.push("message", message("\"new_chat_members\":[{\"id\":2,\"is_bot\":false,\"first_name\":\"Bo\"}]"));

        assertThat(telegram.awaitTexts(1, 2)).containsExactly("<b>*plain*</b> 😀", "joined: Bo, update 2, to test_bot");
        assertThat(telegram.sent().get(0).param("parse_mode")).isNull();
    }

    @Test
    void aButtonWithAnInaccessibleMessageOrNoneReachesItsHandler() {
        plugin.onUpdate(
                "callback_query",
                context -> seen.add(context.get(CallbackQuery.class).getData() + " "
                        + context.update().chat()));
        start();
        Waits.until(telegram::isPollParked);

        telegram.push(
                "callback_query",
                "{\"id\":\"1\"," + USER
                        + ",\"chat_instance\":\"c\",\"data\":\"old\",\"message\":{\"message_id\":1,\"date\":0,\"chat\":{\"id\":7,\"type\":\"private\"}}}");
        telegram.push(
                "callback_query",
                "{\"id\":\"2\"," + USER + ",\"chat_instance\":\"c\",\"data\":\"inline\",\"inline_message_id\":\"x\"}");

        Waits.eventually(() ->
                assertThat(seen).containsExactly("old " + new Chat("7", Chat.Type.PRIVATE), "inline null"));
    }

    @Test
    void aReplyStaysInItsTopicButNamesNoPlainThread() {
        start();

        telegram.push("message", message("\"text\":\"/echo topic\",\"message_thread_id\":5,\"is_topic_message\":true"));
        telegram.push("message", message("\"text\":\"/echo thread\",\"message_thread_id\":5"));
        telegram.push("message", message("\"text\":\"/echo direct\",\"direct_messages_topic\":{\"topic_id\":9}"));
        telegram.awaitTexts(1, 3);

        assertThat(telegram.sent())
                .extracting(call -> call.param("message_thread_id") + " " + call.param("direct_messages_topic_id"))
                .containsExactly("5 null", "null null", "null 9");
    }

    @Test
    void theStopButtonCancelsTheChatsRunningHandler() {
        var answer = new CompletableFuture<String>();
        plugin.onCommand("think", context -> {
            context.draft();
            return answer;
        });
        start();
        telegram.say(1, "/think");
        telegram.say(1, "/echo next");
        Waits.until(() -> !telegram.calls("sendMessageDraft").isEmpty());
        String draftId = telegram.calls("sendMessageDraft").get(0).param("draft_id");

        telegram.push(
                "stopped_message_generation",
                "{\"chat\":{\"id\":1,\"type\":\"private\"},\"draft_id\":" + draftId + "}");

        assertThat(telegram.awaitTexts(1, 1)).containsExactly("next");
        assertThat(answer).isCancelled();
    }

    @Test
    void sendersAndUrgencyFollowTelegramsShapes() throws IOException {
        String group = "{\"id\":-100,\"type\":\"supergroup\",\"title\":\"G\"}";

        assertThat(read(
                                "message",
                                "{\"chat\":%s,\"sender_chat\":%s,\"from\":{\"id\":1087968824}}".formatted(group, group))
                        .sender())
                .isEqualTo(new Sender("-100", "G", null, true));
        assertThat(read("poll_answer", "{\"user\":{\"id\":4503599627370495}}")
                        .sender()
                        .id())
                .isEqualTo("4503599627370495");
        assertThat(read("guest_message", "{\"chat\":" + group + "," + USER + "}")
                        .chat())
                .isNull();
        assertThat(read("pre_checkout_query", "{" + USER + "}"))
                .matches(IncomingUpdate::isUrgent)
                .extracting(IncomingUpdate::eventType)
                .isEqualTo("request");
    }

    @Test
    void bytesThatAreNotUtf8SpoilNoBatch() throws IOException {
        byte[] answer =
                "{\"ok\":true,\"result\":[{\"update_id\":1,\"callback_query\":{\"data\":\"ÿ\"}},{\"update_id\":2,\"poll\":{}}]}"
                        .getBytes(StandardCharsets.ISO_8859_1);

        assertThat(UpdateReader.batch(answer))
                .extracting(update -> update.unwrap(JsonNode.class).toString())
                .containsExactly(
                        "{\"update_id\":1,\"callback_query\":{\"data\":\"\ufffd\"}}", "{\"update_id\":2,\"poll\":{}}");
    }

    @Test
    void eachPayloadReadsBackAsItsUpdateAndNoCutOffBatchIsTaken() throws IOException {
        var random = new Random(3);
        String[] pieces = {"a", "é", "😀", "\\\"", "\\\\", "}", "]", "\\n", "\\ud83d\\ude00", " "};
        for (int round = 0; round < 100; round++) {
            List<String> updates = IntStream.range(0, 1 + random.nextInt(40))
                    .mapToObj(id -> "{ \"update_id\": %d,\n\"message\":%s }"
                            .formatted(
                                    id,
                                    message("\"text\":\""
                                            + random.ints(random.nextInt(3000), 0, pieces.length)
                                                    .mapToObj(at -> pieces[at])
                                                    .collect(Collectors.joining())
                                            + "\"")))
                    .toList();
            byte[] answer =
                    ("{\"ok\":true,\"result\":[" + String.join(" , ", updates) + "]}").getBytes(StandardCharsets.UTF_8);

            List<IncomingUpdate> batch = UpdateReader.batch(answer);

            assertThat(batch)
                    .extracting(update -> new String(update.payload(), StandardCharsets.UTF_8))
                    .isEqualTo(updates);
            assertThat(UpdateReader.single(batch.get(0).payload()).text())
                    .isEqualTo(batch.get(0).text());
            byte[] cutOff = Arrays.copyOf(answer, random.nextInt(answer.length - 2));
            assertThatThrownBy(() -> UpdateReader.batch(cutOff)).isInstanceOf(IOException.class);
        }
    }

    @Test
    void aCancellationSparesTheHandlerOfAPayment() {
        plugin.onMessage(context -> {
                    seen.add("paid");
                    release.await();
                    return "booked";
                })
                .on(Trigger.command("cancel").immediate(), context -> "cancelled " + context.cancelRunning());
        start();
        telegram.push("message", message("\"successful_payment\":{}"));
        Waits.until(() -> seen.contains("paid"));

        telegram.say(1, "/cancel");

        assertThat(telegram.awaitTexts(1, 1)).containsExactly("cancelled false");
        release.countDown();
        assertThat(telegram.awaitTexts(1, 2)).endsWith("booked");
    }

    private void countIn(SceneScope scope) {
        plugin.onCommand("count", context -> Move.enter("count", "add", 0))
                .scene(Scene.named("count", Integer.class)
                        .scope(scope)
                        .step("add", (context, count) -> Move.stay(count + 1).reply("step " + count)));
    }

    @Test
    void aLateMigrationSparesTheSceneThatTheSupergroupHasBegun() {
        countIn(SceneScope.CHAT);
        start();
        telegram.say(-5, 7, "/count");
        telegram.say(-1005, 7, "/count");
        telegram.say(-1005, 7, "first");
        telegram.say(-1005, 7, "/echo begun");
        telegram.awaitTexts(-1005, 2);

        telegram.push("message", "{\"chat\":{\"id\":-5,\"type\":\"group\"}," + USER + ",\"migrate_to_chat_id\":-1005}");
        telegram.say(-5, 7, "/echo moved");
        telegram.awaitTexts(-5, 1);
        telegram.say(-1005, 7, "second");

        assertThat(telegram.awaitTexts(-1005, 3)).containsExactly("step 0", "begun", "step 1");
    }

    @ParameterizedTest
    @EnumSource(SceneScope.class)
    void aSceneGoesOnInTheSupergroupThatItsGroupHasBecome(SceneScope scope) {
        countIn(scope);
        plugin.onMessage(context -> {
            throw new IllegalStateException("A handler that cannot take the notice");
        });
        start();
        telegram.say(-5, 7, "/count");
        telegram.say(-5, 7, "before");
        telegram.push("message", "{\"chat\":{\"id\":-5,\"type\":\"group\"}," + USER + ",\"migrate_to_chat_id\":-1005}");
        telegram.say(-5, 7, "/echo moved");
        assertThat(telegram.awaitTexts(-5, 2)).containsExactly("step 0", "moved");

        telegram.push(
                "message",
                "{\"chat\":{\"id\":-1005,\"type\":\"supergroup\"}," + USER + ",\"migrate_from_chat_id\":-5}");
        telegram.say(-1005, 7, "after");
        telegram.say(-1005, 7, "/echo end");
        assertThat(telegram.awaitTexts(-1005, 2)).containsExactly("step 1", "end");
    }
}
