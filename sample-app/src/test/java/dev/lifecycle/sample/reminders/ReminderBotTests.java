package dev.lifecycle.sample.reminders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.AccountStatus;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.LifecycleTest;
import dev.lifecycle.test.RecordedHooks;
import dev.lifecycle.test.TestKit;
import dev.lifecycle.time.AdjustableClock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;

@SpringBootTest(properties = {"sample.time-per-word=700ms", "sample.admins=42"})
@LifecycleTest
class ReminderBotTests {

    @Autowired
    AdjustableClock clock;

    @Autowired
    Bot bot;

    @Test
    void eachReminderComesAtItsTime(Conversation ann, RecordedHooks hooks) {
        ann.send("/remind 1h30m call home").expectReply("I will remind you in 1 h 30 min: call home");
        ann.send("/remind 10m it's {tea}").expectReply("I will remind you in 10 min: it's {tea}");

        clock.advance(Duration.ofMinutes(10));
        ann.expectReply("⏰ it's {tea}");
        hooks.expect(Reminder.DELIVERED, reminder -> reminder.text().contains("{tea}"));
        ann.send("/list").expectReplyContaining("Your reminders:\n1. call home, in 1 h ");

        clock.advance(Duration.ofMinutes(80));
        ann.expectReply("⏰ call home");
    }

    @Test
    void theDialogueTakesAButtonOrATypedDelay(Conversation ann) {
        ann.send("/new").expectReply("What should I remind you of?");
        ann.send("tea").expectReplyContaining("When?").expectButtons("10 s", "10 min", "1 h", "1 d");
        ann.press("1 h").expectEdit("I will remind you in 1 h: tea");

        ann.send("/new").expectReplyContaining("What").send("milk").expectReplyContaining("When?");
        ann.send("soon").expectReplyContaining("must be a duration");
        ann.send("2h").expectReply("I will remind you in 2 h: milk");
    }

    @Test
    void cancelLeavesTheDialogue(Conversation ann) {
        ann.send("/new").expectReplyContaining("What").expectNoReply();

        // An immediate command runs beside its chat, and its move counts only once it has finished.
        ann.send("/cancel").expectReply("Cancelled.").expectNoReply();
        ann.send("tea").expectNoReply();
        ann.send("/cancel").expectReply("There is nothing to cancel.");
    }

    @Test
    void cancelStopsTheTour(Conversation ann) {
        ann.send("/tour").expectDraft("This answer").send("/cancel");

        assertThat(List.of(ann.nextReply().text(), ann.nextReply().text()))
                .contains("Cancelled.")
                .noneMatch(text -> text.endsWith("still there."));
    }

    @Test
    void onlyItsOwnerCancelsAReminder(TestKit kit) {
        long group = kit.newGroup();
        Conversation ann = kit.newUser().in(group);
        ann.send("/remind 5m tea").expectReplyContaining("tea").send("/list").expectReplyContaining("1. tea");

        kit.newUser().in(group).press("Cancel 1").expectNotice("That reminder is gone, or is not yours.");
        ann.press("Cancel 1").expectEdit("You have no reminders.");

        ann.send("/remind 6m milk").expectReplyContaining("milk");
        clock.advance(Duration.ofMinutes(6));
        ann.expectReply("⏰ milk");
    }

    @Test
    void inputIsBounded(Conversation ann) {
        ann.send("/remind 366d tea").expectReply("Choose a delay from one second to one year.");
        ann.send("/remind 1m " + "x".repeat(201)).expectReply("Keep it to 200 characters.");
        for (int count = 0; count < 10; count++) {
            ann.send("/remind 300d tea").expectReplyContaining("I will");
        }
        ann.send("/remind 300d tea").expectReplyContaining("already have 10");
    }

    @Test
    void aRepeatedUpdateSetsOneReminderEvenAfterItsDelivery(Conversation ann, RecordedHooks hooks) {
        ann.send("/remindThenFail").expectReplyContaining("Something went wrong");
        repeatTheFailedUpdate(ann);
        assertThat(ann.send("/list").nextReply().text()).matches("Your reminders:\n1. once, in .*");

        clock.advance(Duration.ofMinutes(1));
        ann.expectReply("⏰ once");
        hooks.expect(Reminder.DELIVERED, reminder -> reminder.text().equals("once"));
        repeatTheFailedUpdate(ann);

        ann.send("/list").expectReply("You have no reminders.");
    }

    private void repeatTheFailedUpdate(Conversation user) {
        user.expectNoReply();
        String id = bot.failedUpdates("telegram", 1).join().get(0).id();
        assertThat(bot.replay("telegram", id).join()).isTrue();
        user.expectReplyContaining("Something went wrong");
    }

    @Test
    void statsAreForAdmins(TestKit kit) {
        kit.newUser().send("/stats").expectReply("You are not allowed to do that here.");
        kit.user(42).send("/stats").expectReplyContaining("Pending reminders: ");
    }

    @Test
    void itSpeaksRussian(Conversation user) {
        Conversation olga = user.speaking("ru");
        olga.send("/remind 10m чай").expectReply("Напомню через 10 мин: чай");
        olga.send("/remind").expectReplyContaining("Формат: /remind");
        olga.send("/help").expectReplyContaining("Показать ваши напоминания", "Повторить текст");
    }

    @Test
    void itEchoesAndLeavesPlainMessagesAlone(TestKit kit, Conversation ann) {
        ann.send("/wait 0 first").send("/echo second").expectReply("first").expectReply("second");
        ann.in(kit.newGroup()).send("good morning").expectNoReply();
    }

    @Test
    void withATokenThereIsNoPageAndNobodyListensToMessages() {
        assertThat(bot.accounts()).extracting(AccountStatus::platform).containsExactly("telegram");
        assertThat(bot.bus().hasHandlers(Hooks.MESSAGE_SENT)).isFalse();
    }

    @TestConfiguration
    static class Additions {

        @Bean
        @Primary
        AdjustableClock testClock() {
            return new AdjustableClock();
        }

        /** A failed update can be replayed, which runs it again as a crash would. */
        @Bean
        Plugin failing(ReminderCommands commands) {
            return Plugin.named("failing").onCommand("remindThenFail", context -> {
                commands.remind(context, Duration.ofMinutes(1), "once");
                throw new IllegalStateException("on purpose");
            });
        }
    }
}
