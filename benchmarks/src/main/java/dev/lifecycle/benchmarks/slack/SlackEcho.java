package dev.lifecycle.benchmarks.slack;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.slack.SlackAdapter;
import dev.lifecycle.slack.SlackOptions;
import dev.lifecycle.storage.Storages;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;

/** A bot on Slack, in Socket Mode and on SQLite, that repeats each message. */
public final class SlackEcho {

    private SlackEcho() {}

    /** Takes its settings from system properties, and runs until it is ended. */
    public static void main(String[] arguments) throws InterruptedException {
        var options = SlackOptions.of(setting("app-id"), setting("token"))
                .appToken(setting("app-token"))
                .apiUrl(setting("api-url"))
                .rateLimit(false);
        Bot.create(new BotOptions()
                        .adapter(new SlackAdapter(options))
                        .storage(Storages.sqlite(Path.of(setting("directory")))))
                .addPlugins(Plugin.named("echo").on(Trigger.message(), UpdateContext::text))
                .start();
        new CountDownLatch(1).await();
    }

    private static String setting(String name) {
        return requireNonNull(System.getProperty("lifecycle.slack." + name), name);
    }
}
