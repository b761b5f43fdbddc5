package dev.lifecycle.telegram.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.test.Answer;
import io.github.bucket4j.TimeMeter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.telegram.telegrambots.meta.api.methods.GetMe;
import org.telegram.telegrambots.meta.api.methods.send.SendChatAction;

class FloodTests extends ClientFixture {

    private static final long SECOND = 1_000_000_000L;

    @Test
    void a429HoldsEveryCallToThatGroupAndNoneIsEarly() {
        var refusedAt = new AtomicLong();
        List<Long> waits = new CopyOnWriteArrayList<>();
        telegram.intercept(call -> {
            if (refusedAt.compareAndSet(0, System.nanoTime())) {
                return Answer.tooManyRequests(1);
            }
            waits.add(System.nanoTime() - refusedAt.get());
            return null;
        });
        var refused = new CompletableFuture<Void>();
        client.onAttempt((method, status, nanos) -> refused.complete(null));
        var inOrder = deliver(client, -1, "first").thenCompose(sent -> deliver(client, -1, "second"));
        refused.join();
        client.execute(message(-1, "direct"));
        inOrder.join();

        assertThat(telegram.textsSentTo(-1)).hasSize(3).containsSubsequence("first", "second");
        assertThat(waits).hasSize(3).allMatch(wait -> wait >= SECOND);
    }

    @Test
    void otherChatsGoOnAndExecuteDoesNotSitOutALongWait() {
        answerFirst(Answer.tooManyRequests(3600));
        var refused = new CompletableFuture<Void>();
        client.onAttempt((method, status, nanos) -> refused.complete(null));
        var held = deliver(client, -1, "held");
        refused.join();

        deliver(client, -2, "free").join();
        assertThatThrownBy(() -> client.execute(message(-1, "late")))
                .isInstanceOfSatisfying(
                        TelegramException.RateLimited.class,
                        limited -> assertThat(limited.retryAfter()).isGreaterThan(Duration.ofMinutes(50)));
        assertThat(held).isNotDone();
        assertThat(sendsReceived()).isEqualTo(2);
    }

    @Test
    void aChatGetsABurstAndThenItsPaceButOnlyForMessages() {
        var paced = client(options().rateLimit(true));
        var backlog = IntStream.range(0, 100)
                .mapToObj(i -> deliver(paced, -1, "m" + i))
                .toList();
        assertThat(telegram.awaitTexts(-1, 5)).contains("m0", "m4");
        assertThat(paced.execute(new SendChatAction("-1", "typing"))).isTrue();
        assertThatThrownBy(() -> paced.execute(message(-1, "late"))).isInstanceOf(TelegramException.RateLimited.class);

        backlog.forEach(send -> send.cancel(false));
        assertThat(paced.execute(message(-1, "turns came back")).getText()).isEqualTo("turns came back");
    }

    @Test
    void movingTheClockEndsTheWaitOfA429() {
        answerFirst(Answer.tooManyRequests(3600));
        var held = deliver(client, 1, "a");
        long began = clock.nanos();

        advanceUntil(Duration.ofMinutes(10), held::isDone);

        assertThat(telegram.textsSentTo(1)).containsExactly("a");
        assertThat(Duration.ofNanos(clock.nanos() - began)).isGreaterThanOrEqualTo(Duration.ofMinutes(59));
    }

    @Test
    void bulkCallsAloneGetTheWholePace() {
        var paced = client(options().rateLimit(true));
        LongStream.rangeClosed(1, 3000).forEach(chat -> deliver(paced, chat, "a", CallPolicy.UNTIL_CANCELLED.asBulk()));
        // Calls begin in their order, so all are queued when this one is over.
        paced.execute(new GetMe());

        for (int second = 1; second <= 20; second++) {
            int due = 30 * second;
            until(() -> sendsReceived() >= due);
            clock.advance(Duration.ofSeconds(1));
        }
        assertThat(sendsReceived()).isLessThan(3000);
    }

    @Test
    void bulkCallsThatHangLeaveConnectionsForAReply() {
        telegram.intercept(call -> call.chatId() > 0 ? Answer.silence() : null);
        LongStream.rangeClosed(1, 300).forEach(chat -> deliver(client, chat, "a", CallPolicy.UNTIL_CANCELLED.asBulk()));
        int forBulk = Transport.POOL_SIZE - SendScheduler.RESERVED_CONNECTIONS;
        until(() -> sendsReceived() >= forBulk);

        deliver(client, -1, "reply").join();

        assertThat(sendsReceived()).isEqualTo(forBulk + 1);
    }

    @Test
    void allChatsTogetherKeepToThirtyASecond() {
        var paced = client(options().rateLimit(true));
        long began = System.nanoTime();
        LongStream.rangeClosed(1, 60)
                .mapToObj(chat -> deliver(paced, chat, "a"))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(System.nanoTime() - began).isGreaterThanOrEqualTo(SECOND);
    }

    @Test
    void pacesAreThePublishedOnesAndIdleChatsAreForgotten() {
        var now = new AtomicLong();
        var chats = new ChatLimits(new TimeMeter() {
            @Override
            public long currentTimeNanos() {
                return now.get();
            }

            @Override
            public boolean isWallClockBased() {
                return false;
            }
        });
        assertThat(IntStream.range(0, 7).mapToLong(i -> chats.takeTurn(1L) / SECOND))
                .containsExactly(0L, 0L, 0L, 0L, 0L, 1L, 2L);
        assertThat(IntStream.range(0, 105).mapToLong(i -> chats.takeTurn(-1L) / SECOND))
                .endsWith(297L, 300L);
        chats.hold(2L, Duration.ofSeconds(10));

        now.set(200 * SECOND);
        assertThat(chats.sweep()).isOne();
        assertThat(chats.takeTurn(-1L)).isEqualTo(103 * SECOND);
        now.set(400 * SECOND);
        assertThat(chats.sweep()).isZero();
    }
}
