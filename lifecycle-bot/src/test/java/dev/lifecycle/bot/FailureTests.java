package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.TestAdapter.Event;
import dev.lifecycle.testing.Waits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FailureTests extends BotFixture {

    @Test
    void aThrowingHandlerIsReportedOnceAndItsUpdateCanBeReplayed() {
        plugin.onCommand("boom", context -> {
            seen.add(context.key());
            if (!context.mayBeRepeat()) {
                throw new AssertionError("secret\0detail");
            }
            return "replayed";
        });
        Bot first = start();
        Event boom = platform.say("1", "/boom");
        platform.say("1", "/echo next");
        assertThat(platform.awaitTexts("1", 2))
                .containsExactly("Something went wrong. Please try again later.", "next");
        assertThat(logs.containing("AssertionError: secret")).hasSize(1);
        first.close();

        Bot bot = start();
        assertThat(bot.failedUpdates("test", 10).join()).singleElement().satisfies(failed -> {
            assertThat(failed.id()).isEqualTo(boom.id());
            assertThat(failed.errorType()).isEqualTo("java.lang.AssertionError");
        });
        assertThat(bot.replay("test", boom.id()).join()).isTrue();

        assertThat(platform.awaitTexts("1", 1)).containsExactly("replayed");
        assertThat(bot.replay("test", boom.id()).join()).isFalse();
        assertThat(seen).containsExactly("test:1:" + boom.id(), "test:1:" + boom.id());
    }

    @Test
    void onlyAnErrorMeantForTheUserIsShownThroughTheTemplate() {
        plugin.onCommand("buy", context -> CompletableFuture.failedFuture(new UserError("100% sold out, $1 %s")));
        Bot bot = create(options()).addPlugins(plugin).setErrorTemplate("Sorry: %s");
        bot.start();

        assertThat(platform.ask("1", "/buy")).isEqualTo("Sorry: 100% sold out, $1 %s");
        awaitOutcome(bot, Outcome.HANDLED, 1);
    }

    @Test
    void aFailureOverChatterInAGroupIsNotAnnouncedThere() {
        plugin.onUpdate("message", context -> {
            throw new IOException("statistics are down");
        });
        Bot bot = start();

        platform.say("-1", "hello all");

        awaitOutcome(bot, Outcome.FAILED, 1);
        assertThat(platform.textsTo("-1")).isEmpty();
    }

    @Test
    void aReplyThatThePlatformRefusesDoesNotHoldUpTheChat() {
        Bot bot = start();
        platform.holdSends().completeExceptionally(new IOException("blocked by the user"));

        platform.say("1", "/echo a");
        platform.say("1", "/echo b");

        awaitOutcome(bot, Outcome.HANDLED, 2);
        assertThat(logs.containing("blocked by the user")).hasSize(2);
    }

    @Test
    void theTimeoutEndsBlockedAsynchronousAndDeafHandlers() {
        var deaf = new Semaphore(0);
        plugin.onCommand("block", this::block)
                .onCommand("future", context -> new CompletableFuture<>())
                .onCommand("deaf", context -> {
                    deaf.acquireUninterruptibly();
                    return null;
                });
        Bot bot = start(options().handlerTimeout(Duration.ofMillis(500)));

        Stream.of("block", "future", "deaf").forEach(command -> platform.say(command, "/" + command));
        platform.say("deaf", "/echo next");

        assertThat(platform.awaitTexts("deaf", 1)).containsExactly("next");
        awaitEmpty(bot);
        assertThat(bot.failedUpdates("test", 10).join())
                .hasSize(3)
                .allMatch(failed -> failed.errorMessage().contains("lifecycle.bot.handler-timeout"));
        deaf.release();
    }

    @Test
    void anImmediateHandlerCancelsOnlyItsSendersRunningHandler() {
        var stream = new CompletableFuture<String>();
        plugin.onCommand("block", this::block)
                .onCommand("stream", context -> seen.add("stream") ? stream : null)
                .on(Trigger.command("cancel").immediate(), context -> "cancelled " + context.cancelRunning());
        Bot bot = start();
        platform.deliver(List.of(Event.of("message", "-1", "ann", "/block a"), Event.message("2", "/stream")));
        awaitSeen(2);

        platform.deliver(List.of(Event.of("message", "-1", "bob", "/cancel")));
        assertThat(platform.awaitTexts("-1", 1)).containsExactly("cancelled false");
        platform.deliver(List.of(Event.of("message", "-1", "ann", "/cancel"), Event.message("2", "/cancel")));

        awaitOutcome(bot, Outcome.CANCELLED, 2);
        awaitEmpty(bot);
        assertThat(stream).isCancelled();
        assertThat(platform.textsTo("-1")).containsExactly("cancelled false", "cancelled true");
        assertThat(bot.failedUpdates("test", 10).join()).isEmpty();
    }

    @Test
    void anUpdateThatKeepsKillingTheProcessEndsAmongTheFailedAndOnlyThatOne() {
        var crashes = new AtomicInteger();
        var bystanderRuns = new Semaphore(0);
        plugin.onCommand("poison", context -> {
            // The first two crashes catch the bystander in its handler as well.
            if (crashes.get() < 2) {
                bystanderRuns.acquire();
            }
            storage.crash();
            crashes.incrementAndGet();
            return null;
        });
        plugin.onCommand("bystander", context -> {
            if (crashes.get() >= 2) {
                return "survived";
            }
            bystanderRuns.release();
            return block(context);
        });
        Event poison = Event.message("1", "/poison");

        for (int round = 1; round <= 4; round++) {
            Bot doomed = start(options().drainTimeout(Duration.ofMillis(50)));
            if (round == 1) {
                platform.deliver(List.of(poison, Event.message("2", "/bystander"), Event.message("1", "/echo behind")));
            }
            int expected = round;
            Waits.until(() -> crashes.get() == expected);
            doomed.close();
        }
        Bot bot = start();

        assertThat(platform.awaitTexts("1", 1)).containsExactly("behind");
        assertThat(platform.awaitTexts("2", 1)).containsExactly("survived");
        awaitEmpty(bot);
        assertThat(bot.failedUpdates("test", 10).join())
                .extracting(FailedEntry::id)
                .containsExactly(poison.id());
        assertThat(crashes).hasValue(4);
    }

    @Test
    void aBystanderInAnotherInboxIsNotBlamedForTheCrashes() {
        var crashes = new AtomicInteger();
        var bystanderRuns = new Semaphore(0);
        plugin.onCommand("poison", context -> {
            if (crashes.get() < 2) {
                bystanderRuns.acquire();
            }
            Thread.sleep(30);
            storage.crash();
            crashes.incrementAndGet();
            return null;
        });
        plugin.onCommand("bystander", context -> {
            if (crashes.get() < 2) {
                bystanderRuns.release();
                return block(context);
            }
            Thread.sleep(300);
            return "survived";
        });

        for (int round = 1; round <= 4; round++) {
            var other = new TestAdapter("other");
            Bot doomed = start(options().adapter(other).drainTimeout(Duration.ofMillis(50)));
            if (round == 1) {
                platform.say("1", "/poison");
                other.say("2", "/bystander");
            }
            int expected = round;
            Waits.until(() -> crashes.get() == expected);
            doomed.close();
        }
        Bot bot = start(options().adapter(new TestAdapter("other")));

        Waits.until(() ->
                bot.accounts().stream().allMatch(account -> account.inbox().stored() == 0));
        assertThat(bot.failedUpdates("test", 10).join()).hasSize(1);
        assertThat(bot.failedUpdates("other", 10).join()).isEmpty();
    }

    @Test
    void aSlowBystanderSurvivesAUserWhoSendsTheFatalUpdateAgainAndAgain() {
        var crashes = new AtomicInteger();
        plugin.onCommand("poison", context -> {
            Thread.sleep(30);
            storage.crash();
            crashes.incrementAndGet();
            return null;
        });
        plugin.onCommand("bystander", context -> {
            Thread.sleep(300);
            return null;
        });
        List<Event> poisons =
                Stream.generate(() -> Event.message("1", "/poison")).limit(3).toList();
        Bot bot = start(options().drainTimeout(Duration.ofMillis(50)));
        platform.deliver(Stream.concat(poisons.stream(), Stream.of(Event.message("2", "/bystander")))
                .toList());

        for (int restarts = 0; diesBeforeItIsEmpty(bot, crashes, restarts); restarts++) {
            bot.close();
            bot = start(options().drainTimeout(Duration.ofMillis(50)));
        }

        assertThat(bot.failedUpdates("test", 10).join())
                .extracting(FailedEntry::id)
                .containsExactlyInAnyOrderElementsOf(
                        poisons.stream().map(Event::id).toList());
    }

    private static boolean diesBeforeItIsEmpty(Bot bot, AtomicInteger crashes, int crashesBefore) {
        Waits.until(() -> crashes.get() > crashesBefore
                || (crashesBefore > 0 && inbox(bot).stored() == 0));
        return crashes.get() > crashesBefore;
    }
}
