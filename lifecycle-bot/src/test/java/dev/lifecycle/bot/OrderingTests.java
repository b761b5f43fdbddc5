package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.queue.QueueState;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.testing.TestAdapter.Event;
import dev.lifecycle.testing.Waits;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderingTests extends BotFixture {

    private static List<Event> messages(int count, java.util.function.IntFunction<String> chat, String command) {
        return IntStream.range(0, count)
                .mapToObj(i -> Event.message(chat.apply(i), command + " " + i))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 3", "3, 16", "4, 200", "5, 10000"})
    void eachChatRunsInOrderWithinTheMemoryBound(long seed, int capacity) {
        var random = new Random(seed);
        var active = ConcurrentHashMap.<String>newKeySet();
        plugin.onCommand("check", context -> {
            boolean alone = active.add(context.chat().id());
            Thread.yield();
            active.remove(context.chat().id());
            return alone ? context.argumentText() : "overlap";
        });
        Bot bot = start(options().queueCapacity(capacity).maxWorkers(4));
        // Skewed, so that some chats are flooded.
        List<Event> all =
                messages(Math.min(2000, 60 * capacity), i -> "" + random.nextInt(1 + random.nextInt(30)), "/check");

        for (int from = 0, to; from < all.size(); from = to) {
            to = Math.min(all.size(), from + 1 + random.nextInt(100));
            platform.deliver(all.subList(from, to));
            assertThat(inbox(bot).inMemory()).isLessThanOrEqualTo(capacity);
        }

        all.stream()
                .collect(Collectors.groupingBy(
                        Event::chatId, Collectors.mapping(event -> event.text().substring(7), Collectors.toList())))
                .forEach((chat, texts) ->
                        assertThat(platform.awaitTexts(chat, texts.size())).isEqualTo(texts));
    }

    @Test
    void backlogsThatMoveOnTogetherStayWithinTheMemoryBound() {
        var firstTurn = new CompletableFuture<Void>();
        plugin.onCommand("first", context -> {
                    seen.add(context.chat().id());
                    return firstTurn;
                })
                .onCommand("block", this::block);
        Bot bot = start(options().queueCapacity(16));
        platform.deliver(messages(12, Integer::toString, "/first"));
        platform.deliver(messages(60, i -> "" + i % 12, "/block"));
        awaitSeen(12);

        firstTurn.complete(null);
        awaitSeen(24);
        // A commit after the refill has published its level.
        platform.say("0", "/echo last");

        assertThat(inbox(bot).inMemory()).isBetween(12, 16);
    }

    @Test
    void chatsRunInParallelOnAtMostTheWorkers() {
        plugin.onCommand("block", this::block);
        Bot bot = start(options().maxWorkers(3));

        platform.deliver(messages(10, Integer::toString, "/block"));
        awaitSeen(3);
        Waits.until(() -> inbox(bot).inMemory() == 10);

        assertThat(seen).containsExactlyInAnyOrder("0", "1", "2");
    }

    @Test
    void chatsTakeTurns() {
        plugin.onCommand("block", this::block)
                .onCommand("note", context -> seen.add(context.chat().id()));
        Bot bot = start(options().maxWorkers(1));
        platform.say("gate", "/block gate");
        platform.deliver(messages(6, i -> i < 3 ? "a" : "b", "/note"));

        release.countDown();
        awaitOutcome(bot, Outcome.HANDLED, 7);

        assertThat(seen).containsExactly("gate", "a", "b", "a", "b", "a", "b");
    }

    @Test
    void stuckChatsWithBacklogsLargerThanMemoryStallNoOther() {
        var stuck = new CompletableFuture<Void>();
        plugin.onCommand("stuck", context -> stuck.thenApply(released -> context.argumentText()));
        Bot bot = start(options().queueCapacity(40).maxWorkers(1));
        platform.deliver(messages(1000, i -> "stuck" + i / 100, "/stuck"));

        assertThat(platform.ask("other", "/echo through")).isEqualTo("through");
        assertThat(inbox(bot).inMemory()).isLessThanOrEqualTo(40);

        stuck.complete(null);
        assertThat(platform.awaitTexts("stuck9", 100))
                .hasSize(100)
                .isSortedAccordingTo(Comparator.comparing(Integer::valueOf));
    }

    @Test
    void aReplyThatWaitsHoldsItsChatButNoWorker() {
        plugin.onCommand("note", context -> {
            seen.add(context.argumentText());
            return context.argumentText();
        });
        start(options().maxWorkers(1));
        CompletableFuture<Void> sends = platform.holdSends();

        platform.say("1", "/note a1");
        platform.say("1", "/note a2");
        platform.say("2", "/note b1");
        awaitSeen(2);

        assertThat(seen).containsExactly("a1", "b1");
        sends.complete(null);
        assertThat(platform.awaitTexts("1", 2)).containsExactly("a1", "a2");
    }

    @Test
    void everyWorkerCanWaitForItsOwnReply() {
        plugin.onCommand(
                "wait",
                context -> context.reply("first")
                        .thenApply(sent -> context.reply("second").join())
                        .join());
        start(options().maxWorkers(1));

        platform.say("1", "/wait");

        assertThat(platform.awaitTexts("1", 2)).containsExactly("first", "second");
    }

    @Test
    void anUpdateWithNoChatGoesByItsUserElseAlone() {
        plugin.onUpdate("vote", context -> {
            seen.add(context.text());
            release.await();
            return null;
        });
        start();

        platform.deliver(List.of(
                Event.of("vote", "", "7", "user 1"),
                Event.of("vote", "", "7", "user 2"),
                Event.of("vote", "", "", "alone 1"),
                Event.of("vote", "", "", "alone 2")));
        awaitSeen(3);

        assertThat(seen).containsExactlyInAnyOrder("user 1", "alone 1", "alone 2");
    }

    @Test
    void urgentUpdatesPassTheirChatBusyWorkersAndAFullMemory() {
        plugin.onCommand("block", this::block)
                .on(Trigger.command("status").immediate(), context -> "alive")
                .onUpdate("inline_query", context -> "inline");
        Bot bot = start(options().maxWorkers(1).queueCapacity(4));
        platform.deliver(messages(20, i -> "" + i % 10, "/block"));
        awaitSeen(1);

        assertThat(platform.ask("0", "/status")).isEqualTo("alive");
        platform.deliver(List.of(Event.of("inline_query", "0", "0", "")));
        assertThat(platform.awaitTexts("0", 2)).containsExactly("alive", "inline");

        release.countDown();
        awaitEmpty(bot);
        assertThat(platform.textsTo("0")).containsExactly("alive", "inline", "0", "10");
    }

    @Test
    void aFullInboxPausesIntakeUntilThereIsRoom() {
        plugin.onCommand("block", this::block);
        Bot bot = start(options().inboxCapacity(5));
        platform.deliver(messages(5, i -> "1", "/block"));
        Waits.until(() -> !platform.intake().whenOpen().isDone());

        assertThat(inbox(bot).state()).isEqualTo(QueueState.FULL);
        assertThat(platform.intake().accept(messages(1, i -> "2", "/echo"))).isCompletedExceptionally();

        release.countDown();
        assertThat(platform.ask("2", "/echo room")).isEqualTo("room");
    }

    @Test
    void aRedeliveryIsDroppedAcrossRestartsWhileALowerIdStillRuns() {
        var seven = new Event("7", "message", "1", "1", "/echo seven");
        Bot first = start();
        platform.deliver(List.of(seven, seven));
        first.close();
        assertThat(platform.textsTo("1")).containsExactly("seven");

        start();
        platform.deliver(List.of(seven, new Event("6", "message", "1", "1", "/echo six")));

        assertThat(platform.awaitTexts("1", 1)).containsExactly("six");
    }

    @Test
    void memoryStorageConfirmsOnlyWhatIsFinished() {
        plugin.onCommand("block", this::block);
        start(options().storage(Storages.memory()));
        List<Event> batch = List.of(Event.message("1", "/block a"), Event.message("2", "/echo b"));
        platform.intake().whenOpen().join();

        CompletableFuture<Void> first = platform.intake().accept(batch);
        CompletableFuture<Void> redelivered = platform.intake().accept(batch);
        assertThat(platform.ask("3", "/echo c")).isEqualTo("c");

        assertThat(List.of(first, redelivered)).noneMatch(Future::isDone);
        release.countDown();
        CompletableFuture.allOf(first, redelivered).join();
        assertThat(platform.textsTo("1")).containsExactly("a");
    }

    @Test
    void aReturnedFutureCannotReplyLateOnceMiddlewareHasEndedItsUpdate() {
        var answer = new CompletableFuture<String>();
        plugin.on(
                Trigger.command("later").use((context, next) -> {
                    next.proceed();
                    throw new UserError("audit failed");
                }),
                context -> answer);
        start();

        platform.deliver(List.of(Event.message("1", "/later"), Event.message("1", "/echo next")));

        assertThat(platform.awaitTexts("1", 2)).containsExactly("audit failed", "next");
        assertThat(answer).isCancelled();
    }
}
