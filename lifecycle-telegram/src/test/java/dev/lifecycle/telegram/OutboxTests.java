package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.SendFailedException;
import dev.lifecycle.bot.message.SendPendingException;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.message.Text;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.MessageFailed;
import dev.lifecycle.hooks.MessageFailed.Reason;
import dev.lifecycle.queue.spi.QueueBacklog;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.UndeliverableException;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.UploadedFile;
import dev.lifecycle.testing.Waits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.telegram.telegrambots.meta.api.methods.send.SendDocument;
import org.telegram.telegrambots.meta.api.methods.send.SendMessage;
import org.telegram.telegrambots.meta.api.objects.InputFile;
import org.telegram.telegrambots.meta.api.objects.message.Message;

/** Messages that have to wait, as a bot on Telegram meets them. */
class OutboxTests extends TelegramFixture {

    private static final String ACCOUNT = "telegram";
    private static final Chat ONE = Chat.of("1");

    private final List<MessageFailed> failures = new CopyOnWriteArrayList<>();

    @BeforeEach
    void listen() {
        bus.on(Hooks.MESSAGE_FAILED, failures::add);
    }

    /** Answers the chat's next message with a 429 for an hour. */
    private void floodLimit(long chat) {
        var limited = new AtomicBoolean();
        telegram.intercept(
                call -> call.chatId() == chat && !limited.getAndSet(true) ? Answer.tooManyRequests(3600) : null);
    }

    private void catchUp(Bot bot) {
        clock.advance(Duration.ofHours(1));
        advanceUntil(Duration.ofSeconds(3), () -> bot.waitingMessages(ACCOUNT).join() == 0);
    }

    private static void awaitFinished(Bot bot, long updates) {
        Waits.until(() -> account(bot).inbox().outcomes().values().stream()
                        .mapToLong(count -> count)
                        .sum()
                >= updates);
    }

    @Test
    void aFloodLimitHoldsUpNeitherTheChatsUpdatesNorAStop() {
        plugin.onCommand("returned", context -> context.reply(context.argumentText()));
        floodLimit(1);
        Bot first = start(pacedOnTheClock().drainTimeout(Duration.ofHours(1)));
        telegram.say(1, "/echo a");
        telegram.say(1, "/returned b");
        telegram.say(1, "/echo c");
        awaitFinished(first, 3);
        CompletableFuture<SentMessage> pending = first.messenger().send(1, "d");

        first.close();

        assertThat(telegram.sent()).isEmpty();
        assertThatThrownBy(pending::join).hasCauseInstanceOf(SendPendingException.class);
        telegram.say(1, "/echo e");
        start(pacedOnTheClock());
        assertThat(telegram.awaitTexts(1, 5)).containsExactly("a", "b", "c", "d", "e");
    }

    @Test
    void aStopAwaitsARequestThatIsUnderWaySoThatItDoesNotRepeat() {
        telegram.intercept(call -> {
            if (call.is("sendMessage")) {
                seen.add("sending");
                Waits.until(() -> release.getCount() == 0);
            }
            return null;
        });
        Bot first = start(pacedOnTheClock());
        CompletableFuture<SentMessage> sent = first.messenger().send(1, "once");
        Waits.until(() -> !seen.isEmpty());
        bus.on(Hooks.MODULE_UNLOAD, unloaded -> release.countDown());

        first.close();

        assertThat(sent.join().id()).isNotEmpty();
        start(pacedOnTheClock()).messenger().send(1, "next").join();
        assertThat(telegram.textsSentTo(1)).containsExactly("once", "next");
    }

    @Test
    void theOnlyWorkerCanWaitForAReplyThatIsStored() {
        plugin.onCommand(
                "join", context -> "after " + context.reply("first").join().id());
        floodLimit(1);
        Bot bot = start(pacedOnTheClock().maxWorkers(1));
        telegram.say(1, "/join");

        advanceUntil(Duration.ofMinutes(10), () -> telegram.sent().size() == 2);

        assertThat(telegram.textsSentTo(1).get(1)).matches("after \\d+");
        assertThat(bot.failedUpdates(ACCOUNT, 1).join()).isEmpty();
    }

