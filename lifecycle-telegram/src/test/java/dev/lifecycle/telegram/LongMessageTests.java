package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.Draft;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.ApiCall;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages that meet a flood limit when the chat already shows some of them. */
class LongMessageTests extends TelegramFixture {

    private static final String LONG = "a".repeat(4096) + "b".repeat(4096) + "c";

    /** Answers the first such call with a 429 for an hour. */
    private AtomicBoolean floodLimit(Predicate<ApiCall> at) {
        var met = new AtomicBoolean();
        telegram.intercept(call -> at.test(call) && !met.getAndSet(true) ? Answer.tooManyRequests(3600) : null);
        return met;
    }

    private AtomicBoolean floodLimitAt(String initial) {
        return floodLimit(call -> call.is("sendMessage") && call.param("text").startsWith(initial));
    }

    private Bot startPatient() {
        return start(pacedOnTheClock().drainTimeout(Duration.ofHours(1)));
    }

    private List<String> initials() {
        return telegram.textsSentTo(1).stream()
                .map(text -> text.substring(0, 1))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void laterPartsHoldUpNeitherTheChatNorAStopAndNoPartRepeats(boolean byMessenger) {
        plugin.onCommand(
                        "long",
                        context -> byMessenger ? context.plugin().messenger().enqueue(context.chat(), LONG) : LONG)
                .onCommand("next", context -> {
                    seen.add("next");
                    return "d";
                });
        AtomicBoolean atSecond = floodLimitAt("b");
        Bot first = startPatient();
        telegram.say(1, "/long");
        telegram.say(1, "/next");
        Waits.until(() -> atSecond.get() && !seen.isEmpty());
        first.close();

        AtomicBoolean atThird = floodLimitAt("c");
        Bot second = startPatient();
        Waits.until(atThird::get);
        second.close();
        assertThat(initials()).containsExactly("a", "b");

        startPatient();
        telegram.awaitTexts(1, 4);
        assertThat(initials()).containsExactly("a", "b", "c", "d");
    }

    @Test
    void aMessageThatHasBegunDoesNotExpireAndGivesAllItsPartsAndFiles() {
        var result = new CompletableFuture<SentMessage>();
        plugin.onCommand("long", context -> {
            context.reply(Reply.text(LONG)
                            .with(Media.document("a.bin", new byte[1]))
                            .expiringAfter(Duration.ofMinutes(1)))
                    .whenComplete((sent, failure) -> Futures.complete(result, sent, failure));
            return null;
        });
        floodLimitAt("b");
        startPatient();
        telegram.say(1, "/long");
        Waits.until(() -> telegram.sent().size() == 2);

        advanceUntil(Duration.ofMinutes(10), result::isDone);

        assertThat(telegram.sent()).hasSize(4);
        assertThat(result.join().partIds()).hasSize(4).doesNotHaveDuplicates();
        assertThat(result.join().media().kind()).isEqualTo(Media.Kind.DOCUMENT);
    }

    @Test
    void anEditGoesOnWhereAStopLeftIt() {
        AtomicBoolean met = floodLimitAt("c");
        Bot first = startPatient();
        first.messenger().send(Chat.of("1"), "short").join().edit(LONG);
        Waits.until(met::get);
        first.close();

        startPatient();

        Waits.eventually(() -> assertThat(initials()).containsExactly("s", "b", "c"));
        assertThat(telegram.calls("editMessageText")).hasSize(1);
    }

    @Test
    void theEndOfAGroupsDraftIsStoredAndStillTakesItsPlace() {
        plugin.onCommand("write", context -> {
                    Draft draft = context.draft().push("One");
                    telegram.awaitTexts(-1, 1);
                    return draft.push(" two");
                })
                .onCommand("next", context -> {
                    seen.add("next");
                    return "after";
                });
        floodLimit(call -> call.is("editMessageText"));
        Bot first = startPatient();
        telegram.say(-1, "/write");
        telegram.say(-1, "/next");
        Waits.until(() -> !seen.isEmpty());
        first.close();

        startPatient();

        assertThat(telegram.awaitTexts(-1, 2)).containsExactly("One", "after");
        assertThat(telegram.calls("editMessageText"))
                .map(call -> call.param("text"))
                .containsExactly("One two", "One two");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 1000})
    void aStreamOfSeveralMessagesEndsDuringAFloodLimitAndAnEndlessOneIsHeldBack(int pages) {
        var asked = new AtomicInteger();
        Flow.Publisher<String> stream = subscriber -> subscriber.onSubscribe(new Flow.Subscription() {
            @Override
            public void request(long count) {
                CompletableFuture.runAsync(() -> {
                    if (asked.incrementAndGet() <= pages) {
                        subscriber.onNext("a".repeat(4096));
                    } else {
                        subscriber.onComplete();
                    }
                });
            }

            @Override
            public void cancel() {}
        });
        plugin.onCommand("stream", context -> stream);
        floodLimitAt("a");
        Bot bot = start(pacedOnTheClock().drainTimeout(Duration.ofMillis(100)));

        telegram.say(1, "/stream");

        if (pages == 3) {
            Waits.until(
                    () -> asked.get() > pages && bot.accounts().get(0).inbox().stored() == 0);
        }
        Waits.until(() -> bot.waitingMessages(bot.accounts().get(0).name()).join() >= Math.min(pages, 21));
        assertThat(asked).hasValueLessThan(25);
        assertThat(initials()).isEmpty();
    }
}
