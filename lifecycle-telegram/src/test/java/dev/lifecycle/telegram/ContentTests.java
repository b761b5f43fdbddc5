package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Policy;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.examples.PlainScene;
import dev.lifecycle.test.Conversation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.telegram.telegrambots.meta.api.objects.payments.RefundedPayment;

/** Handlers and steps that go by what a message holds. */
class ContentTests extends ConversationFixture {

    private static final byte[] BYTES = {1, 2, 3, 4, 5};

    private static Trigger messageWith(Class<? extends Content> type) {
        return Trigger.message().content(type);
    }

    @Test
    void theNarrowestHandlerGetsAMessageWhateverTheOrderOfDeclaration() {
        plugin.onMessage(context -> "other")
                .on(
                        messageWith(Content.File.class),
                        context -> "file of " + context.read(context.get(Content.File.class)).length)
                .on(
                        messageWith(Content.Document.class),
                        context -> context.get(Content.Document.class).name())
                .on(
                        messageWith(Content.Location.class),
                        context -> "at " + context.get(Content.Location.class).latitude())
                .on(
                        messageWith(Content.Contact.class),
                        context -> context.get(Content.Contact.class).toString());
        start();

        ann.sendVoice(BYTES).expectReply("file of 5").sendPhoto("", BYTES).expectReply("file of 5");
        ann.sendDocument("a.pdf", BYTES)
                .expectReply("a.pdf")
                .sendLocation(1.5, 2)
                .expectReply("at 1.5");
        ann.sendContact("+15550100").expectReply(new Content.Contact("+15550100", "Ann", "" + ann.userId()).toString());
        ann.send("hello").expectReply("other").sendJson("{\"sticker\":{}}").expectReply("other");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "photo":[{"file_id":"b","width":9,"height":8},{"file_id":"a","width":2,"height":1}] | Photo[id=b, size=0, width=9, height=8]
            "animation":{"file_id":"a","duration":2},"document":{"file_id":"a"} | Video[id=a, size=0, seconds=2]
            "audio":{"file_id":"a","file_size":3000000000} | Audio[id=a, size=3000000000, seconds=0]
            "venue":{},"location":{"latitude":1,"longitude":-2.5} | Location[latitude=1.0, longitude=-2.5]
            "contact":{"phone_number":"1","first_name":"A","last_name":"B"} | Contact[phoneNumber=1, name=A B, userId=null]
            "photo":[],"document":7 | null
            """)
    void telegramsShapesAreRead(String fields, String content) {
        plugin.onMessage(context -> String.valueOf(context.update().content()));
        start();

        ann.sendJson("{" + fields + "}").expectReply(content);
    }

    @Test
    void aFilePastTheLimitIsRefusedBeforeItsDownloadOrElseWhileItIsRead() {
        plugin.on(
                messageWith(Content.File.class),
                context -> "read " + context.read(context.get(Content.File.class), 2048).length);
        start();
        String refusal = "That file is too large. The limit is 2 kB.";

        ann.sendDocument("large", new byte[2049]).expectReply(refusal);
        assertThat(telegram.calls("getFile")).isEmpty();
        ann.sendJson("{\"document\":{\"file_id\":\"%s\"}}".formatted(telegram.addFile(new byte[2049])))
                .expectReply(refusal);
        ann.sendDocument("fits", new byte[2048]).expectReply("read 2048");
    }

    @Test
    void aStepChoosesItsHandlerByContentAndElseSaysWhatItWants() {
        plugin.onCommand(
                        "go",
                        context -> Move.enter("profile", "photo")
                                .reply(Reply.text("Photo?").row(Button.of("Skip", "skip"))))
                .on(Trigger.command("import").content(Content.Document.class), context -> "imported")
                .scene(Scene.named("profile", Void.class)
                        .step(
                                Trigger.step("photo").buttons("skip").onlyButtons(),
                                (context, none) -> Move.next("phone").reply("Phone?"))
                        .step(Trigger.step("photo").content(Content.Photo.class), (context, none) -> "Nice.")
                        .step("phone", (context, none) -> "typed")
                        .step(Trigger.step("phone").content(Content.Contact.class), (context, none) -> "shared"));
        start();

        ann.send("/go").expectReply("Photo?").send("no").expectReply("Please send a photo.");
        ann.sendPhoto("", BYTES).expectReply("Nice.").press("Skip").expectReply("Phone?");
        ann.sendContact("1").expectReply("shared").send("1").expectReply("typed");
        ann.send("/import").expectReply("Please send a document.");
    }

    @Test
    void refundsPaymentsAndJoinsEachHaveTheirHandler() {
        plugin.onMessage(context -> "other")
                .on(Trigger.payment(), context -> "paid")
                .on(
                        Trigger.refund(),
                        context ->
                                "refunded " + context.get(RefundedPayment.class).getTotalAmount())
                .on(Trigger.join(), context -> "welcome " + context.sender().name());
        start();
        String payment =
                "{\"currency\":\"XTR\",\"total_amount\":5,\"invoice_payload\":\"p\",\"telegram_payment_charge_id\":\"c\"}";

        ann.sendJson("{\"refunded_payment\":" + payment + "}").expectReply("refunded 5");
        ann.sendJson("{\"successful_payment\":" + payment + "}").expectReply("paid");
        ann.in(kit.newGroup()).join().expectReply("welcome Ann").expectNoReply();
    }

    @ParameterizedTest
    @CsvSource({"true,true,1", "true,false,0", "false,true,0"})
    void startUpWarnsOfMessageHandlersThatPrivacyModeStarves(boolean privacy, boolean takesMessages, int warnings) {
        telegram.setPrivacyMode(privacy);
        plugin.on(takesMessages ? Trigger.message() : Trigger.join(), context -> "heard")
                .onCommand("ping", context -> "pong");
        start(built -> built.addPlugins(
                Plugin.named("private").require(Policy.privateChat()).onMessage(context -> null)));

        Conversation inGroup =
                ann.in(kit.newGroup()).send("/ping").expectReply("pong").send("hello");

        if (!privacy) {
            inGroup.expectReply("heard");
        }
        inGroup.expectNoReply();
        assertThat(logs.containing("is in privacy mode")).hasSize(warnings).allMatch(line -> line.contains("[main]"));
    }

    @Test
    void theManualsSceneWorks() {
        start(built -> built.addPlugins(PlainScene.plugin()));

        ann.send("/avatar").expectReply("Send me a photo.").sendPhoto("", BYTES).expectReply("Got 5 bytes.");
    }
}
