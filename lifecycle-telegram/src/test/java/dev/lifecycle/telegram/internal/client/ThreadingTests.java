package dev.lifecycle.telegram.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.FakeTelegram;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.telegram.telegrambots.meta.api.methods.GetMe;

class ThreadingTests extends ClientFixture {

    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final byte[] LONG_POLL = "{\"timeout\":50}".getBytes(UTF_8);

    @Test
    void aPollGetsThroughWhileAllSendConnectionsAreBusy() {
        var release = new CompletableFuture<Answer>();
        telegram.intercept(call -> call.is("sendMessage") ? release.join() : null);
        var sends = LongStream.rangeClosed(1, 300)
                .mapToObj(chat -> deliver(client, chat, "a"))
                .toList();
        until(() -> sendsReceived() == 256);

        var written = new CompletableFuture<Void>();
        var poll = client.callOnce("getUpdates", LONG_POLL, MINUTE, () -> written.complete(null));
        written.join();
        telegram.say(1, "hello");
        assertThat(new String(poll.join(), UTF_8)).contains("hello");
        release.complete(null);
        sends.forEach(CompletableFuture::join);
        assertThat(telegram.sent()).hasSize(300);
    }

    @Test
    void cancellingAParkedPollDropsItsConnection() {
        var poll = client.callOnce("getUpdates", LONG_POLL, MINUTE, () -> {});
        until(telegram::isPollParked);
        poll.cancel(false);
        until(() -> !telegram.isPollParked());
        assertThat(client.callOnce("getMe", NO_PARAMETERS, MINUTE, () -> {}).join())
                .isNotEmpty();
    }

    @Test
    void callsCancelledAtAnyMomentLeakNoConnection() {
        telegram.intercept(call -> call.chatId() == 1 ? Answer.silence() : null);
        var random = new Random(7);
        List<CompletableFuture<?>> open = new ArrayList<>();
        for (int i = 0; i < 2000; i++) {
            open.add(i % 2 == 0 ? deliver(client, 1, "a") : client.executeAsync(message(1, "a")));
            if (random.nextInt(3) > 0) {
                open.remove(random.nextInt(open.size())).cancel(false);
            }
        }
        open.forEach(call -> call.cancel(false));

        telegram.intercept(call -> Answer.silence());
        IntStream.range(0, 256).forEach(i -> deliver(client, 2, "b"));
        until(() -> telegram.calls("sendMessage").stream()
                        .filter(call -> call.chatId() == 2)
                        .count()
                == 256);
    }

    @Test
    void anInterruptAbortsExecute() {
        answerFirst(Answer.silence());
        var outcome = new CompletableFuture<String>();
        var caller = new Thread(() -> outcome.complete(
                catchThrowable(() -> client.execute(new GetMe())).getClass().getSimpleName() + " "
                        + Thread.interrupted()));
        caller.start();
        until(() -> !telegram.calls("getMe").isEmpty());
        caller.interrupt();
        assertThat(outcome.join()).isEqualTo("Aborted true");
    }

    @Test
    void aUsersFutureMayBlockButTheIoThreadRefusesTo() {
        var release = new CompletableFuture<Answer>();
        telegram.intercept(call -> release.join());
        var fromUsersFuture =
                client.executeAsync(new GetMe()).thenApply(me -> client.execute(message(1, me.getUserName())));
        var fromIoThread = deliver(client, 2, "a").thenApply(sent -> client.execute(new GetMe()));
        release.complete(null);
        assertThat(fromUsersFuture.join().getText()).isEqualTo("test_bot");
        assertThatThrownBy(fromIoThread::join).hasCauseInstanceOf(IllegalStateException.class);
    }

    @Test
    void closingFailsWhatIsPendingLeavesNoThreadAndSparesOtherClients() {
        try (var second = FakeTelegram.start(777, "second_bot")) {
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            var closing = client(ClientOptions.of(second.token()).apiUrl(second.apiUrl()));
            assertThat(closing.executeAsync(new GetMe()).join().getId()).isEqualTo(777);
            var poll = closing.callOnce("getUpdates", LONG_POLL, MINUTE, () -> {});
            until(second::isPollParked);
            List<Thread> started = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread ->
                            !before.contains(thread) && thread.getName().matches("(lifecycle|vert).*"))
                    .toList();
            assertThat(started).extracting(Thread::getName).contains("lifecycle-telegram-777-io");

            closing.close();
            closing.close();
            assertThatThrownBy(poll::join).hasCauseInstanceOf(TelegramException.Aborted.class);
            assertThatThrownBy(() -> closing.execute(new GetMe())).isInstanceOf(TelegramException.Aborted.class);
            assertThatThrownBy(closing.executeAsync(new GetMe())::join)
                    .hasCauseInstanceOf(TelegramException.Aborted.class);
            until(() -> started.stream().noneMatch(Thread::isAlive) && !second.isPollParked());
        }
        assertThat(client.execute(new GetMe()).getUserName()).isEqualTo("test_bot");
    }

    @Test
    void everyCallThatRacesTheCloseEnds() throws InterruptedException {
        List<CompletableFuture<?>> calls = new CopyOnWriteArrayList<>();
        var sender = new Thread(() -> IntStream.range(0, 5000).forEach(i -> calls.add(deliver(client, 1, "a"))));
        sender.start();
        while (calls.size() < 500) {
            Thread.onSpinWait();
        }
        client.close();
        sender.join();
        assertThat(calls).hasSize(5000).allMatch(CompletableFuture::isDone);
    }
}
