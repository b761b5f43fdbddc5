package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.testing.TestAdapter.Event;
import dev.lifecycle.testing.Waits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A failed update that is replayed belongs to the place in a scene where it failed. */
class SceneReplayTests extends BotFixture {

    private volatile boolean broken = true;

    @BeforeEach
    void declare() {
        plugin.onCommand("order", context -> Move.enter("order", "item").reply("What?"))
                .onCommand("quit", context -> unlessBroken(context, Move.exit().reply("Left")))
                .onMessage(context -> unlessBroken(context, "outside " + context.text()))
                .scene(Scene.named("order", Void.class)
                        .step(
                                "item",
                                (context, none) -> unlessBroken(
                                        context, Move.next("address").reply("Item " + context.text())))
                        .step("address", (context, none) -> Move.exit().reply("Address " + context.text())));
    }

    private Object unlessBroken(UpdateContext context, Object result) throws IOException {
        if (broken && context.text().endsWith("boom")) {
            throw new IOException("planned");
        }
        return result;
    }

    private Event fail(Bot bot, String text) {
        Event failed = platform.say("1", text);
        awaitOutcome(bot, Outcome.FAILED, 1);
        awaitEmpty(bot);
        broken = false;
        return failed;
    }

    private void assertRefused(Bot bot, Event replayed, String reason) {
        List<String> before = platform.textsTo("1");
        assertThat(bot.replay("test", replayed.id()).join()).isTrue();
        Waits.eventually(() -> assertThat(bot.failedUpdates("test", 5).join())
                .singleElement()
                .satisfies(failed -> assertThat(failed.errorMessage()).contains("refused", reason)));
        assertThat(platform.textsTo("1")).isEqualTo(before);
    }

    @Test
    void itAnswersItsStepAfterARestart() {
        Bot first = start();
        platform.ask("1", "/order");
        Event failed = fail(first, "boom");
        platform.ask("1", "/echo aside");
        first.close();

        Bot second = start();
        platform.ask("1", "/echo started");
        second.replay("test", failed.id()).join();

        assertThat(platform.awaitTexts("1", 2)).endsWith("Item boom");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tea", "/quit", "/order"})
    void itIsRefusedAndKeptOnceTheSceneHasMovedOnEndedOrBegunAgain(String meanwhile) {
        Bot bot = start();
        platform.ask("1", "/order");
        Event failed = fail(bot, "boom");
        platform.ask("1", meanwhile);

        assertRefused(bot, failed, "step 'item' of scene 'order'");
        assertRefused(bot, failed, "step 'item' of scene 'order'");
    }

    @Test
    void oneThatFailedOutsideASceneStaysOutside() {
        Bot bot = start();
        Event failed = fail(bot, "boom");
        platform.ask("1", "/order");

        bot.replay("test", failed.id()).join();

        assertThat(platform.awaitTexts("1", 3)).endsWith("outside boom");
        assertThat(platform.ask("1", "tea")).isEqualTo("Item tea");
    }

    @Test
    void aCommandDoesNotEndASceneThatBeganLater() {
        Bot bot = start();
        Event failed = fail(bot, "/quit boom");
        platform.ask("1", "/order");

        assertRefused(bot, failed, "would move a scene");
        assertThat(platform.ask("1", "tea")).isEqualTo("Item tea");
    }

    @Test
    void aStepThatTimedOutCountsToo() {
        plugin.onCommand("slow", context -> Move.enter("slow", "wait").reply("Go"))
                .scene(Scene.named("slow", Void.class)
                        .step("wait", (context, none) -> new CompletableFuture<String>()));
        // Only the step runs under the timeout, which the first update of a cold JVM can exceed.
        try (Bot first = start()) {
            platform.ask("1", "/slow");
        }
        Event failed;
        try (Bot impatient = start(options().handlerTimeout(Duration.ofSeconds(1)))) {
            failed = fail(impatient, "never");
        }
        Bot bot = start();
        platform.ask("1", "/order");

        assertRefused(bot, failed, "step 'wait' of scene 'slow'");
    }

    @Test
    void aStepThatKeptKillingTheProcessCountsToo() {
        var crashes = new AtomicInteger();
        plugin.onCommand("risk", context -> Move.enter("risk", "crash").reply("Go"))
                .scene(Scene.named("risk", Void.class).step("crash", (context, none) -> {
                    storage.crash();
                    return "crash " + crashes.incrementAndGet();
                }));
        Event poison = Event.message("1", "poison");
        for (int round = 1; round <= 4; round++) {
            Bot doomed = start(options().drainTimeout(Duration.ofMillis(50)));
            if (round == 1) {
                platform.ask("1", "/risk");
                awaitEmpty(doomed);
                platform.deliver(List.of(poison));
            }
            int expected = round;
            Waits.until(() -> crashes.get() == expected);
            doomed.close();
        }
        Bot bot = start();
        awaitOutcome(bot, Outcome.FAILED, 1);
        platform.ask("1", "/order");

        assertRefused(bot, poison, "step 'crash' of scene 'risk'");
    }
}
