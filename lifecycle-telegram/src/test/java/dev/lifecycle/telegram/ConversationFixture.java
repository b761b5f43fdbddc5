package dev.lifecycle.telegram;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.FakeTelegram;
import dev.lifecycle.test.TestKit;
import dev.lifecycle.testing.Logs;
import dev.lifecycle.time.AdjustableClock;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

/** A bot on an SQLite file, driven through the kit. */
abstract class ConversationFixture {

    static final String STALE = "This button no longer works.";

    @TempDir
    Path directory;

    @AutoClose
    final TestKit kit = TestKit.start();

    @AutoClose
    final Logs logs = new Logs();

    final FakeTelegram telegram = kit.telegram();
    final Conversation ann = kit.newUser().named("Ann");
    final AdjustableClock clock = new AdjustableClock();
    final Plugin plugin = Plugin.named("main");
    boolean pacing;
    Storage storage;
    Bot bot;

    void start() {
        start(unchanged -> {});
    }

    void start(Consumer<Bot> configure) {
        kit.run(() -> {
            storage = Storages.sqlite(directory);
            var client =
                    ClientOptions.of(telegram.token()).apiUrl(telegram.apiUrl()).rateLimit(pacing);
            bot = Bot.create(new BotOptions()
                            .adapter(new TelegramAdapter(client))
                            .storage(storage)
                            .bus(LifecycleBus.builder().clock(clock).build()))
                    .addPlugins(plugin);
            configure.accept(bot);
            return bot;
        });
    }

    static Chat chatOf(Conversation user) {
        return Chat.of(Long.toString(user.chatId()));
    }
}
