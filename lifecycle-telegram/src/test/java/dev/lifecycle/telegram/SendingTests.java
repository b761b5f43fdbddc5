package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.Preview;
import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.bot.adapter.UnreadableUpdate;
import dev.lifecycle.bot.handler.Draft;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.telegram.client.TelegramApi;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.test.Answer;
import dev.lifecycle.testing.Waits;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.telegram.telegrambots.meta.api.methods.send.SendChatAction;
import org.telegram.telegrambots.meta.api.methods.send.SendMessage;

/** Flood limits, priorities and unclear answers as a bot meets them, with pacing on. */
class SendingTests extends TelegramFixture {

    private static final int RECIPIENTS = 3000;

    private static OutgoingMessage messageTo(long chat, String text) {
        return new OutgoingMessage(
                new Chat(Long.toString(chat), Chat.Type.PRIVATE), Reply.text(text), null, PayloadType.BASE64);
    }

    private TelegramAdapter startedAdapter() {
        telegram.setClock(clock);
        var adapter = new TelegramAdapter(clientOf(telegram).rateLimit(true));
        start(options(adapter).bus(bus));
        return adapter;
    }

    @Test
    void repliesAndAHandlersOwnCallsGoBeforeABroadcastEvenInAChatThatItHasYetToReach() {
        plugin.onCommand(
                "direct",
                context -> context.get(TelegramApi.class)
                        .execute(new SendMessage("2", "direct"))
                        .getText());
        Bot bot = start(pacedOnTheClock());
        var broadcast = IntStream.rangeClosed(1, RECIPIENTS)
                .mapToObj(i -> bot.messenger()
                        .send(new Chat(Integer.toString(10_000 + i), Chat.Type.PRIVATE), Reply.text("news")))
                .toList();

        telegram.say(1, "/echo hello");
        telegram.say(2, "/direct");
        telegram.say(10_000 + RECIPIENTS, "/echo last");

        assertThat(telegram.awaitTexts(1, 1)).containsExactly("hello");
        assertThat(telegram.awaitTexts(2, 2)).containsOnly("direct");
        assertThat(telegram.awaitTexts(10_000 + RECIPIENTS, 2)).containsExactly("news", "last");
        assertThat(broadcast.get(RECIPIENTS - 2)).isNotDone();
        advanceUntil(Duration.ofSeconds(1), () -> broadcast.stream().allMatch(CompletableFuture::isDone));
        assertThat(telegram.sent()).hasSize(RECIPIENTS + 4);
    }

    @Test
    void aMessageThatWasPostedAndDeletedCountsAsSent() {
        telegram.intercept(call -> "one".equals(call.param("text"))
                ? Answer.error(500, "Internal Server Error: sent message was immediately deleted and can't be returned")
                : null);
        TelegramAdapter adapter = startedAdapter();

        assertThat(adapter.send(messageTo(1, "one")).join().id()).isEqualTo("0");
        assertThatThrownBy(() -> adapter.api().execute(new SendMessage("1", "one")))
                .isExactlyInstanceOf(TelegramException.class)
                .matches(failure -> !adapter.isOutage(failure));
        assertThat(telegram.calls("sendMessage")).hasSize(2);
    }

    @Test
    void aDrafts429HoldsOnlyDrafts() {
        telegram.intercept(call -> call.is("sendMessageDraft") ? Answer.tooManyRequests(3600) : null);
        plugin.onCommand("write", context -> {
            Draft draft = context.draft();
            Waits.until(() -> !telegram.calls("sendMessageDraft").isEmpty());
            return draft.push("whole");
        });
        start(pacedOnTheClock());

        telegram.say(1, "/write");
        telegram.say(1, "/write");

        assertThat(telegram.awaitTexts(1, 2)).containsExactly("whole", "whole");
        assertThat(telegram.calls("sendMessageDraft")).hasSize(1);
    }

