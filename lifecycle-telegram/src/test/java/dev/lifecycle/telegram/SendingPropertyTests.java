package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.test.Answer;
import dev.lifecycle.testing.CrashableStorage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.telegram.telegrambots.meta.api.methods.send.SendMessage;

/** Random replies, calls and messages through 429s, outages, stops and crashes, with pacing on and a real SQLite file. */
class SendingPropertyTests extends TelegramFixture {

    private static final int CHATS = 6;
    private static final int PER_COMMAND = 3;

    private final int[] commands = new int[CHATS + 1];
    private final int[] news = new int[CHATS + 1];

    /** Sends three numbers to its own chat, each in another way. */
    private static Object handle(UpdateContext context) {
        int first = PER_COMMAND * Integer.parseInt(context.argumentText());
        context.reply("r" + first);
        if (first % 2 == 0) {
            context.send(new SendMessage(context.chat().id(), "r" + (first + 1)));
        } else {
            context.plugin().messenger().send(context.chat(), "r" + (first + 1));
        }
        return "r" + (first + 2);
    }

    @ParameterizedTest
    @CsvSource({"1, true", "2, true", "3, true", "4, false", "5, false", "6, false"})
    void everyMessageArrivesInOrderAndOnlyACrashRepeatsAny(long seed, boolean withCrashes) {
        var random = new Random(seed);
        var faults = new Random(seed);
        plugin.onCommand("n", SendingPropertyTests::handle);
        telegram.intercept(call -> switch (call.is("sendMessage") ? faults.nextInt(30) : -1) {
            case 0 -> Answer.tooManyRequests(2);
            case 1 -> Answer.error(502, "Bad Gateway");
            default -> null;
        });

        for (int life = 0; life < 5; life++) {
            // A fourth crash in the same handler would rightly be blamed on its update.
            live(random, withCrashes && life % 2 == 0);
        }
        Bot last = start(pacedOnTheClock());
        advanceUntil(
                Duration.ofSeconds(3),
                () -> telegram.unconfirmed() == 0
                        && account(last).inbox().stored() == 0
                        && last.waitingMessages("telegram").join() == 0);

        assertThat(last.failedMessages("telegram", 10).join()).isEmpty();
        for (int chat = 1; chat <= CHATS; chat++) {
            assertArrived(chat, "r", PER_COMMAND * commands[chat], withCrashes);
            assertArrived(chat, "m", news[chat], withCrashes);
        }
    }

    private void assertArrived(long chat, String prefix, int count, boolean mayRepeat) {
        Stream<String> texts = telegram.textsSentTo(chat).stream().filter(text -> text.startsWith(prefix));
        assertThat(mayRepeat ? texts.distinct() : texts)
                .as("chat " + chat)
                .isEqualTo(IntStream.range(0, count)
                        .mapToObj(number -> prefix + number)
                        .toList());
    }

    private void live(Random random, boolean crash) {
        var adapter = new TelegramAdapter(clientOf(telegram).rateLimit(true));
        var storage = new CrashableStorage(Storages.sqlite(directory));
        Bot bot = start(options(adapter)
                .bus(bus)
                .storage(storage)
                .maxWorkers(1 + random.nextInt(4))
                .drainTimeout(Duration.ofMillis(crash ? 50 : 20_000)));
        int arrivals = 10 + random.nextInt(20);
        int sentBeforeTheEnd = telegram.sent().size() + random.nextInt(arrivals);
        List<CompletableFuture<Void>> stored = new ArrayList<>();
        for (int i = 0; i < arrivals; i++) {
            int chat = 1 + random.nextInt(1 + random.nextInt(CHATS));
            if (random.nextBoolean()) {
                telegram.say(chat, "/n " + commands[chat]++);
            } else {
                stored.add(bot.messenger().enqueue(Chat.of(Integer.toString(chat)), "m" + news[chat]++));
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
