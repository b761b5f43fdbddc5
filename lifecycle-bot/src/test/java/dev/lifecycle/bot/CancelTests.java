package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.testing.TestAdapter.Event;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which update a cancellation reaches. */
class CancelTests extends BotFixture {

    CancelTests() {
        plugin.onCommand("block", this::block)
                .on(Trigger.command("cancel").immediate(), context -> "cancelled " + context.cancelRunning());
    }

    @Test
    void aCommandThatHasNotStartedIsCancelledAndNeverRuns() {
        Bot bot = start(options().maxWorkers(1));
        platform.say("2", "/block the only worker");
        awaitSeen(1);

        platform.deliver(List.of(
                Event.message("1", "/echo before"),
                Event.message("1", "/block meant"),
                Event.message("1", "/cancel"),
                Event.message("1", "/echo after")));
        assertThat(platform.awaitTexts("1", 1)).containsExactly("cancelled true");
        release.countDown();

        awaitOutcome(bot, Outcome.CANCELLED, 1);
        assertThat(platform.awaitTexts("1", 3)).containsExactly("cancelled true", "before", "after");
        assertThat(seen).doesNotContain("meant");
    }

    @Test
    void aCommandInTheSameBatchIsCancelledHoweverTheTwoRace() {
        Bot bot = start();
        for (int chat = 1; chat <= 100; chat++) {
            platform.deliver(List.of(Event.message("" + chat, "/block"), Event.message("" + chat, "/cancel")));
            assertThat(platform.awaitTexts("" + chat, 1)).containsExactly("cancelled true");
        }
        awaitOutcome(bot, Outcome.CANCELLED, 100);
    }

    @Test
    void aCommandThatCameAfterTheCancellationIsSpared() {
        plugin.on(Trigger.command("slowcancel").immediate(), context -> {
            Waits.until(() -> seen.contains("later"));
            return "cancelled " + context.cancelRunning();
        });
        start();

        platform.deliver(List.of(Event.message("1", "/slowcancel"), Event.message("1", "/block later")));

        assertThat(platform.awaitTexts("1", 1)).containsExactly("cancelled false");
        release.countDown();
        assertThat(platform.awaitTexts("1", 2)).endsWith("later");
    }

    @Test
    void aCancelledCommandDoesNotRunAfterARestartThatItsChatHadNotWaitedFor() {
        Bot first = start(options().drainTimeout(Duration.ofMillis(200)));
        platform.deliver(List.of(
                Event.of("message", "-1", "bob", "/block bob"), Event.of("message", "-1", "ann", "/echo meant")));
        awaitSeen(1);
        platform.deliver(List.of(Event.of("message", "-1", "ann", "/cancel")));
        assertThat(platform.awaitTexts("-1", 1)).containsExactly("cancelled true");
        first.close();
        release.countDown();

        start();
        platform.say("-1", "/echo last");

        assertThat(platform.awaitTexts("-1", 2)).containsExactly("bob", "last");
    }

    @Test
    void theLatestCommandIsCancelledEvenIfMemoryHasNoRoomForIt() {
        start(options().queueCapacity(8));
        platform.deliver(List.of(Event.of("message", "-1", "bob", "/block bob")));
        awaitSeen(1);
        platform.deliver(Stream.of("/echo 1", "/echo 2", "/echo 3", "/echo 4", "/cancel")
                .map(text -> Event.of("message", "-1", "ann", text))
                .toList());
        assertThat(platform.awaitTexts("-1", 1)).containsExactly("cancelled true");
        release.countDown();
        platform.say("-1", "/echo last");

        assertThat(platform.awaitTexts("-1", 6)).containsExactly("cancelled true", "bob", "1", "2", "3", "last");
    }

    @Test
    void aStopButtonThatComesAfterItsDraftHasEndedSparesTheNextHandler() {
        Bot bot = start();
        platform.say("1", "/block next");
        awaitSeen(1);

        platform.deliver(List.of(Event.of(IncomingUpdate.STOP_REQUEST, "1", "", "")));
        awaitOutcome(bot, Outcome.UNHANDLED, 1);
        release.countDown();

        assertThat(platform.awaitTexts("1", 1)).containsExactly("next");
    }
}
