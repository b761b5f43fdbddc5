package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.telegram.client.TelegramApi;
import dev.lifecycle.test.Answer;
import dev.lifecycle.testing.Waits;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.telegram.telegrambots.meta.api.methods.send.SendMessage;

class PollingTests extends TelegramFixture {

    @Test
    void closeAbortsAParkedPollAndLeavesNoThread() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Bot bot = start(options(telegramOptions().pollTimeout(Duration.ofSeconds(50))));
        Waits.until(telegram::isPollParked);

        bot.close();

        Waits.until(() -> !telegram.isPollParked());
        assertThat(telegram.calls("getUpdates"))
                .as("the poll never ran out, and nothing was left to confirm")
                .hasSize(1);
        assertThat(logs.containing("did not stop cleanly")).isEmpty();
        Waits.eventually(() -> assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(
                        thread -> !before.contains(thread) && thread.getName().startsWith("lifecycle-")));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBatchThatArrivesAsTheStopBeginsIsHandledOnce(boolean durable) {
        Supplier<BotOptions> options =
                () -> options(telegramOptions()).storage(durable ? Storages.sqlite(directory) : Storages.memory());
        List<String> expected = new ArrayList<>();
        for (int round = 0; round < 8; round++) {
            Bot bot = start(options.get());
            Waits.until(telegram::isPollParked);
            for (int i = 0; i < 20; i++) {
                expected.add(round + "." + i);
                telegram.say(1, "/echo " + round + "." + i);
            }
            telegram.awaitTexts(1, expected.size() - 20 + round);
            bot.close();
        }
        start(options.get());
        telegram.say(1, "/echo end");
        expected.add("end");

        assertThat(telegram.awaitTexts(1, expected.size())).isEqualTo(expected);
    }

    @Test
    void fiftyThousandUpdatesBehindBlockedHandlersWaitOnDiskAndAllRun() {
        var inOrder = new ConcurrentHashMap<String, Integer>();
        plugin.onCommand("block", context -> {
            release.await();
            return inOrder.merge(
                    context.chat().id(),
                    1,
                    (count, one) -> count == Integer.parseInt(context.argumentText()) ? count + 1 : -1);
        });
        IntStream.range(0, 50_000).forEach(i -> telegram.say(1 + i % 100, "/block " + i / 100));
        Bot bot = start(options(telegramOptions()).queueCapacity(1000));

        Waits.until(() -> account(bot).inbox().stored() == 50_000);
        assertThat(account(bot).inbox().inMemory()).isLessThanOrEqualTo(1000);
        release.countDown();

        Waits.until(() -> account(bot).inbox().stored() == 0);
        assertThat(inOrder.values()).hasSize(100).containsOnly(500);
    }

    @Test
    void oddUpdatesInABatchHoldUpNoOther() {
        telegram.say(1, "/echo first");
        telegram.push("message", "{\"message_id\":1,\"chat\":{\"id\":\"not a number\"},\"text\":\"/echo odd\"}");
        telegram.push("message", message("\"text\":\"/echo tolerated\",\"photo\":\"not a list\""));
        telegram.push("kind_from_next_year", "{\"chat\":5,\"from\":[]}");
        telegram.push("scalar_from_next_year", "7");
        telegram.say(1, "/echo last");

        Bot bot = start();

        assertThat(telegram.awaitTexts(1, 3)).containsExactly("first", "tolerated", "last");
        Waits.until(() -> telegram.unconfirmed() == 0);
        Waits.eventually(() -> assertThat(bot.failedUpdates("telegram", 10).join())
                .extracting(FailedEntry::id)
                .containsExactlyInAnyOrder("2", "5"));
    }

