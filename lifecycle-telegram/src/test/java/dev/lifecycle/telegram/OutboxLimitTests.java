package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SendPendingException;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.MessageFailed.Reason;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.test.Answer;
import dev.lifecycle.testing.CrashableStorage;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The outbox where the storage cannot take a message, and what its failed messages may cost. */
class OutboxLimitTests extends TelegramFixture {

    private static final String ACCOUNT = "telegram";

    @Test
    void aStopDoesNotCallAMessageStoredThatIsNot() {
        var storage = new CrashableStorage(Storages.sqlite(directory));
        Bot bot = start(pacedOnTheClock().storage(storage).drainTimeout(Duration.ofMillis(50)));
        storage.crash();

        CompletableFuture<SentMessage> lost = bot.messenger().send(1, "lost");
        bot.close();

        assertThat(lost.handle((sent, failure) -> Failures.unwrap(failure)).join())
                .isNotInstanceOf(SendPendingException.class);
    }

    @Test
    void aReplyThatIsTooLargeToStoreKeepsItsPlace() {
        var limited = new AtomicBoolean();
        telegram.intercept(call -> {
            if (call.chatId() == 1 && !limited.getAndSet(true)) {
                return Answer.tooManyRequests(60);
            }
            if (call.chatId() == 1) {
                seen.add(call.is("sendMediaGroup") ? "album" : call.param("text"));
            }
            return null;
        });
        plugin.onCommand("go", context -> {
            IntStream.rangeClosed(1, 3).forEach(number -> context.reply("r" + number));
            Media half = Media.document("a.bin", new byte[26 << 20]);
            return Reply.text("files").with(List.of(half, half));
        });
        Bot bot = start(pacedOnTheClock());

        telegram.say(1, "/go");
        Waits.until(() -> bot.waitingMessages(ACCOUNT).join() >= 4);
        advanceUntil(Duration.ofMillis(500), () -> seen.size() >= 4);

        assertThat(seen).containsExactly("r1", "r2", "r3", "album");
    }

    @Test
    void theFileOfAFailedMessageGoesWhenThatIsDiscarded() {
        telegram.intercept(call -> call.is("sendDocument") ? Answer.error(400, "Bad Request: no") : null);
        Bot bot = start(pacedOnTheClock());
        assertThatThrownBy(
                        bot.messenger().send(Chat.of("1"), Reply.of(Media.document("a.bin", new byte[20_000])))::join)
                .hasMessageContaining("Bad Request: no");
        String id = bot.failedMessages(ACCOUNT, 1).join().get(0).id();
        String account = "telegram:" + telegram.botId();

        try (Storage storage = Storages.sqlite(directory)) {
            assertThat(storage.queues().stagedPayload("outbox-content:" + account, id))
                    .isNotNull();
            assertThat(storage.queues().discard("outbox:" + account, id)).isTrue();

            Waits.until(() -> storage.queues().stagedPayload("outbox-content:" + account, id) == null);
        }
    }

    @Test
    void replayedRepliesHoldUpNoNewReply() {
        int chats = 700;
        telegram.intercept(call -> call.is("sendMessage") ? Answer.error(400, "Bad Request: not today") : null);
        Bot unpaced = start();
        LongStream.rangeClosed(1, chats).forEach(chat -> telegram.say(chat, "/echo old"));
        Waits.until(() -> unpaced.failedMessages(ACCOUNT, chats).join().size() == chats);
        unpaced.close();
        telegram.intercept(call -> null);
        Bot bot = start(pacedOnTheClock());
        bot.failedMessages(ACCOUNT, chats).join().stream()
                .map(failed -> bot.replayMessage(ACCOUNT, failed.id()))
                .toList()
                .forEach(CompletableFuture::join);
        Waits.until(() -> telegram.sent().size() >= 30);

        telegram.say(9999, "/echo new");
        telegram.awaitTexts(9999, 1);

        assertThat(telegram.sent()).hasSizeLessThan(chats - 50);
        advanceUntil(Duration.ofSeconds(1), () -> telegram.sent().size() == chats + 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"no transaction", "sqlite", "postgres"})
    void whatAHandlerSendsToItsOwnChatCountsAgainstTheChatsCapacity(String way) {
        DataSource postgres =
                way.equals("postgres") ? Postgres.dataSource(Postgres.shared().newDatabase()) : null;
        var host = new TransactionalHost(bus, postgres);
        List<Reason> failures = new CopyOnWriteArrayList<>();
        bus.on(Hooks.MESSAGE_FAILED, failure -> failures.add(failure.reason()));
        plugin.onCommand("two", context -> {
            Runnable send = () -> Stream.of("a", "b")
                    .forEach(text -> context.plugin().messenger().enqueue(context.chat(), text));
            if (way.equals("no transaction")) {
                send.run();
            } else {
                host.inTransaction(true, send);
            }
            return null;
        });
        telegram.intercept(call -> call.is("sendMessage") ? Answer.tooManyRequests(3600) : null);
        Bot bot = start(
                host.create(pacedOnTheClock()
                        .chatCapacity(5)
                        .storage(postgres == null ? Storages.sqlite(directory) : Storages.postgres(postgres))),
                same -> {});

        for (int update = 1; update <= 10; update++) {
            long done = update;
            telegram.say(1, "/two");
            Waits.until(() -> account(bot).inbox().outcomes().values().stream()
                            .mapToLong(count -> count)
                            .sum()
                    == done);
        }

        Waits.eventually(() -> assertThat(failures).hasSize(14).containsOnly(Reason.BACKLOG_FULL));
        assertThat(bot.failedMessages(ACCOUNT, 100).join()).hasSize(14);
        Waits.until(() -> bot.waitingMessages(ACCOUNT).join() == 6);
    }

    @Test
    void theMessengerRefusesAChatAtAHundredTimesItsCapacityUntilThatHasCaughtUp() {
        telegram.intercept(call -> call.chatId() == 1 ? Answer.tooManyRequests(60) : null);
        Bot bot = start(pacedOnTheClock().chatCapacity(1));
        Function<String, Throwable> enqueue = chat -> bot.messenger()
                .enqueue(Chat.of(chat), "news")
                .handle((nothing, failure) -> failure)
                .join();

        IntStream.range(0, 90).forEach(number -> assertThat(enqueue.apply("1")).isNull());
        Waits.until(() -> enqueue.apply("1") != null);

        assertThat(enqueue.apply("1")).hasMessageContaining("100 messages already wait in this chat");
        assertThat(enqueue.apply("2")).isNull();
        telegram.intercept(call -> null);
        advanceUntil(Duration.ofSeconds(5), () -> enqueue.apply("1") == null);
    }
}
