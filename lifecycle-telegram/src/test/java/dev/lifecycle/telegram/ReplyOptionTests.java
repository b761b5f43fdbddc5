package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.ReplyKey;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.BotMessage;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.testing.Waits;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplyOptionTests extends ConversationFixture {

    private static final URI APP = URI.create("https://example.org/app");

    @BeforeEach
    void pace() {
        pacing = true;
    }

    private static String at(BotMessage message, String pointer) {
        return message.call().parameters().at(pointer).asText();
    }

    @Test
    void keysAreShownPressedAndRemoved() {
        plugin.onCommand(
                        "ask",
                        context -> Reply.text("How?")
                                .keyRow(
                                        ReplyKey.contact("Phone"),
                                        ReplyKey.location("Place"),
                                        ReplyKey.webApp("App", APP))
                                .keyRow("Skip")
                                .oneTimeKeys())
                .onMessage(context -> Reply.text("Got " + context.text()).removeKeys());
        start();

        BotMessage question = ann.send("/ask").nextReply();
        ann.expectKeys("Phone", "Place", "App", "Skip")
                .pressKey("Skip")
                .expectReply("Got Skip")
                .expectKeys();

        assertThat(Stream.of("keyboard/0/0/request_contact", "keyboard/0/1/request_location", "one_time_keyboard"))
                .allMatch(field -> at(question, "/reply_markup/" + field).equals("true"));
        assertThat(at(question, "/reply_markup/keyboard/0/2/web_app/url")).isEqualTo(APP.toString());
    }

    @Test
    void inAGroupKeysAreForTheUserWhoAsked() {
        plugin.onCommand("ask", context -> Reply.text("How?").keyRow("Skip"));
        start();

        BotMessage question = ann.in(kit.newGroup()).send("/ask").nextReply();

        assertThat(at(question, "/reply_markup/selective")).isEqualTo("true");
        assertThat(at(question, "/reply_parameters/message_id")).isEqualTo(Integer.toString(question.id() - 1));
    }

    @Test
    void optionsReachTelegramAlsoFromTheOutbox() {
        var flooded = new AtomicBoolean();
        telegram.intercept(
                call -> call.is("sendMessage") && !flooded.getAndSet(true) ? Answer.tooManyRequests(1) : null);
        plugin.onCommand(
                "go",
                context -> Reply.text("See example.org")
                        .quoting()
                        .silent()
                        .withoutLinkPreview()
                        .row(Button.webApp("Open", APP)));
        start();

        BotMessage reply = ann.send("/go").nextReply();
        bot.messenger()
                .send(chatOf(ann), Reply.text("Look").withLinkPreview(APP).quoting("1"));
        BotMessage second = ann.nextReply();

        assertThat(at(reply, "/reply_parameters/message_id")).isEqualTo("1");
        assertThat(at(reply, "/disable_notification")).isEqualTo("true");
        assertThat(at(reply, "/link_preview_options/is_disabled")).isEqualTo("true");
        assertThat(at(reply, "/reply_markup/inline_keyboard/0/0/web_app/url")).isEqualTo(APP.toString());
        assertThat(at(second, "/link_preview_options/url")).isEqualTo(APP.toString());
        assertThat(at(second, "/reply_parameters/message_id")).isEqualTo("1");
    }

    @Test
    void anAlbumCarriesItsCaptionUnlessThereAreButtons() {
        var album = Reply.text("Two")
                .with(List.of(Media.document("a.txt", new byte[] {1}), Media.document("b.txt", new byte[] {2})));
        start();

        SentMessage plain = bot.messenger().send(chatOf(ann), album).join();
        bot.messenger().send(chatOf(ann), album.row(Button.of("More", "more"))).join();

        assertThat(plain.partIds()).hasSize(2);
        assertThat(telegram.sent())
                .extracting(call -> call.method() + " " + call.files().size() + " "
                        + call.parameters().at("/media/0/caption").asText())
                .containsExactly("sendMediaGroup 2 Two", "sendMediaGroup 2 ", "sendMessage 0 ");
    }

    @Test
    void aBroadcastKeepsItsAlbum() {
        start();
        List<Chat> chats = List.of(chatOf(ann));
        Media upload = Media.document("a.txt", new byte[] {1});

        bot.broadcasts().start("new", chats, Reply.text("New").with(List.of(Media.photo("a"), Media.photo("b"))));

        assertThat(ann.nextReply().call().parameters().path("media")).hasSize(2);
        bot.broadcasts().start("files", chats, Reply.text("").with(List.of(upload, upload)));
        assertThat(ann.nextReply().call().parameters().path("media")).hasSize(2);
    }

    @Test
    void anAlertStays() {
        plugin.onCommand("go", context -> Reply.text("Shop").row(Button.of("Buy", "buy")))
                .on(Trigger.button("buy"), context -> {
                    context.alert("Sold out");
                    return null;
                });
        start();

        ann.send("/go").press("Buy").expectNotice("Sold out");

        assertThat(telegram.calls("answerCallbackQuery").get(0).param("show_alert"))
                .isEqualTo("true");
    }

    @Test
    void typingIsRenewedUntilTheHandlersFutureEnds() {
        var answer = new CompletableFuture<String>();
        plugin.onCommand("think", context -> {
            context.showTyping();
            return answer;
        });
        start();

        ann.send("/think");
        Waits.until(() -> {
            clock.advance(Duration.ofMillis(500));
            return telegram.calls("sendChatAction").size() >= 2;
        });
        answer.complete("Done");
        ann.expectReply("Done").expectNoReply();
        int shown = telegram.calls("sendChatAction").size();
        clock.advance(Duration.ofSeconds(10));
        bot.messenger().send(chatOf(ann), "Later").join();

        assertThat(telegram.calls("sendChatAction"))
                .hasSize(shown)
                .allMatch(call -> "typing".equals(call.param("action")));
    }

    @Test
    void aMessengerSendsToAThreadAndAHandlersChatNamesItsOwn() {
        plugin.onCommand("go", context -> bot.messenger().send(context.chat(), "Here"));
        start();
        Conversation member = ann.in(kit.newGroup());

        member.sendJson("""
                {"text":"/go","entities":[{"type":"bot_command","offset":0,"length":3}],
                 "is_topic_message":true,"message_thread_id":7}""");
        assertThat(at(member.nextReply(), "/message_thread_id")).isEqualTo("7");

        bot.messenger().send(chatOf(member).inThread("1"), "General");
        assertThat(member.nextReply().call().param("message_thread_id")).isNull();
        bot.messenger().send(chatOf(member).inThread("direct:9"), "Direct");
        assertThat(at(member.nextReply(), "/direct_messages_topic_id")).isEqualTo("9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"message_thread_id\":40", "\"is_automatic_forward\":true"})
    void everyPartOfAnAnswerStaysAmongAPostsComments(String place) {
        plugin.onMessage(context -> "x".repeat(5000));
        start();
        Conversation member = ann.in(kit.newGroup());

        member.sendJson("{\"message_id\":41,\"text\":\"info\"," + place + "}");

        assertThat(List.of(member.nextReply(), member.nextReply())).allSatisfy(part -> {
            assertThat(at(part, "/reply_parameters/message_id")).isEqualTo("41");
            assertThat(part.call().param("message_thread_id")).isNull();
        });
    }

    @Test
    void aGuestQueryIsAnsweredAsOneAndItsAnswerCanBeEdited() {
        plugin.on(
                Trigger.update("guest_message"),
                context -> context.reply(Reply.markdown("**Thinking**")).thenCompose(sent -> sent.edit("42")));
        start();
        Waits.until(() -> telegram.allowedUpdates().contains("guest_message"));

        telegram.push("guest_message", """
                {"message_id":5,"date":1,"chat":{"id":-9,"type":"supergroup"},"from":{"id":1},"text":"?","guest_query_id":"g"}""");
        Waits.until(() -> !telegram.calls("editMessageText").isEmpty());

        JsonNode answer = telegram.calls("answerGuestQuery").get(0).parameters();
        assertThat(answer.path("guest_query_id").asText()).isEqualTo("g");
        assertThat(answer.at("/result/input_message_content/message_text").asText())
                .isEqualTo("Thinking");
        assertThat(answer.at("/result/input_message_content/entities/0/type").asText())
                .isEqualTo("bold");
        assertThat(telegram.calls("editMessageText").get(0).param("inline_message_id"))
                .isEqualTo("guest-g");
        assertThat(telegram.sent()).isEmpty();
    }

    @Test
    void whatAChatWouldRefuseIsRefusedWhenItIsQueued() {
        start();
        Messenger messenger = bot.messenger();
        Chat group = Chat.of("-5");

        assertThatThrownBy(() -> messenger.send(group, Reply.text("x").keyRow(ReplyKey.contact("Phone"))))
                .hasMessageContaining("private chats");
        assertThatThrownBy(() -> messenger.send(group, Reply.text("x").row(Button.webApp("App", APP))))
                .hasMessageContaining("private chats");
        assertThatThrownBy(() -> messenger.send(
                        new Chat("-5", Chat.Type.CHANNEL), Reply.text("x").keyRow("Yes")))
                .hasMessageContaining("channel");
        assertThatThrownBy(() -> messenger.send(group.inThread("news"), "x")).hasMessageContaining("'news'");
        assertThatThrownBy(
                        () -> messenger.message(group, "1").edit(Reply.text("x").forceReply()))
                .hasMessageContaining("cannot be edited into");
    }
}
