package dev.lifecycle.broadcast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.broadcast.BroadcastStatus;
import dev.lifecycle.bot.broadcast.BroadcastStatus.State;
import dev.lifecycle.bot.broadcast.Broadcasts;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.internal.ManagedQueue;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.telegram.TelegramAdapter;
import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.ApiCall;
import dev.lifecycle.test.FakeTelegram;
import dev.lifecycle.testing.ChildJvm;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Broadcasts in plain Java, with pacing on. A test moves the clock where it would have to wait. */
class BroadcastTests {

    private static final Reply NEWS = Reply.text("news");
    private static final Answer BLOCKED = Answer.error(403, "Forbidden: bot was blocked by the user");

    enum Backend {
        MEMORY,
        SQLITE,
        POSTGRES
    }

    @TempDir
    Path directory;

    @AutoClose
    final FakeTelegram telegram = FakeTelegram.start();

    private final AdjustableClock clock = new AdjustableClock();
    private final Storage memory = Storages.memory();
    private final List<Bot> bots = new ArrayList<>();
    private String place;

    @AfterEach
    void closeBots() {
        bots.forEach(Bot::close);
        bots.forEach(bot -> bot.bus().close());
    }

    @ParameterizedTest
    @EnumSource
    void eachChatGetsItOnceHoweverOftenItIsListedOrStarted(Backend backend) {
        Broadcasts broadcasts = running(backend).broadcasts();
        LongStream repeats = LongStream.concat(LongStream.generate(() -> 7).limit(500), chats(120));

        broadcasts.start("sale", LongStream.concat(chats(60), repeats), NEWS);
        broadcasts.start("sale", chats(200), NEWS);
        BroadcastStatus ended = awaitEnd(broadcasts, "sale");

        assertThat(ended).extracting("state", "total", "sent").containsExactly(State.FINISHED, 120L, 120L);
        assertThat(broadcasts.start("sale", chats(200), NEWS)).isEqualTo(ended);
        assertThat(broadcasts.start("nobody", List.of(), NEWS).state()).isEqualTo(State.FINISHED);
        assertThat(broadcasts.list(10)).extracting(BroadcastStatus::id).containsExactlyInAnyOrder("sale", "nobody");
        assertSentOnceTo(120);
    }

    @ParameterizedTest
    @EnumSource
    void aStartThatFailsSendsNothingAndLeavesItsIdFree(Backend backend) {
        Broadcasts broadcasts = running(backend).broadcasts();
        var closed = new AtomicBoolean();
        LongStream broken = LongStream.range(1000, 4000)
                .map(chat -> chat + 1 / (3500 - chat))
                .onClose(() -> closed.set(true));

        assertThatThrownBy(() -> broadcasts.start("sale", broken, NEWS)).isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(
                        () -> broadcasts.start("sale", chats(3), Reply.of(Media.photo(directory.resolve("gone.png")))))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("gone.png");
        assertThatThrownBy(() -> broadcasts.start("", chats(3), NEWS)).hasMessageContaining("1 to 200 characters");

        assertThat(closed).isTrue();
        assertThat(broadcasts.status("sale")).isEmpty();
        broadcasts.start("sale", chats(3), NEWS);
        awaitEnd(broadcasts, "sale");
        assertSentOnceTo(3);
    }

