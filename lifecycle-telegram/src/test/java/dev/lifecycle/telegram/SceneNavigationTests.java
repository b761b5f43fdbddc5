package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Policy;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.Conversation;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Going back, entry actions, and the handlers that hold in every step. */
class SceneNavigationTests extends ConversationFixture {

    private final Scene<String> form = Scene.named("form", String.class);

    @BeforeEach
    void declare() {
        form.onEnter("name", (context, answers) -> "Name?")
                .step("name", (context, answers) -> Move.next("age", context.text()))
                .onEnter(
                        "age",
                        (context, name) -> "Bo".equals(name) ? Move.next("sure") : question("Age, " + name + "?"))
                .step("age", (context, name) -> Move.next("sure").reply("Noted."))
                .onEnter(
                        "sure",
                        (context, name) -> question("Sure?").row(Button.of("Yes", "yes"), Button.of("No", "no")))
                .step(
                        Trigger.step("sure").buttons("yes", "no").onlyButtons(),
                        (context, name) ->
                                Move.exit().reply(context.button().orElseThrow().name()))
                .everyStep(Trigger.button("back"), (context, name) -> Move.back())
                .everyStep(Trigger.command("back"), (context, name) -> Move.back())
                .everyStep(
                        Trigger.command("where"),
                        (context, name) -> context.step().orElseThrow() + " " + name)
                .everyStep(
                        Trigger.message(Pattern.compile("^Cancel")),
                        (context, name) ->
                                context.text().equals("Cancel") ? Move.exit().reply("Cancelled.") : Move.pass());
        plugin.onCommand("form", context -> Move.enter("form", "name"))
                .onCommand("where", context -> "nowhere")
                .onMessage(context -> "outside");
    }

    private static Reply question(String text) {
        return Reply.text(text).row(Button.of("Back", "back"));
    }

    private void startForm() {
        plugin.scene(form);
        start();
        ann.send("/form").expectReply("Name?");
    }

    @Test
    void backRetracesTheStepsAndAsksAgainAlsoAfterARestart() {
        startForm();
        ann.send("Ann")
                .expectReply("Age, Ann?")
                .send("30")
                .expectReply("Noted.")
                .expectReply("Sure?");
        kit.restart();

        ann.press("Back").expectReply("Age, Ann?");
        ann.send("/back").expectReply("Name?").send("/back").expectReply("Name?");
    }

    @Test
    void aStepThatWasSkippedIsNotGoneBackTo() {
        startForm();

        ann.send("Bo").expectReply("Sure?").press("Back").expectReply("Name?");
    }

    @Test
    void aDoubleTapOnBackGoesBackOnce() {
        startForm();
        ann.send("Ann")
                .expectReply("Age, Ann?")
                .send("30")
                .expectReply("Noted.")
                .expectReply("Sure?");
        var hold = new CompletableFuture<Answer>();
        telegram.intercept(call -> call.is("sendMessage") ? hold.join() : null);

        ann.press("Back").press("Back");
        hold.complete(null);

        ann.expectReply("Age, Ann?").expectNotice(STALE).expectNoReply();
    }

    @Test
    void aHandlerOfEveryStepComesFirstHoldsOnlyInItsSceneAndCanPass() {
        startForm();

        ann.send("Cancelo").expectReply("Age, Cancelo?");
        ann.send("/where").expectReply("age Cancelo").send("Cancel").expectReply("Cancelled.");
        ann.send("/where").expectReply("nowhere").send("Cancel").expectReply("outside");
    }

    @Test
    void aStepKnowsWhichButtonWasPressedAndMayInsistOnOne() {
        startForm();

        ann.send("Bo").expectReply("Sure?").send("maybe").expectReply("Please choose one of the buttons.");
        ann.press("No").expectReply("no");
    }

    @Test
    void anEntryActionThatFailsUndoesTheMove() {
        form.step("broken", (context, name) -> "in the broken step").onEnter("broken", (context, name) -> {
            throw new IllegalStateException("no question");
        });
        form.everyStep(Trigger.command("break"), (context, name) -> Move.next("broken"));
        startForm();

        ann.send("/break").expectReplyContaining("went wrong").send("/where").expectReply("name null");
    }

    @Test
    void entryActionsThatLeadInACircleFail() {
        form.step("loop", (context, name) -> null).onEnter("loop", (context, name) -> Move.next("loop"));
        form.everyStep(Trigger.command("loop"), (context, name) -> Move.next("loop"));
        startForm();

        ann.send("/loop").expectReplyContaining("went wrong").expectNoReply();
        assertThat(logs.containing("round in a circle")).isNotEmpty();
    }

    @Test
    void anEntryActionFollowsAFutureAndRunsInItsOwnLazyAndGuardedPlugin() {
        Scene<Void> other = Scene.named("other", Void.class)
                .step("one", (context, none) -> "in one")
                .onEnter(
                        "one",
                        (context, none) -> CompletableFuture.supplyAsync(
                                () -> context.plugin().name()));
        plugin.onCommand("other", context -> CompletableFuture.supplyAsync(() -> Move.enter("other", "one")));
        Policy onlyAnn = context -> context.sender().name().equals("Ann");
        start(built ->
                built.addPlugins(Plugin.named("lazy").lazy().require(onlyAnn).scene(other)));

        ann.send("/other").expectReply("lazy").send("hi").expectReply("in one");
        kit.newUser().send("/other").expectReplyContaining("not allowed");
        assertThat(bot.plugins().unload("lazy").join()).isTrue();
    }

