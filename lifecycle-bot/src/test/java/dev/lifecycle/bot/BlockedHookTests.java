package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An update waits for the hooks that follow its handler, so the handler's timeout holds for them too. */
class BlockedHookTests extends BotFixture {

    private Bot startWithTimeout() {
        plugin.onCommand("refuse", context -> {
            throw new UserError("No");
        });
        // The first update of a cold JVM can exceed the timeout.
        try (Bot warmUp = start()) {
            platform.ask("1", "/refuse");
        }
        return start(options().handlerTimeout(Duration.ofSeconds(1)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"command.executed", "message.sending", "message.sent", "adapter.event.dispatched"})
    void itIsInterruptedAndTheChatGoesOn(String hook) {
        Bot bot = startWithTimeout();
        bot.bus().once(Hook.of(hook, Object.class), 0, (payload, event) -> {
            try {
                release.await();
            } catch (InterruptedException interrupted) {
                seen.add("interrupted");
                throw interrupted;
            }
            return null;
        });

        platform.say("1", "/refuse");
        platform.say("1", "/echo second");

        Waits.until(() -> platform.textsTo("1").contains("second"));
        assertThat(platform.textsTo("1")).hasSize(2);
        assertThat(seen).containsExactly("interrupted");
    }

    @Test
    void oneThatIgnoresItsInterruptFailsItsUpdateByName() {
        Bot bot = startWithTimeout();
        var stuck = new CompletableFuture<Object>();
        bot.bus().once(Hook.of("command.executed", Object.class), 0, (payload, event) -> stuck.join());

        platform.say("1", "/echo first");
        platform.say("1", "/echo second");

        awaitOutcome(bot, Outcome.FAILED, 1);
        assertThat(platform.awaitTexts("1", 2)).containsExactly("first", "second");
        assertThat(bot.failedUpdates("test", 1).join().get(0).errorMessage())
                .contains("command.executed", "handler-timeout");
        stuck.complete(null);
    }
}