    @ParameterizedTest
    @EnumSource
    void ofTwoProcessesThatStartItAtOnceOneCounts(Backend backend) {
        List<Bot> both = List.of(running(backend), created(backend));
        both.forEach(bot -> bot.broadcasts().list(1));
        var together = new Phaser(2);

        both.stream()
                .map(bot -> CompletableFuture.supplyAsync(
                        () -> bot.broadcasts()
                                .start("sale", chats(50).peek(chat -> together.arriveAndAwaitAdvance()), NEWS),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(started -> assertThat(started.join().total()).isEqualTo(50));

        awaitEnd(both.get(1).broadcasts(), "sale");
        assertSentOnceTo(50);
    }

    @ParameterizedTest
    @EnumSource
    void anotherProcessPausesResumesAndCancelsIt(Backend backend) {
        running(backend);
        Broadcasts other = created(backend).broadcasts();
        other.start("sale", chats(5000), NEWS);
        advanceUntil(() -> sent(other) > 0);

        assertThat(List.of(other.resume("sale"), other.pause("sale"), other.pause("sale"), other.pause("other")))
                .containsExactly(false, true, false, false);
        long atPause = sent(other);
        // While this one runs for several seconds, the paused one sends only what was in the outbox.
        other.start("second", LongStream.range(10_000, 10_150), NEWS);
        awaitEnd(other, "second");
        long paused = sent(other);
        assertThat(paused).isBetween(atPause, atPause + 40);

        assertThat(other.resume("sale")).isTrue();
        advanceUntil(() -> sent(other) > paused + 50);
        assertThat(List.of(other.cancel("sale"), other.cancel("sale"), other.resume("sale")))
                .containsExactly(true, false, false);
        long atCancel = sent(other);

        BroadcastStatus ended = awaitEnd(other, "sale");
        assertThat(ended.state()).isEqualTo(State.CANCELLED);
        assertThat(ended.sent()).isBetween(atCancel, atCancel + 40);
        assertThat(other.start("sale", chats(5000), NEWS)).isEqualTo(ended);
        assertThat(telegram.sent())
                .hasSize((int) ended.sent() + 150)
                .extracting(ApiCall::chatId)
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @EnumSource
    void aFileIsUploadedUntilOneChatHasTakenIt(Backend backend) throws Exception {
        telegram.intercept(call -> call.chatId() == 1 ? BLOCKED : null);
        Path card = Files.writeString(directory.resolve("card.png"), "picture");
        Bot bot = created(backend);
        // A caption this long goes as a second message.
        bot.broadcasts()
                .start(
                        "card",
                        chats(30).boxed(),
                        chat -> Chat.of(chat.toString()),
                        chat -> Reply.text(chat == 2 ? "x".repeat(2000) : "Dear " + chat)
                                .with(Media.photo(card)));
        Files.delete(card);

        bot.start();

        assertThat(awaitEnd(bot.broadcasts(), "card").sent()).isEqualTo(29);
        List<ApiCall> photos = telegram.calls("sendPhoto");
        assertThat(photos.subList(0, 2))
                .allSatisfy(call -> assertThat(call.files().values())
                        .singleElement()
                        .satisfies(file -> assertThat(file.content()).asString().isEqualTo("picture")));
        assertThat(photos.subList(2, photos.size())).hasSize(28).allSatisfy(call -> {
            assertThat(call.files()).isEmpty();
            assertThat(call.param("caption")).isEqualTo("Dear " + call.chatId());
        });
    }

    @ParameterizedTest
    @EnumSource
    void eachFileOfAnAlbumIsUploadedOnce(Backend backend) {
        Broadcasts broadcasts = running(backend).broadcasts();
        Media logo = photo("logo.png");
        Media known = Media.photo("known");

        broadcasts.start("shared", chats(10), NEWS.with(List.of(logo, known, photo("b.png"))));
        assertThat(awaitEnd(broadcasts, "shared").sent()).isEqualTo(10);
        broadcasts.start(
                "own",
                LongStream.range(20, 30).boxed(),
                chat -> Chat.of(chat.toString()),
                chat -> NEWS.with(List.of(photo(chat + ".png"), logo)));
        assertThat(awaitEnd(broadcasts, "own").sent()).isEqualTo(10);

        List<ApiCall> albums = telegram.calls("sendMediaGroup");
        assertThat(albums.subList(0, 10))
                .extracting(call -> call.files().size())
                .containsExactly(2, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        assertThat(albums.get(9).parameters().get("media").findValuesAsText("media"))
                .containsExactly("file_1", "known", "file_2");
        assertThat(albums.subList(11, 20)).allSatisfy(call -> {
            assertThat(call.files().values()).extracting("fileName").containsExactly(call.chatId() + ".png");
            assertThat(call.parameters().at("/media/1/media").asText()).isEqualTo("file_4");
        });
    }

    @ParameterizedTest
    @EnumSource
    void eachRecipientGetsItsOwnFileThoughThePathIsTheSame(Backend backend) {
        Broadcasts broadcasts = running(backend).broadcasts();
        Path invoice = directory.resolve("invoice.txt");

        broadcasts.start("invoices", chats(12).boxed(), chat -> Chat.of(chat.toString()), chat -> {
            try {
                return Reply.of(Media.document(Files.writeString(invoice, "for " + chat)));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });

        awaitEnd(broadcasts, "invoices");
        assertThat(telegram.sent())
                .hasSize(12)
                .allSatisfy(call -> assertThat(call.files().values())
                        .singleElement()
                        .satisfies(file -> assertThat(file.content()).asString().isEqualTo("for " + call.chatId())));
    }

    @ParameterizedTest
    @EnumSource
    void usersWhoBlockedTheBotAreCountedAndReportedButNotKept(Backend backend) {
        var refusing = new AtomicBoolean(true);
        telegram.intercept(call -> call.chatId() > 0 && call.chatId() % 3 == 0
                ? BLOCKED
                : call.chatId() == 5 && refusing.get() ? Answer.error(400, "Bad Request: BUTTON_URL_INVALID") : null);
        Bot bot = running(backend);
        List<String> reported = new CopyOnWriteArrayList<>();
        bot.bus().on(Hooks.MESSAGE_FAILED, failed -> {
            reported.add(failed.targetId());
        });

        bot.broadcasts().start("sale", chats(12), NEWS);

        BroadcastStatus ended = awaitEnd(bot.broadcasts(), "sale");
        assertThat(ended).extracting("sent", "unreachable", "failed").containsExactly(7L, 4L, 1L);
        Waits.eventually(() -> assertThat(reported).containsExactlyInAnyOrder("3", "5", "6", "9", "12"));
        ManagedQueue outbox = ((ManagedQueue.Source) bot).managedQueues().get(1);
        assertThat(outbox.failed(10)).extracting(FailedEntry::key).containsExactly("5");

        refusing.set(false);
        outbox.replay(outbox.failed(1).get(0).id());
        assertThat(telegram.awaitTexts(5, 1)).containsExactly("news");
        Waits.until(() -> outbox.backlog().due() == 0);
        assertThat(bot.broadcasts().status("sale")).contains(ended);
    }

    @ParameterizedTest
    @EnumSource
    void eachThreadOfAChatIsARecipient(Backend backend) {
        Broadcasts broadcasts = running(backend).broadcasts();
        Chat forum = Chat.of("-5");
        Stream<Chat> threads = Stream.concat(
                Stream.generate(() -> forum.inThread("7")).limit(150), Stream.of(forum.inThread("8"), forum));

        broadcasts.start("sale", threads, NEWS);

        assertThat(awaitEnd(broadcasts, "sale").sent()).isEqualTo(3);
    }

    @Test
    void afterTheReplysExpiryTheRestAreCountedAsFailed() {
        Broadcasts broadcasts = running(Backend.SQLITE).broadcasts();
        broadcasts.start("sale", chats(2000), NEWS.expiringAfter(Duration.ofMinutes(10)));
        Waits.until(() -> sent(broadcasts) > 0);

        clock.advance(Duration.ofHours(1));

        BroadcastStatus ended = awaitEnd(broadcasts, "sale");
        assertThat(ended.failed()).isPositive().isEqualTo(2000 - telegram.sent().size());
    }

    @Test
    void nothingElseWaitsBehindALongBroadcast() {
        Bot bot = running(Backend.SQLITE);
        bot.broadcasts().start("sale", chats(50_000), NEWS);
        Waits.until(() -> sent(bot.broadcasts()) > 0);

        telegram.say(50_000, "/echo reply");
        bot.broadcasts().start("short", LongStream.range(60_000, 60_010), NEWS);
        bot.messenger().send(49_999, "receipt").join();

        assertThat(telegram.awaitTexts(50_000, 1)).containsExactly("reply");
        awaitEnd(bot.broadcasts(), "short");
        assertThat(telegram.sent()).hasSizeLessThan(5000);
    }

    @Test
    void oneOfManyProcessesSendsItAtTheWholePace() {
        var adapter = adapter(telegram.token(), telegram.apiUrl());
        Bot bot = created(adapter, Backend.SQLITE);
        bot.start();
        // A process with a share this small may send one reply, and the next in about an hour.
        adapter.shareLimits(100_000);
        telegram.say(101, "/echo first");
        telegram.awaitTexts(101, 1);

        bot.broadcasts().start("sale", chats(60), NEWS);

        Waits.until(() -> sent(bot.broadcasts()) == 60);
        assertThat(telegram.sent()).hasSize(61);
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void itGoesOnAfterEachStopAndNothingRepeats(Backend backend) {
        for (int run = 1; run <= 3; run++) {
            int least = 40 * run;
            try (Bot bot = running(backend)) {
                bot.broadcasts().start("sale", chats(400), NEWS);
                Waits.until(() -> sent(bot.broadcasts()) >= least);
            }
        }
        assertThat(telegram.sent()).hasSizeLessThan(400);

        assertThat(awaitEnd(running(backend).broadcasts(), "sale").sent()).isEqualTo(400);
        assertSentOnceTo(400);
    }

    /** Starts a broadcast to 300 chats, or with a further argument hangs while it stores a longer list. */
    static class Child {

        public static void main(String[] arguments) {
            var options = new BotOptions()
                    .adapter(adapter(arguments[0], URI.create(arguments[1])))
                    .storage(storageAt(arguments[2]));
            Bot bot = Bot.create(options.sendOnly());
            LongStream hanging = chats(5000).peek(chat -> {
                if (chat == 2500) {
                    System.out.println("storing");
                    new CompletableFuture<>().join();
                }
            });
            bot.start();
            bot.broadcasts().start("sale", arguments.length > 3 ? hanging : chats(300), NEWS);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void aKillWhileStoringOrSendingLosesNobody(Backend backend) throws Exception {
        try (ChildJvm storing = child(backend, "hang")) {
            storing.awaitLine("storing");
        }
        assertThat(rows("lifecycle_broadcast_recipient")).isEqualTo(2000);
        assertThat(telegram.sent()).isEmpty();
        try (ChildJvm sending = child(backend)) {
            sending.runUntil(() -> telegram.sent().size() >= 70);
        }

        Broadcasts broadcasts = running(backend).broadcasts();

        assertThat(awaitEnd(broadcasts, "sale")).extracting("total", "sent").containsExactly(300L, 300L);
        assertThat(telegram.sent())
                .hasSizeLessThanOrEqualTo(340)
                .extracting(ApiCall::chatId)
                .hasSameElementsAs(chats(300).boxed().toList());
        clock.advance(Duration.ofDays(399));
        advanceUntil(() -> rows("lifecycle_broadcast_list") == 0);
        assertThat(rows("lifecycle_broadcast_recipient")).isZero();
        assertThat(broadcasts.status("sale")).isPresent();
        clock.advance(Duration.ofDays(2));
        advanceUntil(() -> broadcasts.status("sale").isEmpty());
    }

    private ChildJvm child(Backend backend, String... more) {
        Stream<String> arguments = Stream.of(
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                telegram.token(),
                telegram.apiUrl().toString(),
                placeOf(backend));
        return new ChildJvm(directory, Stream.concat(arguments, Stream.of(more)).toList());
    }

    private long rows(String table) throws SQLException {
        String url = place.startsWith("jdbc:") ? place : "jdbc:sqlite:" + directory.resolve("lifecycle.db");
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                ResultSet count = statement.executeQuery("SELECT count(*) FROM " + table)) {
            count.next();
            return count.getLong(1);
        }
    }

    private static Media photo(String name) {
        return new Media(Media.Kind.PHOTO, new Media.Bytes(name, new byte[] {1}));
    }

    private static LongStream chats(int count) {
        return LongStream.rangeClosed(1, count);
    }

    private static long sent(Broadcasts broadcasts) {
        return broadcasts.status("sale").orElseThrow().sent();
    }

    private void assertSentOnceTo(int count) {
        assertThat(telegram.sent())
                .extracting(ApiCall::chatId)
                .containsExactlyInAnyOrderElementsOf(chats(count).boxed().toList());
    }

    private BroadcastStatus awaitEnd(Broadcasts broadcasts, String id) {
        advanceUntil(() -> broadcasts.status(id).orElseThrow().endedAt() != null);
        return broadcasts.status(id).orElseThrow();
    }

    private void advanceUntil(Callable<Boolean> condition) {
        Waits.until(() -> {
            clock.advance(Duration.ofMillis(100));
            return condition.call();
        });
    }

    private Bot running(Backend backend) {
        Bot bot = created(backend);
        bot.start();
        return bot;
    }

    private Bot created(Backend backend) {
        return created(adapter(telegram.token(), telegram.apiUrl()), backend);
    }

    private Bot created(TelegramAdapter adapter, Backend backend) {
        var options = new BotOptions()
                .adapter(adapter)
                .storage(backend == Backend.MEMORY ? memory : storageAt(placeOf(backend)))
                .bus(LifecycleBus.builder().clock(clock).build());
        Bot bot = Bot.create(options).addPlugins(Plugin.named("echo").onCommand("echo", UpdateContext::argumentText));
        bots.add(bot);
        return bot;
    }

    private String placeOf(Backend backend) {
        if (place == null) {
            place = backend == Backend.POSTGRES ? Postgres.shared().newDatabase() : directory.toString();
        }
        return place;
    }

    private static Storage storageAt(String place) {
        return place.startsWith("jdbc:")
                ? Storages.postgres(Postgres.dataSource(place))
                : Storages.sqlite(Path.of(place));
    }

    private static TelegramAdapter adapter(String token, URI apiUrl) {
        return new TelegramAdapter(ClientOptions.of(token).apiUrl(apiUrl));
    }
}
