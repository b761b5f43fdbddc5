package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.delivery.InboxStatus;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.testing.CrashableStorage;
import dev.lifecycle.testing.Logs;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.Waits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

/** A bot on an SQLite file and a hand-driven platform. Each {@link #options} begins the next process's set-up. */
abstract class BotFixture {

    @TempDir
    Path directory;

    @AutoClose
    final Logs logs = new Logs();

    final CountDownLatch release = new CountDownLatch(1);
    final List<String> seen = Collections.synchronizedList(new ArrayList<>());
    final Plugin plugin = Plugin.named("main").onCommand("echo", UpdateContext::argumentText);
    private final List<Bot> bots = new ArrayList<>();
    TestAdapter platform;
    CrashableStorage storage;

    BotOptions options() {
        return options(new TestAdapter());
    }

    BotOptions options(TestAdapter adapter) {
        platform = adapter;
        storage = new CrashableStorage(Storages.sqlite(directory));
        return new BotOptions().adapter(platform).storage(storage);
    }

    Bot create(BotOptions options) {
        Bot bot = Bot.create(options);
        bots.add(bot);
        return bot;
    }

    Bot start(BotOptions options, Plugin... others) {
        Bot bot = create(options).addPlugins(plugin).addPlugins(others);
        bot.start();
        return bot;
    }

    Bot start(Plugin... others) {
        return start(options(), others);
    }

    /** A handler that notes its text, waits for the release, and echoes. */
    Object block(UpdateContext context) throws InterruptedException {
        seen.add(context.argumentText());
        release.await();
        return context.argumentText();
    }

    void awaitSeen(int count) {
        Waits.until(() -> seen.size() >= count);
    }

    static InboxStatus inbox(Bot bot) {
        return bot.accounts().get(0).inbox();
    }

    static void awaitOutcome(Bot bot, Outcome outcome, long count) {
        Waits.eventually(() -> assertThat(inbox(bot).outcomes()).containsEntry(outcome, count));
    }

    static void awaitEmpty(Bot bot) {
        // The status follows a commit, so it may not count the last arrival before the inbox has answered a later call.
        bot.failedUpdates(bot.accounts().get(0).name(), 1)
                .exceptionally(refused -> null)
                .join();
        Waits.until(() -> inbox(bot).stored() == 0);
    }

    @AfterEach
    void closeBots() {
        release.countDown();
        bots.forEach(Bot::close);
    }
}