    @Test
    void aBurstOfRepliesGoesAtOnceAndBulkThenRepaysIt() {
        Bot bot = start(pacedOnTheClock());
        long began = clock.millis();
        LongStream.rangeClosed(1, 200).forEach(chat -> telegram.say(chat, "/echo hello"));
        awaitFinished(bot, 200);
        Waits.until(() -> telegram.sent().size() == 200);

        CompletableFuture<Long> bulkWent = bot.messenger().send(1000, "news").thenApply(sent -> clock.millis());
        advanceUntil(Duration.ofMillis(200), bulkWent::isDone);

        assertThat(bulkWent.join() - began).isGreaterThanOrEqualTo((200 - 30) * 1000 / 30);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anyMethodKeepsItsPlaceAmongTheRepliesAndGivesItsResult(boolean stored) {
        var result = new CompletableFuture<Message>();
        plugin.onCommand("go", context -> {
            context.reply("1");
            context.send(new SendMessage("1", "2"), Message.class).thenAccept(result::complete);
            context.send(new SendDocument("1", new InputFile(new ByteArrayInputStream(new byte[20_000]), "a.bin")));
            return "4";
        });
        floodLimit(stored ? 1 : 2);
        Bot bot = start(pacedOnTheClock());
        telegram.say(1, "/go");
        awaitFinished(bot, 1);
        catchUp(bot);

        assertThat(telegram.sent()).extracting(call -> call.param("text")).containsExactly("1", "2", null, "4");
        assertThat(telegram.sent().get(2).files().get("document").content()).hasSize(20_000);
        assertThat(result.join().getText()).isEqualTo("2");
    }

    @Test
    void whatIsNoMethodIsRefusedByName() {
        Messenger messenger = start().messenger();

        assertThatThrownBy(() -> messenger.send(ONE, 42))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("java.lang.Integer is no Bot API method");
        assertThatThrownBy(() -> messenger.send(ONE, new SendMessage("1", "")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("cannot be sent");
    }

    @Test
    void aStoredReplyIsSentExactlyAsADirectOne() {
        Reply reply = Reply.of(Text.markdown("**a _b_** [c](https://example.org/) \uD83D\uDE00"))
                .row(Button.of("Yes", "yes", 1, "ü"), Button.link("Site", URI.create("https://example.org/?a=b")));
        plugin.onCommand("rich", context -> reply);
        String inTopic = message("\"message_thread_id\":7,\"is_topic_message\":true,\"text\":\"/rich\"");
        Bot first = start(pacedOnTheClock(), bot -> bot.setPayloadType(PayloadType.JSON));
        telegram.push("message", inTopic);
        telegram.awaitTexts(1, 1);
        floodLimit(1);
        telegram.push("message", inTopic);
        awaitFinished(first, 2);
        first.close();

        start(pacedOnTheClock());

        telegram.awaitTexts(1, 2);
        assertThat(telegram.sent().get(1).parameters())
                .isEqualTo(telegram.sent().get(0).parameters());
        assertThat(telegram.sent().get(1).param("message_thread_id")).isEqualTo("7");
    }

    @Test
    void aFileIsStoredWithItsMessageAndLeavesWithIt() throws IOException {
        byte[] content = new byte[3 << 20];
        new Random(1).nextBytes(content);
        Path file = Files.write(directory.resolve("report.bin"), content);
        telegram.intercept(call -> call.is("sendDocument") ? Answer.error(400, "Bad Request: not now") : null);
        Bot first = start(pacedOnTheClock());
        first.messenger().enqueue(ONE, Reply.of(Media.document(file))).join();
        Files.delete(file);
        Waits.until(() -> !failures.isEmpty());
        first.close();
        try (Storage storage = Storages.sqlite(directory)) {
            QueueBacklog left = storage.queues().backlog("outbox:telegram:" + telegram.botId(), clock.instant());
            assertThat(List.of(left.due(), left.later(), left.failed())).containsExactly(0L, 0L, 1L);
        }
        telegram.intercept(call -> null);

        Bot second = start(pacedOnTheClock());
        assertThat(second.replayMessage(ACCOUNT, failures.get(0).messageId()).join())
                .isTrue();
        catchUp(second);

        UploadedFile uploaded = telegram.sent().get(0).files().get("document");
        assertThat(uploaded.fileName()).isEqualTo("report.bin");
        assertThat(uploaded.content()).isEqualTo(content);
        try (Storage storage = Storages.sqlite(directory)) {
            assertThat(storage.queues().backlogs("outbox", clock.instant()))
                    .allMatch(left -> left.due() + left.later() + left.failed() == 0);
        }
    }

    @Test
    void bytesPastTheLimitAreRefused() {
        Reply tooLarge = Reply.of(Media.document("a.bin", new byte[(50 << 20) + 1]));

        assertThatThrownBy(start().messenger().enqueue(ONE, tooLarge)::join).hasMessageContaining("50 MiB");
    }

    @ParameterizedTest
    @CsvSource({
        "403, Forbidden: bot was blocked by the user, BLOCKED",
        "403, Forbidden: user is deactivated, CHAT_GONE",
        "403, Forbidden: bot was kicked from the supergroup chat, CHAT_GONE",
        "400, Bad Request: chat not found, CHAT_GONE",
        "400, Bad Request: message thread not found, REFUSED",
        "0, silence, UNKNOWN_FATE"
    })
    void aFailedReplyIsKeptWithItsReasonAndCanBeReplayed(int code, String description, Reason reason) {
        Answer fault = code == 0 ? Answer.silence() : Answer.error(code, description);
        telegram.intercept(call -> call.is("sendMessage") ? fault : null);
        Bot bot = start(options(
                        new TelegramAdapter(clientOf(telegram).requestTimeout(Duration.ofSeconds(code == 0 ? 2 : 30))))
                .bus(bus));
        telegram.say(1, "/echo hello");
        Waits.until(() -> !failures.isEmpty());
        telegram.intercept(call -> null);

        MessageFailed failure = failures.get(0);
        assertThat(failure).extracting("targetId", "method", "reason").containsExactly("1", "sendMessage", reason);
        assertThat(bot.failedMessages(ACCOUNT, 10).join())
                .singleElement()
                .extracting("id", "key", "errorMessage")
                .containsExactly(failure.messageId(), "1", failure.error().getMessage());
        boolean expires = reason == Reason.BLOCKED || reason == Reason.CHAT_GONE;
        assertThat(bot.failedMessages(ACCOUNT, 1).join().get(0).errorType())
                .isEqualTo((expires
                                ? UndeliverableException.class
                                : failure.error().getClass())
                        .getName());
        assertThat(bot.replayMessage(ACCOUNT, failure.messageId()).join()).isTrue();
        assertThat(telegram.awaitTexts(1, 1)).containsExactly("hello");
        assertThat(bot.failedMessages(ACCOUNT, 10).join()).isEmpty();
    }

    @Test
    void aChatThatIsBehindGetsFewNoticesAndNoMoreRepliesThanItsCapacity() {
        plugin.onCommand("wrong", context -> {
            throw new UserError("no");
        });
        plugin.onCommand("two", context -> {
            context.reply(context.argumentText());
            return context.argumentText();
        });
        floodLimit(-1);
        Bot bot = start(pacedOnTheClock().chatCapacity(20));
        IntStream.range(0, 30).forEach(i -> telegram.say(-1, "/wrong"));
        IntStream.range(0, 30).forEach(i -> telegram.say(-1, "/two " + i));
        awaitFinished(bot, 60);
        catchUp(bot);

        List<String> texts = telegram.textsSentTo(-1);
        int notices = Collections.frequency(texts, "no");
        assertThat(notices).isBetween(1, 5);
        assertThat(texts).hasSizeBetween(20, 21);
        assertThat(failures)
                .hasSize(60 - (texts.size() - notices))
                .allMatch(failure -> failure.reason() == Reason.BACKLOG_FULL);
        assertThat(bot.failedMessages(ACCOUNT, 100).join()).hasSameSizeAs(failures);
    }

    @Test
    void aScenesWaitingQuestionsCountOnceInTheChatsBacklog() {
        plugin.onCommand("begin", context -> Move.enter("form", "ask").reply("0"))
                .scene(Scene.named("form", Void.class)
                        .step("ask", (context, none) -> Move.stay().reply(context.text())))
                .onCommand("wrong", context -> {
                    throw new UserError("no");
                });
        floodLimit(1);
        Bot bot = start(pacedOnTheClock());
        List.of("/begin", "1", "2", "3", "/wrong").forEach(text -> telegram.say(1, text));
        awaitFinished(bot, 5);
        catchUp(bot);

        assertThat(telegram.textsSentTo(1)).containsExactly("0", "1", "2", "3", "no");
    }

    @Test
    void anExpiredMessageIsDroppedWhileItWaits() {
        floodLimit(1);
        Bot bot = start(pacedOnTheClock());
        bot.messenger()
                .enqueue(ONE, Reply.text("soon or never").expiringAfter(Duration.ofMinutes(5)))
                .join();
        bot.messenger().enqueue(ONE, "any time").join();
        Waits.until(() -> !telegram.calls("sendMessage").isEmpty());

        clock.advance(Duration.ofMinutes(6));

        Waits.eventually(
                () -> assertThat(failures).extracting(MessageFailed::reason).containsExactly(Reason.EXPIRED));
        catchUp(bot);
        assertThat(telegram.textsSentTo(1)).containsExactly("any time");
        assertThat(bot.failedMessages(ACCOUNT, 1).join()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aProcessThatHoldsNoLockLearnsTheFateOfWhatItSends(boolean sendOnly) {
        telegram.intercept(
                call -> call.chatId() == 2 ? Answer.error(403, "Forbidden: bot was blocked by the user") : null);
        start().messenger().send(1, "by the holder").join();
        BotOptions options = options(telegramOptions());
        Messenger other = start(sendOnly ? options.sendOnly() : options).messenger();

        assertThat(other.send(1, "by the other").join().id()).containsOnlyDigits();
        assertThat(other.send(ONE, new SendMessage("1", "call"), Message.class)
                        .join()
                        .getText())
                .isEqualTo("call");
        assertThatThrownBy(other.send(2, "blocked")::join)
                .cause()
                .isInstanceOfSatisfying(
                        SendFailedException.class,
                        failure -> assertThat(failure.reason()).isEqualTo(Reason.BLOCKED));
    }

    @Test
    void aBotThatOnlySendsGivesTheOutboxUpWhenItIsEmpty() {
        Messenger messenger = start(options(telegramOptions()).sendOnly()).messenger();
        messenger.send(1, "first").join();

        try (Storage storage = Storages.sqlite(directory);
                QueueStore outbox = storage.inbox("outbox:telegram:" + telegram.botId())) {
            Waits.until(outbox::tryLock);
        }

        messenger.send(1, "second").join();
        assertThat(telegram.textsSentTo(1)).containsExactly("first", "second");
    }

    @Test
    void aBotThatNeverRanSendsBeforeItCloses() {
        try (Bot bot = Bot.create(options(telegramOptions()))) {
            bot.messenger().send(1, "a");
            bot.messenger().send(1, "b");
        }

        assertThat(telegram.textsSentTo(1)).containsExactly("a", "b");
    }

    @ParameterizedTest
    @CsvSource({"9, got Ada", "11, no scene"})
    void aScenesLifetimeStartsWhenItsQuestionHasGone(int minutesLater, String answer) {
        plugin.onCommand("quiz", context -> Move.enter("quiz", "name").reply("Name?"))
                .scene(Scene.named("quiz", String.class)
                        .expireAfter(Duration.ofMinutes(10))
                        .step("name", (context, state) -> "got " + context.text()))
                .onMessage(context -> "no scene");
        floodLimit(1);
        Bot bot = start(pacedOnTheClock());
        telegram.say(1, "/quiz");
        awaitFinished(bot, 1);

        clock.advance(Duration.ofHours(1));
        telegram.awaitTexts(1, 1);
        // The second is the bot's own, which starts the lifetime.
        awaitFinished(bot, 2);
        clock.advance(Duration.ofMinutes(minutesLater));
        telegram.say(1, "Ada");

        assertThat(telegram.awaitTexts(1, 2)).containsExactly("Name?", answer);
    }
}
