package dev.lifecycle.telegram.internal.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.test.Answer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.telegram.telegrambots.meta.api.methods.ForwardMessage;
import org.telegram.telegrambots.meta.api.methods.send.SendMessage;
import org.telegram.telegrambots.meta.api.methods.updatingmessages.DeleteMessage;

class RetryTests extends ClientFixture {

    @ParameterizedTest
    @CsvSource({"400,BadRequest", "401,Unauthorized", "403,Blocked", "404,TelegramException", "409,Conflict"})
    void aRefusalIsTypedAndNotRepeated(int code, String type) {
        answerFirst(Answer.error(code, "No"));
        var failure = (TelegramException) catchThrowable(() -> client.execute(message(1, "a")));
        assertThat(failure.getClass().getSimpleName()).isEqualTo(type);
        assertThat(List.of(failure.errorCode(), failure.description(), failure.method()))
                .containsExactly(code, "No", "sendmessage");
        assertThat(sendsReceived()).isOne();
    }

    @Test
    void aDeliveryOutlastsADropAFrontEndPageAndARevokedToken() {
        answerFirst(Answer.reset(), BAD_GATEWAY, Answer.error(401, "Unauthorized"));
        assertThat(new String(deliver(client, 1, "a").join(), UTF_8)).startsWith("{\"ok\":true");
        assertThat(sendsReceived()).isEqualTo(4);
        assertThat(telegram.textsSentTo(1)).containsExactly("a");
    }

