package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.hooks.CoreUninitComplete;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.MessageSending;
import dev.lifecycle.queue.QueueState;
import dev.lifecycle.testing.TestAdapter.Event;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DrainTests extends BotFixture {

    private final CountDownLatch never = new CountDownLatch(1);

    @Test
    void aWaitingHandlerAndThoseBehindItReplyBeforeCloseReturns() {
        plugin.onCommand("block", this::block);
        Bot bot = start(options().queueCapacity(2));
        platform.say("1", "/block first");
        List<String> rest = IntStream.range(0, 20).mapToObj(Integer::toString).toList();
        rest.forEach(text -> platform.say("1", "/echo " + text));
        bot.bus().on(Hooks.ADAPTER_STOP, stop -> release.countDown());

        bot.close();

        assertThat(platform.textsTo("1"))
                .startsWith("first")
                .endsWith(rest.toArray(String[]::new))
                .hasSize(21);
    }

    @Test
    void intakeIsRefusedFromTheStopOn() {
        plugin.onCommand("block", this::block);
        Bot bot = start();
        platform.say("1", "/block a");
        var offered = new CompletableFuture<CompletableFuture<Void>>();
        bot.bus()
                .on(
                        Hooks.ADAPTER_STOP,
                        stop -> offered.complete(platform.intake().accept(List.of(Event.message("2", "/echo late")))));

        bot.stop();

        assertThat(offered.join()).isCompletedExceptionally();
    }

    @Test
    void aHandlerThatNeverReturnsIsNamedAndRunsAgainAfterARestart() {
        plugin.onCommand("stuck", context -> {
            seen.add("repeat " + context.mayBeRepeat());
            if (!context.mayBeRepeat()) {
                try {
                    never.await();
                } catch (InterruptedException interrupted) {
                    context.reply("interrupted");
                    throw new IllegalStateException("what the interrupt made it throw");
                }
            }
            return "done";
        });
        plugin.onCommand("next", context -> "repeat " + context.mayBeRepeat());
        Bot first = start(options().drainTimeout(Duration.ofMillis(300)));
        var uninit = new CompletableFuture<CoreUninitComplete>();
        first.bus().on(Hooks.CORE_UNINIT_COMPLETE, uninit::complete);
        Event stuck = platform.say("1", "/stuck");
        platform.say("1", "/next");
        awaitSeen(1);

        first.close();

        assertThat(platform.textsTo("1")).isEmpty();
        assertThat(uninit.join().success()).isFalse();
        assertThat(logs.containing("update " + stuck.id() + " of chat 1 in command stuck of plugin main"))
                .hasSize(1);
        Bot second = start();
        assertThat(platform.awaitTexts("1", 2)).containsExactly("done", "repeat false");
        assertThat(seen).containsExactly("repeat false", "repeat true");
        assertThat(second.failedUpdates("test", 10).join()).isEmpty();
    }

    @Test
    void aStopIsNotCalledCleanWhileAFinishIsStillOnItsWay() {
        // Logging it holds the worker in the middle of the finish, as a busy machine might.
        var slowToLog = new IllegalStateException() {
            @Override
            public String getMessage() {
                seen.add("logging");
                Waits.until(() -> release.getCount() == 0);
                return "slow";
            }
        };
        plugin.onUpdate("message", context -> {
            throw slowToLog;
        });
        Bot bot = start(options().drainTimeout(Duration.ofMillis(200)));
        var uninit = new CompletableFuture<CoreUninitComplete>();
        bot.bus().on(Hooks.CORE_UNINIT_COMPLETE, uninit::complete);
        platform.say("-1", "hello");
        awaitSeen(1);

        bot.stop().join();

        assertThat(uninit.join().success()).isFalse();
    }

    @Test
    void anUpdateWhoseReplyCouldNotBeSentStaysInTheInbox() {
        Bot first = start(options().drainTimeout(Duration.ofMillis(200)));
        var sending = new CompletableFuture<MessageSending>();
        first.bus().on(Hooks.MESSAGE_SENDING, sending::complete);
        platform.holdSends();
        platform.say("1", "/echo kept");
        sending.join();

        first.close();
        start();

        assertThat(platform.awaitTexts("1", 1)).containsExactly("kept");
    }

    @Test
    void aMessengersPendingMessagesAreSentBeforeTheStopEnds() {
        Bot bot = start();
        CompletableFuture<Void> sends = platform.holdSends();
        bot.messenger().send(1, "a");
        bot.messenger().send(1, "b");
        bot.bus().on(Hooks.ADAPTER_STOPPED, stopped -> sends.completeAsync(() -> null));

        bot.stop().join();

        assertThat(platform.textsTo("1")).containsExactly("a", "b");
    }

    @Test
    void aSecondProcessStandsByAndTakesOverWhatTheFirstLeft() {
        plugin.onCommand("stuck", context -> context.mayBeRepeat() ? "resumed" : block(context));
        Bot old = start(options().drainTimeout(Duration.ofMillis(200)));
        platform.say("1", "/stuck");
        awaitSeen(1);

        Bot next = start();
        assertThat(inbox(next).state()).isEqualTo(QueueState.STANDING_BY);
        assertThat(platform.intake().accept(List.of(Event.message("2", "/echo early"))))
                .isCompletedExceptionally();
        old.close();

        assertThat(platform.awaitTexts("1", 1)).containsExactly("resumed");
    }
}
