package dev.lifecycle.examples.community;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.test.BotMessage;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.test.TestKit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.NONE)
@LifecycleTest(pacing = true, privacyMode = true)
class CommunityTests {

    @Test
    void aMemberCorrectsTheirNameAndSharesTheirNumber(Conversation ann) {
        ann.send("/start").expectReply("Your name?").send("Anm").expectReply("Your number, Anm?");
        ann.pressKey("Back").expectReply("Your name?").send("Ann").expectReply("Your number, Ann?");
        ann.sendContact("+15550100").expectReply("Welcome, Ann! See /plans.").expectKeys();
    }

    @Test
    void onlyOnesOwnContactCounts(Conversation ann) {
        ann.send("/start").expectReply("Your name?").send("Ann").expectReply("Your number, Ann?");

        ann.send("+15550100").expectReplyContaining("contact");
        ann.sendJson("""
                {"contact": {"phone_number": "+15550199", "first_name": "Bob"}}""");
        ann.expectReplyContaining("Please share your own number.");
    }

    @Test
    void everyStepCanBeCancelled(Conversation ann, Conversation bob) {
        ann.send("/start").expectReply("Your name?");
        bob.send("/start").expectReply("Your name?").send("Bob").expectReply("Your number, Bob?");

        for (Conversation user : List.of(ann, bob)) {
            user.pressKey("Cancel").expectReply("Cancelled.").expectKeys();
            user.send("Hello?").expectNoReply();
        }
    }

    @Test
    void anAbandonedSignUpTimesOut(Conversation ann, TestKit kit) {
        ann.send("/start").expectReply("Your name?");

        kit.advance(Duration.ofMinutes(10));

        ann.expectReply("Time is up. Send /start to begin again.").expectKeys();
    }

    @Test
    void aDoubleTapBuysOnce(Conversation ann, TestKit kit) {
        ann.send("/plans").expectReply("READER: 100 Stars for 30 days");
        BotMessage page = ann.press("›").nextEdit();

        ann.press(page, "Buy").press(page, "Buy");

        ann.expectEdit("You chose WRITER.").expectButtons();
        assertThat(kit.telegram().calls("editMessageCaption")).hasSize(1);
        ann.expectReply("Membership").expectNoReply();
    }

    @Test
    void theReminderSurvivesARestart(Conversation ann, TestKit kit) {
        ann.send("/plans").expectReplyContaining("READER").press("Buy").expectReply("Membership");
        ann.pay().expectReply("You are a member for 30 days.");

        kit.restart();
        kit.advance(Duration.ofDays(26));
        ann.expectNoReply();
        kit.advance(Duration.ofDays(1));

        ann.expectReply("Your membership ends in 3 days.");
        ann.press("Renew").expectEdit("You chose READER.").expectReply("Membership");
    }

    @Test
    void ofThirtyWhoJoinAtOnceOnlyThoseWhoDoNotPressAreBanned(TestKit kit) {
        long group = kit.newGroup();
        kit.telegram().makeAdmin(group, kit.telegram().botId());
        List<Conversation> members = IntStream.range(0, 30)
                .mapToObj(i -> kit.newUser().named("Member " + i).in(group))
                .toList();
        members.forEach(Conversation::join);

        // A group takes a message every 3 s, so the last question comes more than a minute after its join.
        List<BotMessage> questions = new ArrayList<>();
        for (int tick = 0; tick < 38; tick++) {
            if (tick < 30) {
                questions.add(members.get(tick).nextReply());
            }
            int slow = tick - 8; // presses about 30 s after the question, and every third never
            if (slow >= 0 && slow % 3 != 0) {
                members.get(slow).press(questions.get(slow), "I am human").expectNotice("Thank you.");
            }
            kit.advance(Duration.ofSeconds(3));
        }
        kit.awaitIdle();
        kit.advance(Duration.ofMinutes(2));
        kit.awaitIdle();

        assertThat(kit.telegram().calls("banChatMember"))
                .map(ban -> Long.valueOf(ban.param("user_id")))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 10)
                        .mapToObj(i -> members.get(3 * i).userId())
                        .toList());
    }

    @Test
    void anAnswerIsFormattedWhileItIsWritten(Conversation ann, @Autowired ScriptedModel model) {
        ann.send("/ask Which plan?");

        model.pieces.tryEmitNext("Take **WRI");
        ann.expectDraft("Take WRI");
        model.pieces.tryEmitNext("TER**.");
        model.pieces.tryEmitComplete();

        BotMessage answer = ann.nextReply();
        assertThat(answer.text()).isEqualTo("Take WRITER.");
        assertThat(answer.call().param("entities")).contains("bold");
    }

    static class ScriptedModel implements Advisor.LanguageModel {

        final Sinks.Many<String> pieces = Sinks.many().unicast().onBackpressureBuffer();

        @Override
        public Flux<String> answer(String question) {
            return pieces.asFlux();
        }
    }

    @Configuration
    @EnableAutoConfiguration
    @Import({SignUp.class, Catalogue.class, Renewals.class, Captcha.class, Advisor.class, ScriptedModel.class})
    static class Application {}
}
