package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.ReplyKey;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.BotMessage;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EditTests extends ConversationFixture {

    private static final Button BUY = Button.of("Buy", "buy");
    private static final Reply TEXT = Reply.text("Tea").row(BUY);
    private static final Reply PHOTO = TEXT.with(Media.photo("tea"));

    @BeforeEach
    void pace() {
        pacing = true;
    }

    /** The calls by which the second message takes the place of the first. */
    private List<String> replace(Reply first, Reply second) {
        List<String> calls = new CopyOnWriteArrayList<>();
        plugin.onCommand("shop", context -> first).on(Trigger.button("buy"), context -> second.replacing());
        start();
        ann.send("/shop").nextReply();
        telegram.intercept(call -> {
            if (call.method().matches("send.*|edit.*")) {
                calls.add(call.method());
            }
            return null;
        });
        ann.press("Buy");
        Waits.until(() -> !telegram.calls("answerCallbackQuery").isEmpty());
        kit.awaitIdle();
        return calls;
    }

    @Test
    void aTextBecomesThePhotosCaption() {
        assertThat(replace(PHOTO, Reply.text("Bought"))).containsExactly("editMessageCaption");
        ann.expectEdit("Bought").expectButtons();
    }

    @Test
    void anUploadTakesThePhotosPlace() {
        assertThat(replace(PHOTO, Reply.text("Receipt").with(Media.document("r.txt", new byte[] {1}))))
                .containsExactly("editMessageMedia");
        assertThat(ann.nextEdit().call().files()).hasSize(1);
    }

    @Test
    void aTextGainsAPhoto() {
        assertThat(replace(TEXT, PHOTO)).containsExactly("editMessageMedia");
        ann.expectEdit("Tea").expectButtons("Buy");
    }

    @Test
    void aTextThatIsNoCaptionFollowsAndThePhotoLosesItsButtons() {
        assertThat(replace(PHOTO, Reply.text("x".repeat(1025)))).endsWith("editMessageReplyMarkup", "sendMessage");
        assertThat(ann.nextEdit().buttons()).isEmpty();
    }

    @Test
    void aMessageWithKeysFollowsAndTheOldOneLosesItsButtons() {
        assertThat(replace(TEXT, Reply.text("Phone?").keyRow(ReplyKey.contact("Share"))))
                .containsExactly("editMessageReplyMarkup", "sendMessage");
    }

    @Test
    void aRefusedEditLeavesNoButtons() {
        assertThat(replace(TEXT.with(new Media(Media.Kind.VOICE, new Media.Remote("voice"))), PHOTO))
                .containsExactly("editMessageMedia", "editMessageReplyMarkup", "sendPhoto");
    }

    @Test
    void anInlineMessageIsEditedOnceForADoubleTapWhateverItHolds() {
        telegram.intercept(call -> call.is("editMessageText")
                ? Answer.error(400, "Bad Request: there is no text in the message to edit")
                : null);
        plugin.on(Trigger.button("buy"), context -> Reply.text("Bought").replacing());
        start();
        Waits.until(() -> telegram.allowedUpdates().contains("callback_query"));

        for (int tap = 0; tap < 2; tap++) {
            telegram.push("callback_query", """
                    {"id":"q%d","from":{"id":1},"data":"buy","inline_message_id":"abc"}""".formatted(tap));
        }
        Waits.until(() -> telegram.calls("answerCallbackQuery").size() == 2);

        assertThat(telegram.calls("editMessageCaption"))
                .extracting(call -> call.param("inline_message_id") + call.param("chat_id") + call.param("caption"))
                .containsExactly("abcnullBought");
    }

    @Test
    void editsAndADeletionKeepTheirChatsOrderThroughAFloodLimit() {
        start();
        SentMessage sent = bot.messenger().send(chatOf(ann), PHOTO).join();
        var flooded = new AtomicBoolean();
        telegram.intercept(
                call -> call.is("editMessageCaption") && !flooded.getAndSet(true) ? Answer.tooManyRequests(1) : null);

        sent.edit("One");
        bot.messenger().message(chatOf(ann), sent.id()).edit("Two");
        sent.delete().join();

        assertThat(List.of(ann.nextEdit().text(), ann.nextEdit().text())).containsExactly("One", "Two");
        ann.expectDeletion(ann.nextReply());
        sent.delete().join();
        assertThatThrownBy(() -> sent.edit("Three").join()).hasMessageContaining("message to edit not found");
    }

    @Test
    void aMessageInPartsIsEditedAndDeletedAsAWhole() {
        start();
        SentMessage sent = bot.messenger()
                .send(chatOf(ann), Reply.text("x".repeat(5000)).with(Media.photo("tea")))
                .join();
        List<BotMessage> parts = List.of(ann.nextReply(), ann.nextReply(), ann.nextReply());

        SentMessage edited = sent.edit("Short").join();
        assertThat(ann.nextEdit().id()).isEqualTo(parts.get(1).id());
        ann.expectDeletion(parts.get(2));

        edited.delete();
        ann.expectDeletion(parts.get(0)).expectDeletion(parts.get(1));
    }

    @Test
    void laterDeletionsOutliveARestart() {
        plugin.onMessage(context -> {
            context.message().deleteAfter(Duration.ofHours(3));
            return Reply.text("Reply").deleteAfter(Duration.ofHours(1));
        });
        start();
        BotMessage reply = ann.send("secret").nextReply();
        bot.messenger().send(chatOf(ann), Reply.text("Stored").deleteAfter(Duration.ofHours(2)));
        BotMessage stored = ann.nextReply();
        kit.awaitIdle();

        kit.restart();
        kit.awaitIdle();
        assertThat(telegram.calls("deleteMessage")).isEmpty();

        clock.advance(Duration.ofMinutes(61));
        ann.expectDeletion(reply);
        kit.awaitIdle();
        assertThat(telegram.calls("deleteMessage")).hasSize(1);
        clock.advance(Duration.ofHours(2));
        ann.expectDeletion(stored).expectDeletion();
    }

    @Test
    void aBotThatOnlySendsDeletesAfterARestartToo() {
        start();
        bot.messenger()
                .send(chatOf(ann), "Code")
                .join()
                .deleteAfter(Duration.ofHours(1))
                .join();

        kit.restart();
        clock.advance(Duration.ofHours(2));

        ann.expectDeletion(ann.nextReply());
    }

    @Test
    void aDeletionThatTelegramWouldFindTooLateIsRefused() {
        start();
        Duration window = Duration.ofHours(48);
        SentMessage sent = bot.messenger()
                .send(chatOf(ann), Reply.text("In time").deleteAfter(window.minusMinutes(1)))
                .join();

        assertThatThrownBy(() -> sent.deleteAfter(window)).hasMessageContaining("within 48 hours");
        assertThatThrownBy(() ->
                        bot.messenger().send(chatOf(ann), Reply.text("Late").deleteAfter(window)))
                .hasMessageContaining("within 48 hours");
        ann.expectReply("In time").expectNoReply();
    }
}