    @Test
    void pollingRecoversFromAnHtmlPageAResetCutOffJsonAndSilence() {
        Queue<Answer> faults = new ConcurrentLinkedQueue<>();
        telegram.intercept(call -> call.is("getUpdates") ? faults.poll() : null);
        start(options(new TelegramOptions(clientOf(telegram).requestTimeout(Duration.ofSeconds(2)))
                .pollTimeout(Duration.ofSeconds(1))));
        List<Answer> kinds = List.of(
                Answer.raw(502, "text/html", "<h1>Bad Gateway</h1>".getBytes(StandardCharsets.UTF_8)),
                Answer.reset(),
                Answer.raw(
                        200,
                        "application/json",
                        "{\"ok\":true,\"result\":[{\"update_id\":900,\"message\":{}".getBytes(StandardCharsets.UTF_8)),
                Answer.silence());

        for (int i = 0; i < kinds.size(); i++) {
            faults.add(kinds.get(i));
            telegram.say(2, "ends the parked poll");
            Waits.until(faults::isEmpty);
            telegram.say(1, "/echo " + i);
            telegram.awaitTexts(1, i + 1);
        }

        assertThat(telegram.textsSentTo(1)).containsExactly("0", "1", "2", "3");
    }

    @ParameterizedTest
    @CsvSource({
        "401, Unauthorized, lifecycle.telegram.token",
        "409, Conflict: terminated by other getUpdates request, Another program"
    })
    void aRevokedTokenOrARivalIsReportedOnceAndShowsInStatusAndHooks(int code, String description, String advice) {
        Bot bot = start();
        bot.bus().on("adapter.bot", (payload, name) -> seen.add(name));
        Waits.until(telegram::isPollParked);
        telegram.intercept(call -> Answer.error(code, description));
        telegram.say(1, "ends the parked poll");

        Waits.until(() -> telegram.calls("getUpdates").size() >= 4);
        assertThat(account(bot).online()).isFalse();
        assertThat(account(bot).problem()).hasMessageContaining(description);
        assertThat(logs.containing("ERROR")).singleElement().asString().contains(advice);

        telegram.intercept(call -> null);
        telegram.say(1, "/echo back");
        telegram.awaitTexts(1, 1);
        assertThat(seen).containsExactly("adapter.bot.offline", "adapter.bot.online");
    }

    @Test
    void theOffsetFollowsTheLastBatchWhenIdsStartAgainLower() {
        Queue<Integer> ids = new ConcurrentLinkedQueue<>(List.of(5_000_000, 3_000_000));
        telegram.intercept(call -> {
            Integer id = call.is("getUpdates") ? ids.poll() : null;
            return id == null
                    ? null
                    : Answer.ok("[{\"update_id\":%d,\"message\":%s}]"
                            .formatted(id, message("\"text\":\"/echo " + id + "\"")));
        });
        start();
        Waits.until(telegram::isPollParked);

        assertThat(telegram.awaitTexts(1, 2)).containsExactly("5000000", "3000000");
        assertThat(telegram.calls("getUpdates"))
                .extracting(call -> call.param("offset"))
                .containsExactly("0", "5000001", "3000001");
    }

    @Test
    void allowedUpdatesFollowTheHandlersWhateverTheServerRemembers() {
        Bot first = start();
        Waits.until(telegram::isPollParked);
        first.close();
        assertThat(telegram.allowedUpdates()).containsExactlyInAnyOrder("message", "stopped_message_generation");

        plugin.onUpdate("callback_query", context -> seen.add("button"));
        Bot bot = Bot.create(options(telegramOptions()))
                .addPlugins(
                        plugin, Plugin.named("members").lazy().onUpdate("chat_member", context -> seen.add("member")));
        try (bot) {
            bot.start();
            Waits.until(() -> telegram.allowedUpdates().size() == 4);
            telegram.push("callback_query", "{\"id\":\"1\",\"from\":{\"id\":1},\"inline_message_id\":\"x\"}");
            telegram.push("chat_member", "{\"chat\":{\"id\":-1,\"type\":\"group\"}}");

            Waits.eventually(() -> assertThat(seen).containsExactlyInAnyOrder("button", "member"));
        }
    }