    static List<Answer> unclearAnswers() {
        return List.of(
                Answer.reset(),
                Answer.error(500, "Internal Server Error"),
                Answer.raw(504, "text/html", new byte[1]),
                Answer.raw(200, "application/json", "{\"ok\":tr".getBytes(UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("unclearAnswers")
    void aMessageThatMayHaveBeenPostedIsSentFiveTimesAtMost(Answer unclear) {
        telegram.intercept(call -> call.is("sendMessage") ? unclear : null);
        var send = deliver(client, 1, "a");

        advanceUntil(Duration.ofSeconds(30), send::isDone);

        assertThatThrownBy(send::join).hasCauseInstanceOf(TelegramException.TimedOut.class);
        assertThat(sendsReceived()).isEqualTo(5);
    }

    @Test
    void anOutageThatDropsEveryConnectionDoesNotUseUpThoseSends() {
        telegram.intercept(call -> Answer.reset());
        var send = deliver(client, 1, "a");
        advanceUntil(Duration.ofSeconds(30), () -> telegram.calls("getMe").size() > 20);

        telegram.intercept(call -> null);
        advanceUntil(Duration.ofSeconds(30), send::isDone);

        assertThat(telegram.textsSentTo(1)).containsExactly("a");
        assertThat(sendsReceived()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"500, Internal Server Error: restart", "502, Bad Gateway", "503, Service Unavailable"})
    void aMessageThatWasNotTakenIsSentWithoutLimit(int code, String description) {
        telegram.intercept(call -> sendsReceived() < 20 ? Answer.error(code, description) : null);
        var send = deliver(client, 1, "a");

        advanceUntil(Duration.ofSeconds(30), send::isDone);

        assertThat(telegram.textsSentTo(1)).containsExactly("a");
    }

    @Test
    void aFrontEndsRefusalOfTheSizeIsFinal() {
        answerFirst(Answer.raw(413, "text/html", new byte[1]));
        assertThatThrownBy(deliver(client, 1, "a")::join).hasCauseInstanceOf(TelegramException.BadRequest.class);
    }

    @Test
    void executeRetriesButOnlyForSoLong() {
        answerFirst(Answer.error(500, "Internal Server Error: restart"));
        assertThat(client.execute(message(1, "a")).getText()).isEqualTo("a");

        telegram.intercept(call -> BAD_GATEWAY);
        var impatient = client(options().requestTimeout(Duration.ofSeconds(2)));
        assertThatThrownBy(() -> impatient.execute(message(1, "b")))
                .isInstanceOf(TelegramException.Unreachable.class)
                .hasMessageContaining("502");
    }

    @Test
    void aSendThatTimedOutAfterItWasWrittenIsNotRepeated() {
        answerFirst(Answer.silence());
        var impatient = client(options().requestTimeout(Duration.ofSeconds(1)));
        assertThatThrownBy(deliver(impatient, 1, "a")::join).hasCauseInstanceOf(TelegramException.TimedOut.class);
        until(() -> sendsReceived() == 1);
        telegram.intercept(call -> null);
        deliver(client, 1, "b").join();
        assertThat(telegram.calls("sendMessage"))
                .extracting(call -> call.param("text"))
                .containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "<html>", "{\"ok\":true,\"result\":[{\"update_id\":", "{}", "null"})
    void aStatusOf200AloneIsNoSuccess(String body) {
        answerFirst(Answer.raw(200, "application/json", body.getBytes(UTF_8)));
        assertThatThrownBy(client.callOnce("getUpdates", NO_PARAMETERS, Duration.ofSeconds(30), () -> {})::join)
                .hasCauseInstanceOf(TelegramException.Unreachable.class);
        assertThat(telegram.calls("getUpdates")).hasSize(1);
    }

    @Test
    void aSuccessInAnotherLayoutAndWithInvalidUtf8Counts() {
        byte[] body = "{ \"result\": \"\u00ff\", \"ok\": true }\n".getBytes(ISO_8859_1);
        answerFirst(Answer.raw(200, "application/json", body));
        assertThat(deliver(client, 1, "a").join()).isEqualTo(body);
    }

    @Test
    void aResultThatCannotBeReadIsReportedAndNotSentAgain() {
        answerFirst(Answer.ok("[]"));
        assertThatThrownBy(() -> client.execute(message(1, "a")))
                .isExactlyInstanceOf(TelegramException.class)
                .hasMessageContaining("accepted");
        assertThat(sendsReceived()).isOne();
    }

    @Test
    void anOutageWithThousandsWaitingIsProbedGentlyAndLoggedOnce() {
        var down = new AtomicBoolean(true);
        List<Long> arrivals = new CopyOnWriteArrayList<>();
        telegram.intercept(call -> down.get() && arrivals.add(System.nanoTime()) ? BAD_GATEWAY : null);
        var refusals = new AtomicInteger();
        client.onAttempt((method, status, nanos) -> refusals.incrementAndGet());
        long began = System.nanoTime();
        var sends = LongStream.rangeClosed(1, 3000)
                .mapToObj(chat -> deliver(client, chat, "a"))
                .toList();
        // Refusals that came after the first success would begin a second outage.
        until(() -> refusals.get() > 10
                && refusals.get() == arrivals.size()
                && arrivals.get(arrivals.size() - 1) - arrivals.get(0) > 1_500_000_000L);
        down.set(false);
        long seconds = Duration.ofNanos(System.nanoTime() - began).toSeconds();

        sends.forEach(CompletableFuture::join);
        assertThat(arrivals.size()).isLessThan(Transport.POOL_SIZE + 15 + (int) seconds);
        assertThat(telegram.sent()).hasSize(3000);
        assertThat(logged)
                .filteredOn(line -> line.startsWith("WARN Calls from bot"))
                .hasSize(1);
    }

    @Test
    void aMigratedChatIsFollowedAndRemembered() {
        telegram.intercept(call -> call.chatId() == -5 ? Answer.migrated(-1005) : null);
        SendMessage reply = message(-5, "a");
        reply.setReplyToMessageId(9);
        assertThat(client.execute(reply).getChatId()).isEqualTo(-1005);
        deliver(client, -5, "b").join();
        assertThat(telegram.textsSentTo(-1005)).containsExactly("a", "b");
        assertThat(telegram.sent().get(0).param("reply_to_message_id")).isNull();
        assertThat(sendsReceived()).isEqualTo(3);
    }

    @Test
    void aCallThatNamesAMessageOrASecondChatDoesNotFollow() {
        telegram.intercept(call -> Answer.migrated(-1005));
        assertThatThrownBy(() -> client.execute(new DeleteMessage("-5", 9)))
                .isInstanceOfSatisfying(
                        TelegramException.Migrated.class,
                        moved -> assertThat(moved.newChatId()).isEqualTo(-1005));
        assertThatThrownBy(() -> client.execute(new ForwardMessage("-6", "-5", 9)))
                .isInstanceOf(TelegramException.Migrated.class);
        assertThat(telegram.calls("deleteMessage")).hasSize(1);
        assertThat(telegram.calls("forwardMessage")).hasSize(1);
    }

    @Test
    void migrationsInACircleEnd() {
        telegram.intercept(call -> Answer.migrated(-11 - call.chatId()));
        assertThatThrownBy(deliver(client, -5, "a")::join).hasCauseInstanceOf(TelegramException.Migrated.class);
    }
}
