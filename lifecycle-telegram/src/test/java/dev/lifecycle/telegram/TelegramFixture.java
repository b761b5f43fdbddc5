package dev.lifecycle.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.AccountStatus;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.test.FakeTelegram;
import dev.lifecycle.testing.Logs;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

/** A bot on an SQLite file, talking to the fake Telegram. */
abstract class TelegramFixture {

    @TempDir
    Path directory;

    @AutoClose
    final FakeTelegram telegram = FakeTelegram.start();

    final AdjustableClock clock = new AdjustableClock();

    @AutoClose
    final LifecycleBus bus = LifecycleBus.builder().clock(clock).build();

    @AutoClose
    final Logs logs = new Logs();

    final Plugin plugin = Plugin.named("main").onCommand("echo", UpdateContext::argumentText);
    final CountDownLatch release = new CountDownLatch(1);
    final List<String> seen = Collections.synchronizedList(new ArrayList<>());
    private final List<Bot> bots = new ArrayList<>();

    static ClientOptions clientOf(FakeTelegram server) {
        return ClientOptions.of(server.token()).apiUrl(server.apiUrl()).rateLimit(false);
    }

    TelegramOptions telegramOptions() {
        return new TelegramOptions(clientOf(telegram));
    }

    BotOptions options(TelegramAdapter adapter) {
        return new BotOptions().adapter(adapter).storage(Storages.sqlite(directory));
    }

    BotOptions options(TelegramOptions options) {
        return options(new TelegramAdapter(options));
    }

    /** A bot that paces its sends, as by default. It and the fake go by {@link #clock}. */
    BotOptions pacedOnTheClock() {
        telegram.setClock(clock);
        return options(new TelegramOptions(clientOf(telegram).rateLimit(true))).bus(bus);
    }

    /** Moves the clock in steps until the condition holds. */
    void advanceUntil(Duration step, Callable<Boolean> condition) {
        Waits.until(() -> {
            if (condition.call()) {
                return true;
            }
            clock.advance(step);
            return false;
        });
    }

    Bot start(BotOptions options) {
        return start(options, bot -> {});
    }

    Bot start(BotOptions options, Consumer<Bot> configure) {
        return start(Bot.create(options), configure);
    }

    Bot start(Bot bot, Consumer<Bot> configure) {
        bot.addPlugins(plugin);
        bots.add(bot);
        configure.accept(bot);
        bot.start();
        return bot;
    }

    Bot start() {
        return start(options(telegramOptions()));
    }

    static AccountStatus account(Bot bot) {
        return bot.accounts().get(0);
    }

    /** A message in private chat 1, with further fields. */
    static String message(String fields) {
        return """
                {"message_id":1,"date":1,"chat":{"id":1,"type":"private"},"from":{"id":1,"is_bot":false,"first_name":"A"},%s}""".formatted(fields);
    }

    @AfterEach
    void closeBots() {
        release.countDown();
        bots.forEach(Bot::close);
        assertThat(logs.containing(telegram.token().split(":")[1]))
                .as("the token in the log")
                .isEmpty();
    }
}
