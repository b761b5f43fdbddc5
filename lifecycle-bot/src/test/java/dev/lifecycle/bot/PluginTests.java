package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.PluginStatus;
import dev.lifecycle.bot.handler.PluginStore;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.ModuleInit;
import dev.lifecycle.hooks.ModuleLoad;
import dev.lifecycle.hooks.ModuleReload;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.TestAdapter.Event;
import dev.lifecycle.testing.Waits;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PluginTests extends BotFixture {

    private Plugin noting(String name) {
        return Plugin.named(name)
                .onCommand(name, context -> name + " " + context.argumentText())
                .onLoad(context -> seen.add("+" + name))
                .onUnload(context -> seen.add("-" + name));
    }

    @Test
    void dependenciesLoadFirstThenHigherPriorityAndUnloadInReverse() {
        start(
                        noting("low").priority(-1),
                        noting("mid"),
                        noting("high").priority(5).dependsOn("low"))
                .close();

        assertThat(seen).containsExactly("+low", "+high", "+mid", "-mid", "-high", "-low");
    }

    @Test
    void aCycleOrADuplicateIsRefusedByName() {
        assertThatThrownBy(() -> start(noting("a").dependsOn("b"), noting("b").dependsOn("a")))
                .hasMessageContaining("a -> b -> a");
        assertThatThrownBy(() -> start(noting("main"))).hasMessageContaining("Two plugins are named 'main'");
        assertThatThrownBy(() -> start(noting(platform.name()))).hasMessageContaining("already an owner");
    }

    @Test
    void aFailedLoadLeavesNothingBehindSkipsItsDependentsAndKeepsItsUpdates() {
        var broken = new AtomicBoolean(true);
        var task = new AtomicReference<Future<?>>();
        Plugin base = noting("base").onLoad(context -> {
            context.bus().on("ping", payload -> {});
            task.set(context.bus().spawn(release::await));
            if (broken.get()) {
                throw new IOException("no luck");
            }
        });
        Bot bot = create(options())
                .addPlugins(
                        base,
                        noting("child").dependsOn("base"),
                        noting("lost").lazy().dependsOn("absent"));
        List<Object> reports = new CopyOnWriteArrayList<>();
        bot.bus().on("module", reports::add);
        bot.start();

        assertThat(bot.plugins().statuses())
                .containsExactly(
                        Map.entry("base", PluginStatus.FAILED),
                        Map.entry("child", PluginStatus.SKIPPED),
                        Map.entry("lost", PluginStatus.SKIPPED));
        assertThat(reports).contains(new ModuleInit("base", false), new ModuleLoad("child", false));
        assertThat(bot.bus().hasHandlers("ping")).isFalse();
        assertThat(task.get()).isDone();

        Event kept = platform.say("1", "/child waiting");
        awaitOutcome(bot, Outcome.FAILED, 1);
        broken.set(false);
        assertThat(bot.plugins().reload("base").join()).isTrue();
        bot.replay("test", kept.id());
        assertThat(platform.awaitTexts("1", 2)).endsWith("child waiting");
    }

    @Test
    void aLazyPluginLoadsOnceAndNobodySeesItHalfLoaded() {
        var whole = new AtomicBoolean();
        Plugin lazy = noting("lazy")
                .lazy()
                .onCommand("whole", context -> "whole " + whole.get())
                .onLoad(context -> {
                    release.await();
                    whole.set(true);
                });
        Bot bot = start(options().maxWorkers(2), lazy);
        assertThat(seen).isEmpty();

        IntStream.range(0, 10).forEach(chat -> platform.say("" + chat, "/whole"));
        var lookUp = bot.plugins().lookUp("lazy");
        assertThat(platform.ask("other", "/echo workers are free")).isEqualTo("workers are free");
        assertThat(lookUp).isNotDone();
        release.countDown();

        IntStream.range(0, 10)
                .forEach(chat -> assertThat(platform.awaitTexts("" + chat, 1)).containsExactly("whole true"));
        assertThat(lookUp.join()).isPresent();
        assertThat(seen).containsExactly("+lazy");
    }

    @Test
    void anUnloadWaitsForHandlersThenRunsOnUnloadThenRemovesTasksHooksAndRoutes() {
        var bus = new AtomicReference<LifecycleBus>();
        var task = new AtomicReference<Future<?>>();
        Plugin shop = noting("shop")
                .onCommand("block", this::block)
                .onLoad(context -> {
                    bus.get().on("ping", payload -> {});
                    task.set(context.bus().spawn(new CountDownLatch(1)::await));
                })
                .onUnload(context -> seen.add("hook " + bus.get().hasHandlers("ping") + ", task "
                        + !task.get().isDone()));
        Bot bot = create(options()).addPlugins(shop, noting("cart").dependsOn("shop"));
        bus.set(bot.bus());
        bot.start();
        platform.say("1", "/block handler");
        awaitSeen(3);

        CompletableFuture<Boolean> unloaded = bot.plugins().unload("shop");
        Waits.until(() -> bot.plugins().statuses().get("shop") == PluginStatus.CHANGING);
        seen.add("released");
        release.countDown();

        assertThat(unloaded.join()).isTrue();
        assertThat(seen).endsWith("handler", "released", "-cart", "-shop", "hook true, task true");
        assertThat(bot.bus().hasHandlers("ping")).isFalse();
        assertThat(task.get()).isDone();
        platform.say("2", "/cart gone");
        awaitOutcome(bot, Outcome.UNHANDLED, 1);
        assertThat(bot.plugins().load("cart").join()).isTrue();
        assertThat(platform.ask("2", "/shop back")).isEqualTo("shop back");
    }

    @Test
    void aPluginCanReloadItselfWhetherItReturnsOrAwaitsTheFuture() {
        Plugin self = noting("self")
                .onCommand(
                        "reload",
                        context -> context.plugin().plugins().reload("self").thenApply(done -> "reloaded " + done))
                .onCommand(
                        "all",
                        context ->
                                "all " + context.plugin().plugins().reloadAll().join());
        Bot bot = start(
                self, noting("child").dependsOn("self"), noting("asleep").lazy().dependsOn("self"));
        List<ModuleReload> reports = new CopyOnWriteArrayList<>();
        bot.bus().on(Hooks.MODULE_RELOAD, reports::add);
        seen.clear();

        assertThat(platform.ask("1", "/reload")).isEqualTo("reloaded true");
        assertThat(seen).containsExactly("-child", "-self", "+self", "+child");
        assertThat(platform.ask("1", "/all")).isEqualTo("all true");
        assertThat(reports)
                .containsExactly(
                        new ModuleReload("self", true, false, Map.of("self", true, "child", true)),
                        new ModuleReload("All", true, true, Map.of("main", true, "self", true, "child", true)));
    }

    @Test
    void valuesBelongToTheirPluginAndSurviveARestart() {
        Function<String, Plugin> counter = name -> Plugin.named(name).onCommand(name, context -> {
            PluginStore store = context.plugin().store();
            store.put("count", store.get("count").orElse("") + "x");
            return store.list("").toString();
        });
        Bot first = start(counter.apply("a"));
        platform.ask("1", "/a");
        first.close();

        start(counter.apply("a"), counter.apply("b"));

        assertThat(platform.ask("1", "/a")).isEqualTo("{count=xx}");
        assertThat(platform.ask("1", "/b")).isEqualTo("{count=x}");
    }

    @Test
    void aChangeNamesAnUnknownPluginOrAStoppedBot() {
        Bot bot = start();
        assertThatThrownBy(bot.plugins().reload("mian")::join).hasMessageContainingAll("'mian'", "[main]");
        bot.close();
        assertThatThrownBy(bot.plugins().load("main")::join).hasMessageContaining("not running");
    }

    @Test
    void aPluginCanReloadItselfAfterItsReplyHasBeenSent() {
        var attached = new CountDownLatch(1);
        start(noting("a").onCommand("reload", context -> {
            CompletableFuture<String> result = context.reply("reloading")
                    .thenCompose(sent -> context.plugin().plugins().reload("a"))
                    .thenApply(String::valueOf);
            attached.countDown();
            return result;
        }));
        CompletableFuture<Void> sends = platform.holdSends();

        platform.say("1", "/reload");
        Waits.until(() -> attached.getCount() == 0);
        sends.complete(null);

        assertThat(platform.awaitTexts("1", 2)).containsExactly("reloading", "true");
    }

    @Test
    void valuesStayWhenAccountsAreAddedReorderedOrRemovedAndAnotherBotHasItsOwn() {
        plugin.onCommand("count", context -> {
            PluginStore store = context.plugin().store();
            store.put("count", store.get("count").orElse("") + "x");
            return store.get("count").orElseThrow();
        });

        assertThat(countWith("old")).isEqualTo("x");
        assertThat(countWith("new", "old")).isEqualTo("xx");
        assertThat(countWith("old", "new")).isEqualTo("xxx");
        assertThat(countWith("new")).isEqualTo("xxxx");
        assertThat(countWith("stranger")).isEqualTo("x");

        assertThat(logs.containing("has other values")).isEmpty();
        assertThat(countWith("new", "stranger")).isEqualTo("xxxxx");
        assertThat(logs.containing("stranger:1 has other values")).hasSize(1);
        assertThat(countWith("stranger")).isEqualTo("xx");
    }

    private String countWith(String first, String... further) {
        BotOptions options = options(new TestAdapter(first));
        List.of(further).forEach(name -> options.adapter(new TestAdapter(name)));
        Bot bot = start(options);
        String count = platform.ask("1", "/count");
        bot.close();
        return count;
    }
}
