package dev.lifecycle.telegram.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.FakeTelegram;
import dev.lifecycle.time.AdjustableClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.slf4j.LoggerFactory;
import org.telegram.telegrambots.meta.api.methods.send.SendMessage;

/** A fake Telegram, clients for it, and everything that any logger says at any level. */
abstract class ClientFixture {

    static final byte[] NO_PARAMETERS = "{}".getBytes(UTF_8);
    static final Answer BAD_GATEWAY = Answer.raw(502, "text/html", "<h1>Bad Gateway</h1>".getBytes(UTF_8));

    final FakeTelegram telegram = FakeTelegram.start();
    final AdjustableClock clock = new AdjustableClock();
    final LifecycleBus bus = LifecycleBus.builder().clock(clock).build();
    final Queue<String> logged = new ConcurrentLinkedQueue<>();

    private final List<BotApiClient> clients = new ArrayList<>();
    private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private final Level usualLevel = root.getLevel();
    private final AppenderBase<ILoggingEvent> recorder = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            logged.add(event.getLevel() + " " + event.getFormattedMessage()
                    + ThrowableProxyUtil.asString(event.getThrowableProxy()));
        }
    };

    final BotApiClient client = client(options());

    @BeforeEach
    void recordLogs() {
        recorder.start();
        root.addAppender(recorder);
        root.setLevel(Level.TRACE);
    }

    @AfterEach
    void closeAll() {
        clients.forEach(BotApiClient::close);
        root.detachAppender(recorder);
        root.setLevel(usualLevel);
        telegram.close();
        bus.close();
        assertThat(logged)
                .noneMatch(
                        line -> line.startsWith("ERROR") || line.toLowerCase().contains(secret().toLowerCase()));
    }

    ClientOptions options() {
        return ClientOptions.of(telegram.token()).apiUrl(telegram.apiUrl()).rateLimit(false);
    }

    String secret() {
        return telegram.token().substring(telegram.token().indexOf(':') + 1);
    }

    BotApiClient client(ClientOptions custom) {
        var created = new BotApiClient(ClientSettings.of(custom), bus);
        clients.add(created);
        return created;
    }

    /** The next calls get these answers; the later ones, normal answers. */
    void answerFirst(Answer... answers) {
        Queue<Answer> script = new ConcurrentLinkedQueue<>(List.of(answers));
        telegram.intercept(call -> script.poll());
    }

    int sendsReceived() {
        return telegram.calls("sendMessage").size();
    }

    static SendMessage message(long chatId, String text) {
        return new SendMessage(Long.toString(chatId), text);
    }

    static CompletableFuture<byte[]> deliver(BotApiClient via, long chatId, String text) {
        return deliver(via, chatId, text, CallPolicy.UNTIL_CANCELLED);
    }

    static CompletableFuture<byte[]> deliver(BotApiClient via, long chatId, String text, CallPolicy policy) {
        return via.deliver(
                "sendMessage",
                chatId,
                chat -> ("{\"chat_id\":" + chat + ",\"text\":\"" + text + "\"}").getBytes(UTF_8),
                policy);
    }

    /** Moves the clock in steps until the condition holds. */
    void advanceUntil(Duration step, BooleanSupplier condition) {
        until(() -> {
            if (condition.getAsBoolean()) {
                return true;
            }
            clock.advance(step);
            return false;
        });
    }

    static void until(BooleanSupplier condition) {
        Awaitility.await()
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(30))
                .until(condition::getAsBoolean);
    }
}
