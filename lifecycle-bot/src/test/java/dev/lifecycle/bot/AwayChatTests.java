package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.bot.adapter.SendTerms;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.MessageFailed;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages for chats that can be away, as a web page's are. */
class AwayChatTests extends BotFixture {

    private final AdjustableClock clock = new AdjustableClock();

    @AutoClose
    private final LifecycleBus bus = LifecycleBus.builder().clock(clock).build();

    private Pages pages = new Pages();

    private static final class Pages extends TestAdapter {

        final Set<String> open = ConcurrentHashMap.newKeySet();
        final List<String> attemptedIds = new CopyOnWriteArrayList<>();

        void returns(String chat) {
            open.add(chat);
            intake().chatReturned(Chat.of(chat));
        }

        @Override
        public Duration awayTimeout() {
            return Duration.ofDays(1);
        }

        @Override
        public boolean acknowledgesOnArrival() {
            return true;
        }

        @Override
        public CompletableFuture<SentMessage> trySend(OutgoingMessage message, Duration patience, String messageId) {
            attemptedIds.add(messageId);
            if (!open.contains(message.chat().id())) {
                return CompletableFuture.failedFuture(SendDeferredException.chatAway());
            }
            return message.content().text().equals("refused")
                    ? CompletableFuture.failedFuture(new IllegalArgumentException("refused"))
                    : send(message);
        }

        @Override
        public CompletableFuture<SentMessage> send(OutgoingMessage message, SendTerms terms) {
            return trySend(message, Duration.ZERO, terms.messageId());
        }
    }

    private static void awaitNoneWaiting(Bot bot) {
        Waits.until(() -> bot.waitingMessages("test").join() == 0);
    }

    private static void enqueue(Bot bot, String chat, String... texts) {
        for (String text : texts) {
            bot.messenger().enqueue(Chat.of(chat), text).join();
        }
    }

    @Test
    void aReplyWaitsThroughARestartAndKeepsItsId() {
        Bot first = start(options(pages));
        pages.say("1", "/echo kept");
        awaitEmpty(first);
        awaitNoneWaiting(first);
        first.close();
        List<String> earlier = pages.attemptedIds;

        pages = new Pages();
        start(options(pages));
        pages.returns("1");

        assertThat(pages.awaitTexts("1", 1)).containsExactly("kept");
        assertThat(earlier).isNotEmpty().containsOnly(pages.attemptedIds.get(0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingOvertakesHeldMessagesAndNoneRepeatsHoweverOftenTheChatReturns(boolean inMemory) {
        Bot bot = start(inMemory ? new BotOptions().adapter(pages).storage(Storages.memory()) : options(pages));
        List<String> texts = IntStream.range(0, 30).mapToObj(Integer::toString).toList();
        texts.subList(0, 10).forEach(text -> enqueue(bot, "1", text));
        awaitNoneWaiting(bot);

        pages.open.add("1");
        pages.say("1", "/echo 10");
        awaitEmpty(bot);
        for (String text : texts.subList(11, 30)) {
            pages.returns("1");
            enqueue(bot, "1", text);
            if (text.endsWith("5")) {
                pages.open.remove("1");
            }
        }

        pages.awaitTexts("1", 30);
        awaitNoneWaiting(bot);
        assertThat(pages.textsTo("1")).isEqualTo(texts);
    }

    @Test
    void moreAbsentChatsThanTheOutboxHasMemoryForHoldUpNobody() {
        Bot bot = start(options(pages));
        CompletableFuture.allOf(IntStream.range(0, 10_500)
                        .mapToObj(chat -> bot.messenger().enqueue(Chat.of("away" + chat), "news"))
                        .toArray(CompletableFuture[]::new))
                .join();
        pages.open.add("1");

        enqueue(bot, "1", "here");
        awaitNoneWaiting(bot);
        pages.returns("away10499");

        assertThat(pages.textsTo("1")).containsExactly("here");
        assertThat(pages.awaitTexts("away10499", 1)).containsExactly("news");
    }

    @Test
    void aLargeHeldMessageArrivesAndARefusedOneIsKeptAmongTheFailed() {
        Bot bot = start(options(pages));
        String large = "x".repeat(20_000);
        CompletableFuture<SentMessage> sent = bot.messenger().send(Chat.of("1"), large);
        enqueue(bot, "1", "refused", "last");
        awaitNoneWaiting(bot);
        assertThat(sent).isNotDone();

        pages.returns("1");

        assertThat(pages.awaitTexts("1", 2)).containsExactly(large, "last");
        assertThat(sent.join().id()).isEqualTo("sent");
        assertThat(bot.failedMessages("test", 10).join())
                .singleElement()
                .satisfies(failed -> assertThat(failed.errorMessage()).isEqualTo("refused"));
    }

    @Test
    void aMessageExpiresWhenItsChatStaysAway() {
        List<MessageFailed.Reason> reasons = new CopyOnWriteArrayList<>();
        bus.register(Hooks.MESSAGE_FAILED, 0, failed -> reasons.add(failed.reason()));
        Bot bot = start(options(pages).bus(bus));
        enqueue(bot, "1", "old", "older");
        awaitNoneWaiting(bot);

        clock.advance(Duration.ofHours(25));
        Waits.until(() -> reasons.size() == 2);
        pages.returns("1");

        assertThat(pages.ask("1", "/echo new")).isEqualTo("new");
        assertThat(reasons).containsOnly(MessageFailed.Reason.EXPIRED);
    }
}
