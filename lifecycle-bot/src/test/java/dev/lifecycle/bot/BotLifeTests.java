package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.queue.QueueState;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.Waits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BotLifeTests extends BotFixture {

    @Test
    void creationNamesTheMissingOption() {
        assertThatThrownBy(() -> Bot.create(new BotOptions().storage(Storages.memory())))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("no adapter");
        assertThatThrownBy(() -> Bot.create(new BotOptions().adapter(new TestAdapter())))
                .hasMessageContaining("no storage");
        assertThatThrownBy(() -> new BotOptions().maxWorkers(0)).hasMessageContaining("lifecycle.bot.max-workers");
        assertThatThrownBy(() -> Bot.create(options().adapter(new TestAdapter())))
                .hasMessageContaining("named 'test'");
    }

    @Test
    void aRefusedRunDoesNotUseTheBotUp() {
        Bot bot = create(options());
        assertThatThrownBy(bot::start).hasMessageContaining("no plugin");
        bot.addPlugins(plugin).setPrefixes();
        assertThatThrownBy(bot::start).hasMessageContaining("no command prefix");
        assertThat(directory).isEmptyDirectory();

        bot.setPrefixes("!").start();

        assertThat(platform.ask("1", "!echo hi")).isEqualTo("hi");
    }

    @Test
    void laterEditsToAPluginDoNotReachTheBot() {
        Trigger command = Trigger.command("ping");
        Bot bot = create(options()).addPlugins(plugin.on(command, context -> "pong"));
        plugin.onCommand("late", context -> "late");
        command.aliases("alias");
        bot.start();

        platform.say("1", "/late");
        platform.say("1", "/alias");

        assertThat(platform.ask("1", "/ping")).isEqualTo("pong");
        awaitOutcome(bot, Outcome.UNHANDLED, 2);
    }

    @Test
    void configuringAfterTheRunChangesNothingAndWarnsByName() {
        Bot bot = start();

        bot.addPlugins(Plugin.named("late"))
                .addMiddleware((context, next) -> {})
                .addRunners(Runner.once("late", stop -> {}))
                .addAppData("late")
                .setPrefixes("!")
                .setUpdateTypes("poll")
                .setErrorTemplate("late %s");

        assertThat(platform.ask("1", "/echo still")).isEqualTo("still");
        assertThat(bot.runners()).isEmpty();
        assertThat(logs.containing("changes nothing"))
                .extracting(line -> line.split(" ")[1])
                .containsExactly(
                        "addPlugins",
                        "addMiddleware",
                        "addRunners",
                        "addAppData",
                        "setPrefixes",
                        "setUpdateTypes",
                        "setErrorTemplate");
    }

    @Test
    void ofRacingStartsOneWinsAndNoLaterOne() {
        Bot bot = create(options()).addPlugins(plugin);
        List<Throwable> results = IntStream.range(0, 4)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> catchThrowable(bot::start), task -> new Thread(task).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .filter(Objects::nonNull)
                .toList();
        bot.stop().join();

        assertThat(results).hasSize(3).hasOnlyElementsOfType(BotAlreadyRunException.class);
        assertThatThrownBy(bot::run).isInstanceOf(BotAlreadyRunException.class);
    }

    @Test
    void interruptingRunDrainsAndReturns() throws InterruptedException {
        Bot bot = create(options()).addPlugins(plugin.onCommand("block", this::block));
        var runner = new Thread(bot::run);
        runner.start();
        platform.say("1", "/block a");
        awaitSeen(1);

        runner.interrupt();
        Waits.until(bot::isStopRequested);
        release.countDown();
        runner.join();

        assertThat(platform.textsTo("1")).containsExactly("a");
        assertThat(bot.isRunning()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHandlerCanStopOrCloseTheBotAndItsUpdateDoesNotComeBack(boolean close) {
        var self = new AtomicReference<Bot>();
        plugin.onCommand("quit", context -> {
            Runnable quit = close ? self.get()::close : self.get()::stop;
            quit.run();
            return "bye";
        });
        self.set(start());

        assertThat(platform.ask("1", "/quit")).isEqualTo("bye");
        Waits.until(() -> !self.get().isRunning());
        start();

        assertThat(platform.ask("1", "/echo next")).isEqualTo("next");
    }

    @Test
    void closeReleasesPluginsThenAdaptersEvenIfOneThrowsAndOnlyOnce() {
        plugin.onLoad(context -> context.store().put("key", "value"));
        plugin.onUnload(context -> seen.add("unload")).onClose(() -> {
            seen.add("plugin");
            throw new IOException("plugin trouble");
        });
        Bot bot = start(options(new TestAdapter() {
            @Override
            public void close() {
                seen.add("adapter");
                throw new IllegalStateException("adapter trouble");
            }
        }));

        bot.close();
        bot.close();

        assertThat(seen).containsExactly("unload", "plugin", "adapter");
        assertThat(logs.containing("trouble")).hasSize(2);
        assertThat(directory.resolve("lifecycle.db-wal"))
                .as("the last connection removes it")
                .doesNotExist();
    }

    @Test
    void closeLeavesNoThreadAndARunningBotKeepsTheJvmAlive() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Supplier<List<Thread>> ours = () -> Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread) && thread.getName().startsWith("lifecycle-"))
                .toList();
        Bot bot = start();
        platform.ask("1", "/echo hi");
        assertThat(ours.get()).anyMatch(thread -> !thread.isDaemon());

        bot.close();

        Waits.eventually(() -> assertThat(ours.get()).isEmpty());
    }

    @Test
    void aBotThatOnlySendsRunsTheOutboxAndNoInbox() {
        Bot bot = create(options().sendOnly());
        bot.start();

        bot.messenger().send(5, "news").join();

        assertThat(platform.textsTo("5")).containsExactly("news");
        assertThat(inbox(bot).state()).isEqualTo(QueueState.CLOSED);
        bot.close();
        assertThat(bot.messenger().send(5, "late")).failsWithin(Duration.ofMinutes(1));
    }

    @Test
    void handlersGetAppDataByType() {
        plugin.onCommand("zone", context -> context.get(Locale.class).toString());
        create(options()).addPlugins(plugin).addAppData(Locale.GERMAN).start();

        assertThat(platform.ask("1", "/zone")).isEqualTo("de");
    }
}
