package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.test.Answer;
import dev.lifecycle.testing.CrashableStorage;
import dev.lifecycle.testing.Postgres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.telegram.telegrambots.meta.api.methods.send.SendMessage;

/** Random replies, calls and messages through 429s, outages, rollbacks, stops and crashes, with pacing on and a real database. */
class SendingPropertyTests extends TelegramFixture {

    private static final int CHATS = 6;
    private static final int PER_COMMAND = 5;
    private static final String UNDONE = "undone";

    private final int[] commands = new int[CHATS + 1];
    private final int[] news = new int[CHATS + 1];

    /** Null for SQLite, which no transaction can join. */
    private DataSource postgres;

    private TransactionalHost host;

    /** A text that goes as two messages, each of which begins with its number. */
    private static String inTwoParts(String prefix, int first) {
        return String.format("%-4095s", prefix + first + ":").replace(' ', 'x') + "\n" + prefix + (first + 1) + ":";
    }

    /** Sends five numbers to its own chat, in each way that there is. */
    private Object handle(UpdateContext context) {
        int first = PER_COMMAND * Integer.parseInt(context.argumentText());
        Messenger messenger = context.plugin().messenger();
        host.inTransaction(false, () -> {
            messenger.send(context.chat(), UNDONE);
            context.reply(UNDONE);
        });
        context.reply("r" + first);
        if (first % 2 == 0) {
            context.send(new SendMessage(context.chat().id(), "r" + (first + 1)));
        } else {
            messenger.send(context.chat(), "r" + (first + 1));
        }
        host.inTransaction(true, () -> messenger.send(context.chat(), "r" + (first + 2)));
        return inTwoParts("r", first + 3);
    }

    @ParameterizedTest
    @CsvSource({
        "1, true, sqlite",
        "2, true, sqlite",
        "3, true, postgres",
        "4, false, sqlite",
        "5, false, sqlite",
        "6, false, postgres"
    })
    void everyCommittedMessageArrivesInOrderAndOnlyACrashRepeatsAny(long seed, boolean withCrashes, String backend) {
        postgres = backend.equals("postgres")
                ? Postgres.dataSource(Postgres.shared().newDatabase())
                : null;
        host = new TransactionalHost(bus, postgres);
        var random = new Random(seed);
        var faults = new Random(seed);
        plugin.onCommand("n", this::handle);
        telegram.intercept(call -> switch (call.is("sendMessage") ? faults.nextInt(30) : -1) {
            case 0 -> Answer.tooManyRequests(2);
            case 1 -> Answer.error(502, "Bad Gateway");
            default -> null;
        });

        for (int life = 0; life < 5; life++) {
            // A fourth crash in the same handler would rightly be blamed on its update.
            live(random, withCrashes && life % 2 == 0);
        }
        Bot last = start(host.create(pacedOnTheClock().storage(storage())), same -> {});
        advanceUntil(
                Duration.ofSeconds(3),
                () -> telegram.unconfirmed() == 0
                        && account(last).inbox().stored() == 0
                        && last.waitingMessages("telegram").join() == 0);

        assertThat(last.failedMessages("telegram", 10).join()).isEmpty();
        for (int chat = 1; chat <= CHATS; chat++) {
            assertThat(telegram.textsSentTo(chat)).doesNotContain(UNDONE);
            assertArrived(chat, "r", PER_COMMAND * commands[chat], withCrashes);
            assertArrived(chat, "m", news[chat], withCrashes);
        }
    }

    private void assertArrived(long chat, String prefix, int count, boolean mayRepeat) {
        Stream<String> texts = telegram.textsSentTo(chat).stream()
                .filter(text -> text.startsWith(prefix))
                .map(text -> text.split(":")[0]);
        assertThat(mayRepeat ? texts.distinct() : texts)
                .as("chat " + chat)
                .isEqualTo(IntStream.range(0, count)
                        .mapToObj(number -> prefix + number)
                        .toList());
    }

    private Storage storage() {
        return postgres == null ? Storages.sqlite(directory) : Storages.postgres(postgres);
    }

    private void live(Random random, boolean crash) {
        var adapter = new TelegramAdapter(clientOf(telegram).rateLimit(true));
        var storage = new CrashableStorage(storage());
        Bot bot = start(
                host.create(options(adapter)
                        .bus(bus)
                        .storage(storage)
                        .maxWorkers(1 + random.nextInt(4))
                        .drainTimeout(Duration.ofMillis(crash ? 50 : 20_000))),
                same -> {});
        int arrivals = 10 + random.nextInt(20);
        int sentBeforeTheEnd = telegram.sent().size() + random.nextInt(arrivals);
        List<CompletableFuture<Void>> stored = new ArrayList<>();
        for (int i = 0; i < arrivals; i++) {
            int chat = 1 + random.nextInt(1 + random.nextInt(CHATS));
            Consumer<String> enqueue =
                    text -> stored.add(bot.messenger().enqueue(Chat.of(Integer.toString(chat)), text));
            switch (random.nextInt(7)) {
                case 0 -> enqueue.accept("m" + news[chat]++);
                case 1 -> {
                    enqueue.accept(inTwoParts("m", news[chat]));
                    news[chat] += 2;
                }
                case 2 ->
                    host.inTransaction(true, () -> {
                        enqueue.accept("m" + news[chat]++);
                        enqueue.accept("m" + news[chat]++);
                    });
                case 3 -> host.inTransaction(false, () -> bot.messenger().send(chat, UNDONE));
                default -> telegram.say(chat, "/n " + commands[chat]++);
            }
        }
        stored.forEach(CompletableFuture::join);
        advanceUntil(Duration.ofMillis(500), () -> telegram.sent().size() >= sentBeforeTheEnd);
        if (crash) {
            storage.crash();
            adapter.close();
        }
        bot.close();
    }
}
