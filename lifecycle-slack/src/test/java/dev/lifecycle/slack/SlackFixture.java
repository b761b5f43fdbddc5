package dev.lifecycle.slack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.test.BotMessage;
import dev.lifecycle.test.ChatUser;
import dev.lifecycle.test.Conversation;
import dev.lifecycle.test.FakeSlack;
import dev.lifecycle.test.TestKit;
import dev.lifecycle.testing.Waits;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A bot on an SQLite file, and a fake Slack that enforces its limits. */
abstract class SlackFixture {

    static final ChatUser ANN = new ChatUser(7, "Ann", null, 7);
    static final ChatUser ANN_IN_CHANNEL = new ChatUser(7, "Ann", null, -9);

    final TestKit kit = TestKit.start();
    final FakeSlack slack = kit.use(FakeSlack.start());
    final Conversation ann = kit.user(ANN.id()).on("slack");
    final Conversation channel = ann.in(ANN_IN_CHANNEL.chatId());

    @TempDir
    Path directory;

    static SlackOptions optionsFor(FakeSlack slack) {
        return SlackOptions.of(slack.appId(), slack.token()).apiUrl(slack.apiUrl());
    }

    static Plugin echo() {
        return Plugin.named("echo")
                .onCommand("echo", UpdateContext::argumentText)
                .on(Trigger.message(), UpdateContext::text);
    }

    static Plugin asking() {
        return Plugin.named("asking")
                .onCommand("ask", context -> Move.enter("ask", "name", "").reply("Name?"))
                .scene(Scene.named("ask", String.class)
                        .expireAfter(Duration.ofMinutes(1))
                        .onExpiry((context, state) -> "Too late")
                        .step("name", (context, state) -> Move.exit().reply("Hello, " + context.text())));
    }

    static JsonNode json(BotMessage message) {
        return (JsonNode) message.source();
    }

    Bot run(Plugin plugin) {
        Bot bot = run(new SlackAdapter(optionsFor(slack).appToken(slack.appToken())), plugin);
        Waits.until(() -> slack.openSockets() == 1);
        return bot;
    }

    Bot run(SlackAdapter adapter, Plugin plugin) {
        slack.enforceLimits();
        return kit.run(Bot.create(new BotOptions()
                        .adapter(adapter)
                        .storage(Storages.sqlite(directory))
                        .bus(kit.bus()))
                .addPlugins(plugin));
    }

    @AfterEach
    void closeTheKit() {
        kit.close();
    }
}
