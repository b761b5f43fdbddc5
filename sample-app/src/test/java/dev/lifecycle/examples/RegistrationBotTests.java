package dev.lifecycle.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.test.RecordedHooks;
import dev.lifecycle.test.TestKit;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.NONE)
@LifecycleTest(pacing = true, privacyMode = true)
class RegistrationBotTests {

    @Autowired
    Bot bot;

    @Test
    void aRegistrationSurvivesADeploy(Conversation ann, TestKit kit) {
        ann.send("/register").expectReply("Your name?");
        ann.send("Ann").expectReply("Your number, Ann?");

        kit.restart();

        ann.sendContact("+15550100").expectReply("Which plan?");
        ann.press("Pro").expectReply("Ann (+15550100) is on pro.");
    }

    @Test
    void hooksAndInjectedFieldsFollowARestart(Conversation ann, TestKit kit, RecordedHooks hooks) {
        Bot before = bot;

        kit.restart();

        ann.send("/register").expectReply("Your name?");
        assertThat(hooks.expect(Hooks.COMMAND_EXECUTED).command()).isEqualTo("register");
        assertThat(before.isRunning()).isFalse();
        assertThat(bot.isRunning()).isTrue();
    }

    @Test
    void backAndCancelHoldInEveryStep(Conversation ann) {
        ann.send("/register").expectReply("Your name?").send("Anm").expectReply("Your number, Anm?");
        ann.press("Back").expectReply("Your name?");
        ann.send("/cancel").expectReply("Cancelled.").send("/cancel").expectNoReply();
    }

    @Test
    void anAbandonedRegistrationExpires(Conversation ann, TestKit kit) {
        ann.send("/register").expectReply("Your name?");

        kit.advance(Duration.ofMinutes(30));
        kit.awaitIdle();

        assertThat(kit.telegram().textsSentTo(ann.chatId())).endsWith("Time is up. Send /register to begin again.");
    }

    @RepeatedTest(2)
    void aTestDoesNotInheritTheMessagesThatPacingHolds(Conversation ann, TestKit kit, RepetitionInfo repetition) {
        ann.expectNoReply();

        if (repetition.getCurrentRepetition() == 1) {
            Conversation member = ann.named("Ann").in(kit.newGroup());
            IntStream.range(0, 30).forEach(join -> member.join());
            member.expectReply("Welcome, Ann!");
        }
    }

    @Test
    void theApplicationEndsARegistration(Conversation ann, @Autowired Reception reception) {
        ann.send("/register").expectReply("Your name?");

        reception.registeredOnTheWebsite(Long.toString(ann.userId())).join();

        ann.send("Ann").expectNoReply();
    }

    @Test
    void documentsAndJoinsAreReceived(Conversation ann, TestKit kit) {
        ann.send("hello").sendDocument("cv.pdf", new byte[3]).expectReply("cv.pdf has 3 bytes.");
        ann.named("Ann").in(kit.newGroup()).join().expectReply("Welcome, Ann!");
    }

    @Configuration
    @EnableAutoConfiguration
    @Import({Registration.class, Reception.class})
    static class Application {}
}
