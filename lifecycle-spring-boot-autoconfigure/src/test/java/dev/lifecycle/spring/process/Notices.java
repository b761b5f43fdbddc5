package dev.lifecycle.spring.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.FakeTelegram;
import dev.lifecycle.testing.Waits;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Seeded traffic in which each command sends a numbered notice to another chat in a transaction, some of which roll back, and
 * then replies. Telegram answers some calls with a 429, and has outages. This also checks what has arrived.
 */
public final class Notices {

    private static final int CHATS = 25;
    private static final long NOTICE_CHAT_OFFSET = 1000;

    private final FakeTelegram telegram;
    private final Random arrivals;
    private final int[] asked = new int[CHATS + 1];

    public Notices(FakeTelegram telegram, long seed) {
        this.telegram = telegram;
        this.arrivals = new Random(seed);
        var faults = new Random(seed);
        var outage = new AtomicInteger();
        telegram.intercept(call -> {
            if (!call.is("sendMessage")) {
                return null;
            }
            int dice = faults.nextInt(200);
            if (dice == 0) {
                outage.set(6);
            }
            if (outage.getAndDecrement() > 0) {
                return Answer.error(502, "Bad Gateway");
            }
            return dice < 8 ? Answer.tooManyRequests(1) : null;
        });
    }

    /** What the handler of {@code /notice} does. */
    public static String send(Messenger messenger, TransactionTemplate transactions, long chat, int number) {
        transactions.executeWithoutResult(transaction -> {
            messenger.enqueue(Chat.of(Long.toString(NOTICE_CHAT_OFFSET + chat)), Integer.toString(number));
            if (rollsBack(number)) {
                transaction.setRollbackOnly();
            }
        });
        return Integer.toString(number);
    }

    private static boolean rollsBack(int number) {
        return number % 5 == 3;
    }

    /** Sends commands, and returns while the bot is in the middle of them. */
    public void sendSome() {
        int goal = telegram.sent().size() + 30 + arrivals.nextInt(40);
        for (int i = 0; i < 100; i++) {
            int chat = 1 + arrivals.nextInt(CHATS);
            telegram.say(chat, "/notice " + chat + " " + asked[chat]++);
        }
        Waits.until(() -> telegram.sent().size() >= goal);
    }

    /** Waits for the replies and the committed notices, and checks that nothing else came and that each chat is in order. */
    public void assertAllArriveInOrder(boolean mayRepeat) {
        for (int chat = 1; chat <= CHATS; chat++) {
            assertArrive(chat, IntStream.range(0, asked[chat]), mayRepeat);
            assertArrive(
                    NOTICE_CHAT_OFFSET + chat,
                    IntStream.range(0, asked[chat]).filter(number -> !rollsBack(number)),
                    mayRepeat);
        }
    }

    private void assertArrive(long chat, IntStream numbers, boolean mayRepeat) {
        List<String> expected = numbers.mapToObj(Integer::toString).toList();
        Waits.until(() -> telegram.textsSentTo(chat).containsAll(expected));
        List<String> texts = telegram.textsSentTo(chat);
        assertThat(mayRepeat ? texts.stream().distinct().toList() : texts)
                .as("chat %d", chat)
                .isEqualTo(expected);
    }
}
