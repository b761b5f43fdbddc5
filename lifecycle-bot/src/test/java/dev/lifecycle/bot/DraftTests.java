package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.Preview;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Draft;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DraftTests extends BotFixture {

    private final CompletableFuture<Void> firstShow = new CompletableFuture<>();

    private final TestAdapter previewing = new TestAdapter() {
        @Override
        public Preview preview(Chat chat, IncomingUpdate cause, int draftId) {
            return new Preview() {
                @Override
                public CompletableFuture<?> show(String text) {
                    seen.add(draftId + ":" + text);
                    return firstShow;
                }

                @Override
                public CompletableFuture<SentMessage> finish(OutgoingMessage message) {
                    return send(message);
                }

                @Override
                public int longestText() {
                    return 10;
                }

                @Override
                public Duration interval() {
                    return Duration.ofMillis(1);
                }

                @Override
                public Duration keepAlive() {
                    return Duration.ofMillis(20);
                }
            };
        }
    };

    @Test
    void pushesAreCoalescedKeptAliveAndRolledOverAndTheEndSendsTheRealMessage() {
        var draft = new CompletableFuture<Draft>();
        var end = new CompletableFuture<String>();
        plugin.onCommand("write", context -> draft.complete(context.draft()) ? end : null);
        create(options(previewing))
                .addPlugins(plugin)
                .setDraftIds(new AtomicInteger(7)::getAndIncrement)
                .start();
        platform.say("1", "/write");

        draft.join().push("a").push("b").push("c");
        firstShow.complete(null);
        awaitSeen(4);
        assertThat(List.copyOf(seen)).startsWith("7:", "7:abc", "7:abc", "7:abc");

        draft.join().push(" def ghi jkl");
        Waits.until(() -> seen.contains("8:ghi jkl"));
        end.complete("afterwards");

        assertThat(platform.awaitTexts("1", 3)).containsExactly("abc def ", "ghi jkl", "afterwards");
    }

    @Test
    void aCancelledStreamStopsItsPublisherAndKeepsWhatWasShown() {
        firstShow.complete(null);
        try (var words = new SubmissionPublisher<String>()) {
            plugin.onCommand("write", context -> words)
                    .on(Trigger.command("cancel").immediate(), UpdateContext::cancelRunning);
            Bot bot = start(options(previewing));
            platform.say("1", "/write");
            Waits.until(words::hasSubscribers);
            words.submit("so far");
            Waits.until(() -> List.copyOf(seen).stream().anyMatch(shown -> shown.endsWith("so far")));

            platform.say("1", "/cancel");

            awaitOutcome(bot, Outcome.CANCELLED, 1);
            assertThat(platform.textsTo("1")).containsExactly("so far");
            Waits.until(() -> !words.hasSubscribers());
        }
    }

    @Test
    void aMarkdownStreamThatBreaksOffLeavesNoHalfWrittenMarkup() {
        plugin.onCommand("write", context -> {
            context.draft().push(Text.markdown("A **milk"));
            throw new UserError("sorry");
        });
        firstShow.complete(null);
        start(options(previewing));

        platform.say("1", "/write");

        assertThat(platform.awaitTexts("1", 2)).first().isEqualTo("A milk");
    }

    @Test
    void aSlowHookOnTheDraftsMessageDoesNotBlockThePlatformsThread() throws Exception {
        plugin.onCommand("write", context -> {
            context.reply("first");
            return context.draft().push("second");
        });
        Bot bot = start(options(previewing));
        var announced = new AtomicInteger();
        bot.bus().on(Hooks.MESSAGE_SENDING, sending -> {
            if (announced.incrementAndGet() == 2) {
                release.await();
            }
        });
        CompletableFuture<Void> firstSend = platform.holdSends();
        platform.say("1", "/write");
        Waits.until(() -> announced.get() == 2);

        // The thread that settles a send goes on to the preview that waits behind it.
        CompletableFuture.runAsync(() -> firstSend.complete(null)).get(10, TimeUnit.SECONDS);

        release.countDown();
        assertThat(platform.awaitTexts("1", 2)).containsExactly("first", "second");
    }

    @Test
    void noDraftBeginsAfterItsHandlerHasEndedEvenWhileAReplyWaits() {
        var kept = new CompletableFuture<UpdateContext>();
        var ended = new CompletableFuture<Void>();
        plugin.onCommand("write", context -> {
            kept.complete(context);
            throw new UserError("no");
        });
        Bot bot = start(options(previewing));
        bot.bus().on(Hooks.MESSAGE_SENDING, sending -> ended.complete(null));
        CompletableFuture<Void> sends = platform.holdSends();
        platform.say("1", "/write");
        ended.join();

        try {
            assertThatThrownBy(kept.join()::draft).hasMessageContaining("needs a running handler");
        } finally {
            sends.complete(null);
        }
    }

    @Test
    void aStreamOfAnythingButTextFailsAndShowsTheUserNoneOfIt() {
        firstShow.complete(null);
        try (var replies = new SubmissionPublisher<Object>()) {
            plugin.onCommand("write", context -> replies);
            Bot bot = start(options(previewing));
            platform.say("1", "/write");
            Waits.until(replies::hasSubscribers);

            replies.submit(Map.of("card", 4242));

            awaitOutcome(bot, Outcome.FAILED, 1);
            assertThat(platform.textsTo("1")).noneMatch(text -> text.contains("card"));
            assertThat(logs.containing("must give text")).hasSize(1);
            Waits.until(() -> !replies.hasSubscribers());
        }
    }
}
