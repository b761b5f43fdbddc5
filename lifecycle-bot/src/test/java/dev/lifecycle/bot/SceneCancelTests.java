package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.testing.TestAdapter.Event;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** An immediate command that leaves a scene runs beside its chat, and must still have the last word. */
class SceneCancelTests extends BotFixture {

    SceneCancelTests() {
        plugin.scene(Scene.named("quiz", Void.class).step("name", (context, state) -> {
                    if (context.text().equals("slow")) {
                        block(context);
                    }
                    return Move.stay().reply("step " + context.text());
                }))
                .onCommand("quiz", context -> Move.enter("quiz", "name").reply("Name?"))
                .onCommand("block", this::block)
                .on(Trigger.command("cancel").immediate(), context -> {
                    seen.add("cancel");
                    return Move.exit().reply("Cancelled");
                })
                .onMessage(context -> "plain " + context.text());
    }

    private void assertOutOfTheSceneEvenAfterARestart(Bot bot) {
        awaitEmpty(bot);
        assertThat(platform.ask("1", "hello")).isEqualTo("plain hello");
        bot.close();
        start();
        assertThat(platform.ask("1", "hello")).isEqualTo("plain hello");
    }

    @Test
    void aMessageRightBehindTheCancellationMeetsNoScene() {
        start();
        for (int chat = 1; chat <= 100; chat++) {
            platform.ask("" + chat, "/quiz");
            platform.deliver(List.of(Event.message("" + chat, "/cancel"), Event.message("" + chat, "hello")));

            assertThat(platform.awaitTexts("" + chat, 3))
                    .containsExactlyInAnyOrder("Name?", "Cancelled", "plain hello");
        }
    }

    @Test
    void aSceneWhoseQuestionStillWaitsIsLeft() {
        Bot bot = start();
        var sending = new Semaphore(0);
        bot.bus().on(Hooks.MESSAGE_SENDING, message -> sending.release());
        CompletableFuture<Void> sends = platform.holdSends();
        platform.say("1", "/quiz");
        sending.acquireUninterruptibly();
        platform.say("1", "/cancel");
        sending.acquireUninterruptibly();
        sends.complete(null);

        assertOutOfTheSceneEvenAfterARestart(bot);
    }

    @Test
    void aStepThatWasRunningDoesNotBringTheSceneBack() {
        Bot bot = start();
        platform.ask("1", "/quiz");
        platform.say("1", "slow");
        awaitSeen(1);
        assertThat(platform.ask("1", "/cancel")).isEqualTo("Cancelled");
        release.countDown();

        assertOutOfTheSceneEvenAfterARestart(bot);
    }

    @Test
    void anOvertakenCommandDoesNotEnterTheSceneAfterACrash() {
        Bot first = start();
        platform.say("1", "/block");
        platform.say("1", "/quiz");
        assertThat(platform.ask("1", "/cancel")).isEqualTo("Cancelled");
        awaitOutcome(first, Outcome.HANDLED, 1);
        storage.crash();
        release.countDown();

        Bot second = start();
        awaitOutcome(second, Outcome.HANDLED, 2);

        assertThat(platform.ask("1", "hello")).isEqualTo("plain hello");
        platform.ask("1", "/quiz");
        assertThat(platform.ask("1", "Ann")).isEqualTo("step Ann");
    }

    @Test
    void anOvertakenCommandThatIsNotInMemoryDoesNotEnterTheSceneAndALaterOneDoes() {
        Bot bot = start(options().queueCapacity(4));
        for (String chat : List.of("1", "2")) {
            platform.say(chat, "/block");
            platform.say(chat, "/quiz");
            assertThat(platform.ask(chat, "/cancel")).isEqualTo("Cancelled");
        }
        platform.say("2", "/quiz");
        release.countDown();
        awaitOutcome(bot, Outcome.HANDLED, 7);

        assertThat(platform.ask("1", "hello")).isEqualTo("plain hello");
        assertThat(platform.ask("2", "Ann")).isEqualTo("step Ann");
    }

    @Test
    void anEarlierCommandThatWasOvertakenDoesNotEnterTheScene() {
        Bot bot = start();
        platform.say("1", "/block");
        platform.say("1", "/quiz");
        assertThat(platform.ask("1", "/cancel")).isEqualTo("Cancelled");
        release.countDown();

        assertOutOfTheSceneEvenAfterARestart(bot);
    }
}