    @Test
    void repliesOutlastAnOutageOfSendsAndARestartDuringIt() {
        telegram.intercept(call -> call.is("sendMessage") ? Answer.error(500, "Internal Server Error") : null);
        Bot first = start(options(telegramOptions()).drainTimeout(Duration.ofMillis(200)));
        List.of("a", "b", "c").forEach(text -> telegram.say(1, "/echo " + text));
        Waits.until(() -> telegram.calls("sendMessage").size() >= 2);
        first.close();

        int before = telegram.calls("sendMessage").size();
        start();
        Waits.until(() -> telegram.calls("sendMessage").size() > before);
        telegram.intercept(call -> null);

        assertThat(telegram.awaitTexts(1, 3)).containsExactly("a", "b", "c");
    }

    @Test
    void aHandlerWhoseOwnCallMeetsAnOutageRunsAgainAfterIt() {
        plugin.onCommand("call", context -> {
            seen.add("repeat " + context.mayBeRepeat());
            return context.get(TelegramApi.class).execute(new SendMessage("1", "called"));
        });
        start(options(new TelegramOptions(clientOf(telegram).requestTimeout(Duration.ofSeconds(2)))));
        telegram.intercept(call -> call.is("getUpdates") ? null : Answer.error(502, "Bad Gateway"));
        telegram.say(1, "/call");
        telegram.say(1, "/echo behind");

        Waits.until(() -> telegram.calls("getMe").size() >= 3);
        telegram.intercept(call -> null);

        assertThat(telegram.awaitTexts(1, 2)).containsExactly("called", "behind");
        assertThat(seen).containsExactly("repeat false", "repeat true");
    }

    @Test
    void aGroupThatGetsA429WaitsAloneAndKeepsItsOrder() {
        var limited = new AtomicBoolean(true);
        telegram.intercept(call -> call.chatId() == -1 && limited.get() ? Answer.tooManyRequests(1) : null);
        start(options(telegramOptions()).maxWorkers(1));
        List.of("a", "b", "c").forEach(text -> telegram.say(-1, "/echo " + text));
        telegram.say(-2, "/echo free");

        assertThat(telegram.awaitTexts(-2, 1)).containsExactly("free");
        Waits.until(() -> telegram.calls("sendMessage").size() >= 2);
        limited.set(false);

        assertThat(telegram.awaitTexts(-1, 3)).containsExactly("a", "b", "c");
    }

    @Test
    void aServerThatDoesNotHoldPollsOpenIsNotFlooded() {
        List<Long> arrivals = new CopyOnWriteArrayList<>();
        telegram.intercept(call -> call.is("getUpdates") && arrivals.add(System.nanoTime()) ? Answer.ok("[]") : null);
        start();
        Waits.until(() -> arrivals.size() > 5);

        assertThat(Duration.ofNanos(arrivals.get(5) - arrivals.get(0))).isGreaterThan(Duration.ofMillis(750));
    }

    @Test
    void aPollerThatLostItsTurnToAnotherProcessDoesNotStayOffline() throws InterruptedException {
        telegram.intercept(call ->
                call.is("getUpdates") ? Answer.error(409, "Conflict: terminated by other getUpdates request") : null);
        var adapter = new TelegramAdapter(telegramOptions());
        try (var bus = new LifecycleBus()) {
            adapter.open(bus);
            adapter.connect(Set.of("message"));
            adapter.startReceiving(new Intake() {
                @Override
                public CompletableFuture<Void> accept(List<? extends IncomingUpdate> updates) {
                    return new CompletableFuture<>();
                }

                @Override
                public CompletableFuture<Void> whenOpen() {
                    return seen.isEmpty() ? CompletableFuture.completedFuture(null) : new CompletableFuture<>();
                }

                @Override
                public void online() {
                    seen.add("online");
                }

                @Override
                public void offline(Throwable cause) {
                    seen.add("offline");
                }
            });

            Waits.until(() -> seen.size() == 2);
            assertThat(seen).containsExactly("offline", "online");
            assertThat(telegram.calls("getUpdates")).hasSize(1);
        } finally {
            adapter.stopReceiving();
            adapter.close();
        }
    }
}