    @Test
    void aSkippedDraftIsOfferedAgainWithoutAFurtherPush() {
        var refused = new AtomicBoolean();
        telegram.intercept(call ->
                "one".equals(call.param("text")) && !refused.getAndSet(true) ? Answer.tooManyRequests(1) : null);
        Preview preview = startedAdapter()
                .preview(
                        new Chat("1", Chat.Type.PRIVATE), new UnreadableUpdate("1", new byte[0], new IOException()), 5);

        assertThatThrownBy(preview.show("one")::join).hasCauseInstanceOf(TelegramException.RateLimited.class);
        assertThat(preview.keepAlive()).isEqualTo(preview.interval());
        clock.advance(Duration.ofSeconds(1));
        preview.show("one").join();
        assertThat(preview.keepAlive()).isGreaterThan(preview.interval());
    }

    @Test
    void draftsAndChatActionsTogetherNeverMeetTelegramsLimit() {
        TelegramAdapter adapter = startedAdapter();
        List<Integer> statuses = new CopyOnWriteArrayList<>();
        adapter.onAttempt((method, status, nanos) -> statuses.add(status));
        Preview preview = adapter.preview(
                new Chat("1", Chat.Type.PRIVATE), new UnreadableUpdate("1", new byte[0], new IOException()), 5);
        List<CompletableFuture<Boolean>> actions = new ArrayList<>();

        for (int tenth = 0; tenth < 600; tenth++) {
            if (tenth % 40 == 0) {
                actions.add(adapter.api().executeAsync(new SendChatAction("1", "typing")));
            }
            preview.show("text " + tenth).exceptionally(skipped -> null).join();
            clock.advance(Duration.ofMillis(100));
        }

        assertThat(actions).extracting(CompletableFuture::join).containsOnly(true);
        assertThat(statuses).hasSizeGreaterThan(60).doesNotContain(429);
    }

    @Test
    void theAnswerToAnOldPressFails() throws IOException {
        TelegramAdapter adapter = startedAdapter();
        String query = "{\"id\":\"q\",\"from\":{\"id\":1},\"data\":\"x\"}";
        IncomingUpdate press =
                adapter.decode(("{\"update_id\":1,\"callback_query\":" + query + "}").getBytes(StandardCharsets.UTF_8));
        telegram.push("callback_query", query);

        clock.advance(Duration.ofSeconds(16));

        assertThatThrownBy(adapter.answerPress(press, "Failed")::join).hasMessageContaining("query is too old");
    }

    @Test
    void trySendDefersWhatMustWaitAndNeverSendsItLater() {
        Queue<Answer> faults = new ConcurrentLinkedQueue<>(List.of(
                Answer.tooManyRequests(3600),
                Answer.error(502, "Bad Gateway"),
                Answer.error(401, "Unauthorized"),
                Answer.error(403, "Forbidden")));
        telegram.intercept(call -> call.is("sendMessage") ? faults.poll() : null);
        TelegramAdapter adapter = startedAdapter();

        // The second message to chat 1 is deferred without a request.
        for (long chat : List.of(1L, 1L, 2L, 3L)) {
            assertThatThrownBy(adapter.trySend(messageTo(chat, "early"), Duration.ZERO)::join)
                    .hasCauseInstanceOf(SendDeferredException.class);
        }
        assertThatThrownBy(adapter.trySend(messageTo(4, "refused"), Duration.ZERO)::join)
                .hasCauseInstanceOf(TelegramException.Blocked.class);
        clock.advance(Duration.ofHours(2));

        // Its parts are more than the chat's burst, so the last must wait.
        assertThatThrownBy(adapter.trySend(messageTo(1, "x".repeat(6 * 4096)), Duration.ZERO)::join)
                .cause()
                .isInstanceOfSatisfying(
                        SendDeferredException.class,
                        deferral -> assertThat(deferral.progress().partIds())
                                .isNotEmpty()
                                .hasSameSizeAs(telegram.sent()));
        assertThat(telegram.calls("sendMessage")).hasSize(4 + telegram.sent().size());
    }
}
