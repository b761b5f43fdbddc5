package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Argument;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A handler that cannot work is refused, or else fails with its name. */
class HandlerMistakeTests extends BotFixture {

    private static final Argument<String> WORD = Argument.of("word", String.class);

    private void assertFails(Bot bot, String text, String... words) {
        assertThat(platform.ask("1", text)).startsWith("Something went wrong");
        Waits.eventually(() -> assertThat(bot.failedUpdates("test", 1).join())
                .singleElement()
                .satisfies(failed -> assertThat(failed.errorMessage()).contains(words)));
        assertThat(platform.ask("1", "/echo next")).isEqualTo("next");
    }

    @Test
    void aPatternThatBacktracksWithoutEndIsGivenUpWithNoTimeoutSet() {
        plugin.on(Trigger.message(Pattern.compile("^(.+),(.+),(.+),(.+);$")), context -> "matched");

        assertFails(start(), "a,".repeat(2048), "(.+),(.+)", "plugin main", "backtracks");
    }

    @Test
    void aPatternThatOverflowsTheStackIsNamed() {
        plugin.on(Trigger.message(Pattern.compile("^(\\w|\\s)+$")), context -> "matched");

        assertFails(start(), "word ".repeat(20_000), "(\\w|\\s)+", "plugin main", "overflowed");
    }

    @Test
    void aPatternThatStartsOverAtEachCharacterGetsThroughTheLongestText() {
        plugin.on(Trigger.message(Pattern.compile("(.*)@(.*)")), context -> "matched")
                .onMessage(context -> "other");
        start();

        assertThat(platform.ask("1", "a".repeat(4096))).isEqualTo("other");
    }

    @Test
    void aResultThatIsNotSentIsNamedOnce() {
        plugin.onCommand("now", context -> 42)
                .onCommand("later", context -> CompletableFuture.supplyAsync(() -> List.of("a")));
        Bot bot = start();

        List.of("/now", "/now", "/later").forEach(text -> platform.say("1", text));

        awaitOutcome(bot, Outcome.HANDLED, 3);
        assertThat(logs.containing("which is not sent"))
                .satisfiesExactly(
                        first -> assertThat(first).contains("WARN", "command now", "java.lang.Integer"),
                        second -> assertThat(second).contains("command later"));
    }

    @Test
    void aLambdaMayEndWithItsOwnReply() {
        plugin.onCommand("hello", context -> context.reply("Hello"));
        Bot bot = start();

        assertThat(platform.ask("1", "/hello")).isEqualTo("Hello");
        awaitOutcome(bot, Outcome.HANDLED, 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-5m", "PT-5M", "-PT5M", "P1DT-5M", "PT-0.5S"})
    void aNegativeDurationIsRefusedInEveryForm(String typed) {
        plugin.on(Trigger.command("wait").arguments(Argument.of("time", Duration.class)), context -> "taken");
        start();

        assertThat(platform.ask("1", "/wait " + typed)).startsWith("time must be a duration");
    }

    @Test
    void whatCouldNeverRunIsRefusedWhereItIsDeclared() {
        assertThatThrownBy(() -> Trigger.payment().arguments(WORD)).hasMessageContaining("no text to read <word>");
        assertThatThrownBy(() ->
                        Trigger.message(Pattern.compile("(a)")).arguments(Argument.of("first", String.class), WORD))
                .hasMessageContaining("no group for the argument <word>");
        assertThatThrownBy(() -> plugin.scene(Scene.named("empty", Void.class))).hasMessageContaining("has no step");
        assertThatThrownBy(() -> Scene.named("count", int.class)).hasMessageContaining("wrapper class");
        assertThatThrownBy(() -> Button.of("Back", "wait", Duration.ofMinutes(-5)))
                .hasMessageContaining("negative");
    }
}