    @Test
    void anAnonymousAdminsSceneTakesThePressOfAnAdminAndOfNobodyElse() {
        plugin.scene(form);
        start();
        long group = kit.newGroup();
        Conversation admin = ann.in(group).asAnonymousAdmin();
        admin.send("/form").expectReply("Name?").send("Ann").expectReply("Age, Ann?");

        kit.newUser().in(group).press("Back").expectNotice(STALE);
        admin.press("Back").expectReply("Name?");
        admin.send("Bo").expectReply("Sure?").press("Yes").expectReply("yes");
        admin.send("/where").expectReply("nowhere");
    }

    @Test
    void aButtonWithoutATokenCountsOnlyIfItIsNoOlderThanTheStep() {
        startForm();
        bot.messenger().send(chatOf(ann), Reply.text("Earlier").row(Button.of("Old", "yes")));
        ann.expectReply("Earlier").send("Bo").expectReply("Sure?");

        ann.press("Old").expectNotice(STALE);
        bot.messenger().send(chatOf(ann), Reply.text("Still there?").row(Button.of("New", "yes")));
        ann.expectReply("Still there?").press("New").expectReply("yes");
    }

    @Test
    void whatCannotWorkIsRefusedEarly() {
        assertThatThrownBy(() -> form.everyStep(Trigger.command("stop").immediate(), (context, name) -> null))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("immediate");
        assertThatThrownBy(() -> form.everyStep(Trigger.payment(), (context, name) -> null))
                .hasMessageContaining("payment");
        plugin.scene(form.onEnter("nmae", (context, name) -> null));
        assertThatThrownBy(this::start).isInstanceOf(SetupException.class).hasMessageContaining("'nmae'");
    }

    @Test
    void inPrivacyModeAQuestionInAGroupForcesItsUserToReplyAndSoDoesTheNextTry() {
        var age = Argument.of("age", int.class);
        telegram.setPrivacyMode(true);
        plugin.onCommand("age", context -> Move.enter("age", "ask").reply("One question."))
                .scene(Scene.named("age", Void.class)
                        .onEnter("ask", (context, none) -> "Age?")
                        .step(
                                Trigger.step("ask").arguments(age),
                                (context, none) -> Move.exit().reply("Thanks.")));
        start();
        Conversation inGroup = ann.in(kit.newGroup());

        inGroup.send("/age").expectReply("One question.").expectReply("Age?");
        kit.newUser().in(inGroup.chatId()).send("chatter").expectNoReply();
        inGroup.send("old").expectReplyContaining("whole number").send("30").expectReply("Thanks.");
        ann.send("/age").expectReply("One question.").expectReply("Age?");

        assertThat(telegram.sent())
                .filteredOn(call -> call.param("reply_markup") != null)
                .extracting(call -> call.param("text"))
                .containsExactly("Age?", "age must be a whole number.");
    }

    @Test
    void aForcedReplySurvivesTheOutboxAndExcludesButtons() {
        start();

        bot.messenger().send(chatOf(ann), Reply.text("Why?").forceReply());

        assertThat(ann.nextReply().call().param("reply_markup")).isEqualTo("{\"force_reply\":true}");
        assertThatThrownBy(() -> question("Why?").forceReply()).hasMessageContaining("only one of these");
    }

    @Test
    void inPrivacyModeAQuestionThatCannotForceAReplyIsFollowedByAPrompt() {
        String prompt = "Reply to this message with your answer.";
        telegram.setPrivacyMode(true);
        plugin.scene(form)
                .onCommand("quiet", context -> Move.enter("quiet", "ask"))
                .scene(Scene.named("quiet", Void.class)
                        .onEnter("ask", (context, none) -> context.reply("Colour?"))
                        .step(
                                "ask",
                                (context, none) -> Move.next("size")
                                        .reply(Reply.text("Size?").row(Button.of("Big", "big"))))
                        .step(
                                Trigger.step("size").buttons("big"),
                                (context, none) -> Move.exit().reply("Done.")));
        start();
        Conversation inGroup = ann.in(kit.newGroup());

        inGroup.send("/quiet").expectReply("Colour?").expectReply(prompt);
        inGroup.send("red").expectReply("Size?").press("Big").expectReply("Done.");
        inGroup.send("/form")
                .expectReply("Name?")
                .send("Ann")
                .expectReply("Age, Ann?")
                .expectReply(prompt);
        inGroup.send("30").expectReply("Noted.").expectReply("Sure?").expectNoReply();
        ann.send("/quiet").expectReply("Colour?").expectNoReply();
    }

    @Test
    void aSceneThatAnAnonymousAdminBeginsWithAPressGetsWhatTheyType() {
        plugin.scene(form)
                .onCommand("menu", context -> Reply.text("Menu").row(Button.of("Begin", "begin")))
                .on(Trigger.button("begin"), context -> Move.enter("form", "name"));
        start();
        long group = kit.newGroup();
        Conversation hidden = ann.in(group).asAnonymousAdmin();
        Conversation open = kit.newUser().in(group).asAdmin();

        hidden.send("/menu").expectReply("Menu").press("Begin").expectReply("Name?");
        open.press("Begin").expectReply("Name?");

        hidden.send("Ann").expectReply("Age, Ann?");
        open.send("Cy").expectReply("Age, Cy?");
    }
}
