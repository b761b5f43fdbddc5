package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.testing.Waits;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.telegram.telegrambots.meta.api.objects.Update;
import org.telegram.telegrambots.meta.api.objects.message.Message;

/** What the bot makes of the updates that Telegram sends. */
class ReadingTests extends TelegramFixture {

    private static String marked(String type, int length) {
        return "[{\"type\":\"%s\",\"offset\":0,\"length\":%d}]".formatted(type, length);
    }

    @Test
    void aCommandEndsWhereTelegramsMarkDoes() {
        plugin.onCommand("info", context -> "[" + context.argumentText() + "]")
                .onCommand("info-all", context -> "all")
                .onMessage(context -> "text");
        start();

        Stream.of("/info.", "/info?! now", "/INFO@test_bot, now", "/info-5", "/info-all", "/info@other_bot.", "/info/a")
                .forEach(text -> telegram.say(1, text));
        telegram.push("message", message("\"text\":\"/info now\",\"entities\":" + marked("code", 5)));
        telegram.push("message", message("\"caption\":\"/info:\",\"caption_entities\":" + marked("bot_command", 5)));

        assertThat(telegram.awaitTexts(1, 9))
                .containsExactly("[]", "[now]", "[now]", "[-5]", "all", "text", "text", "text", "[]");
    }

    @Test
    void aStepTakesAPathAsItsAnswer() {
        plugin.onCommand("open", context -> Move.enter("open", "file"))
                .scene(Scene.named("open", Void.class).step("file", (context, state) -> context.text()));
        start();

        Stream.of("/open", "/unknown", "/etc/hosts").forEach(text -> telegram.say(1, text));

        assertThat(telegram.awaitTexts(1, 1)).containsExactly("/etc/hosts");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aCommandInAnyCaptionOfAnAlbumRuns(int captioned) {
        plugin.on(
                Trigger.message().album(),
                context -> "album of " + context.album().size());
        IntStream.range(0, 3)
                .forEach(item -> telegram.push(
                        "message",
                        message("\"media_group_id\":\"a\",\"photo\":[],\"caption\":\""
                                + (item == captioned ? "/echo ran" : "nice") + "\"")));

        start();

        assertThat(telegram.awaitTexts(1, 2)).containsExactlyInAnyOrder("ran", "album of 2");
    }

    @Test
    void fieldsThatAreMissingUnknownOrTooLargeSpoilNothingElse() {
        List<Message> read = new CopyOnWriteArrayList<>();
        plugin.onMessage(context -> read.add(context.get(Update.class).getMessage()));
        start();

        telegram.push("message", message("\"gift\":{\"gift\":{\"id\":\"g\"},\"text\":\"for you\"}"));
        telegram.push("message", message("\"chat_background_set\":{\"type\":{\"type\":\"hologram\"}}"));
        telegram.push(
                "message",
                message(
                        "\"forward_origin\":{\"type\":\"hidden_user\"},\"dice\":{\"emoji\":\"x\",\"value\":99999999999}"));

        Waits.until(() -> read.size() == 3);
        assertThat(read.get(0).getGift().getText()).isEqualTo("for you");
        assertThat(read.get(0).getGift().getConvertStarCount()).isNull();
        assertThat(read.get(0).getGift().getGift().getSticker()).isNull();
        assertThat(read.get(1).getChatBackgroundSet().getType()).isNull();
        assertThat(read.get(2).getDice().getEmoji()).isEqualTo("x");
        assertThat(read.get(2).getForwardOrigin()).hasFieldOrPropertyWithValue("type", "hidden_user");
        assertThat(logs.containing("'value'")).hasSize(1);
    }

    @Test
    void aJoinRequestWithADeadlineWaitsBehindNothing() {
        plugin.onCommand("slow", context -> seen.add("slow") && release.await(1, TimeUnit.MINUTES))
                .onUpdate(
                        "chat_join_request",
                        context -> seen.add("join " + context.sender().id()));
        start();
        String request = "{\"chat\":{\"id\":-5,\"type\":\"supergroup\"},\"from\":{\"id\":%d}%s}";

        telegram.say(-5, "/slow");
        Waits.until(() -> seen.size() == 1);
        telegram.push("chat_join_request", request.formatted(2, ""));
        telegram.push("chat_join_request", request.formatted(3, ",\"query_id\":\"q\""));

        Waits.until(() -> seen.size() == 2);
        assertThat(seen).containsExactly("slow", "join 3");
    }
}
