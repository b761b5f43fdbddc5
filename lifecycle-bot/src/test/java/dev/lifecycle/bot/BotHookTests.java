package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.hooks.AdapterEventBlocked;
import dev.lifecycle.hooks.AdapterEventDispatched;
import dev.lifecycle.hooks.AdapterEventReceive;
import dev.lifecycle.hooks.CommandExecuted;
import dev.lifecycle.hooks.CommandMatched;
import dev.lifecycle.hooks.CoreInitComplete;
import dev.lifecycle.hooks.CoreUninitComplete;
import dev.lifecycle.hooks.EventPreProcess;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.MessageSent;
import dev.lifecycle.hooks.StorageReady;
import dev.lifecycle.testing.Waits;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class BotHookTests extends BotFixture {

    private final Map<String, Object> payloads = new ConcurrentHashMap<>();

    private Bot recording(Bot bot) {
        bot.bus().on("*", (payload, name) -> {
            if (!name.startsWith("storage") && !"core.init.stage".equals(name)) {
                seen.add(name);
            }
            payloads.put(name, payload);
            return null;
        });
        bot.start();
        return bot;
    }

    @Test
    void oneUpdateIsSeenInTheDocumentedOrder() {
        Bot bot = recording(create(options()).addPlugins(plugin));
        seen.clear();

        platform.say("-5", "/echo hi there");
        awaitOutcome(bot, Outcome.HANDLED, 1);

        assertThat(seen)
                .filteredOn(name -> !"command.executed".equals(name))
                .containsExactly(
                        "adapter.event.receive",
                        "event.pre_process",
                        "command.matched",
                        "message.sending",
                        "message.sent",
                        "adapter.event.dispatched");
        assertThat(seen).containsSubsequence("command.matched", "command.executed", "adapter.event.dispatched");
        assertThat(payloads.values())
                .contains(
                        new AdapterEventReceive("test", "message", "message"),
                        new EventPreProcess("message", "test", "group"),
                        new CommandMatched("echo", "hi there", "test", "-5"),
                        new MessageSent("test", "send", "group", "-5", "1"),
                        new CommandExecuted("echo", "hi there", "test", "-5", true, null),
                        new AdapterEventDispatched("test", "message", "message", 1));
    }

    @Test
    void aRefusedUpdateReachesNoHandler() {
        Bot bot = recording(
                create(options()).addPlugins(plugin).addMiddleware(Middleware.named("ban", 0, (context, next) -> {})));
        seen.clear();

        var update = platform.say("5", "/echo hi");
        awaitOutcome(bot, Outcome.BLOCKED, 1);

        assertThat(seen).containsExactly("adapter.event.receive", "adapter.event.blocked", "adapter.event.dispatched");
        assertThat(payloads.values())
                .contains(
                        new AdapterEventBlocked("ban", "test", "message", "private", update, "test:1:" + update.id()),
                        new AdapterEventDispatched("test", "message", "message", 0));
    }

    @Test
    void startAndStopAreReported() {
        Bot bot = recording(create(options()).addPlugins(plugin));
        bot.close();

        assertThat(seen)
                .filteredOn(name -> !"adapter.status.change".equals(name))
                .containsExactly(
                        "core.init.start",
                        "adapter.load",
                        "adapter.start",
                        "adapter.bot.online",
                        "module.register",
                        "module.load",
                        "module.init",
                        "core.init.complete",
                        "adapter.stop",
                        "adapter.bot.offline",
                        "adapter.stopped",
                        "module.unload",
                        "core.uninit.complete");
        var init = (CoreInitComplete) payloads.get("core.init.complete");
        assertThat(init.stages().keySet())
                .containsExactly(
                        "discovery",
                        "adapter_register",
                        "adapter_start",
                        "module_register",
                        "module_init",
                        "adapter_start_deferred",
                        "router_start");
        assertThat(List.of(init.adapters().enabled(), init.modules().enabled()))
                .containsExactly(List.of("test"), List.of("main"));
        assertThat(payloads).containsEntry("storage.ready", new StorageReady("sqlite"));
        assertThat(((CoreUninitComplete) payloads.get("core.uninit.complete")).modulePropertiesToClear())
                .containsExactly("main");
        assertThat(bot.bus().listHooks()).isEmpty();
    }

    @Test
    void aSendMadeByAMessageHookNeitherLoopsNorDeadlocks() {
        Bot bot = start(options().maxWorkers(1));
        bot.bus()
                .on(
                        Hooks.MESSAGE_SENDING,
                        event -> bot.messenger().send(1, "before").join());
        bot.bus()
                .on(
                        Hooks.MESSAGE_SENT,
                        event -> bot.messenger().send(1, "after").join());

        platform.say("1", "/echo reply");
        awaitOutcome(bot, Outcome.HANDLED, 1);

        // A reply behind a stored message is stored too, so its update may finish before it is sent.
        Waits.eventually(() -> assertThat(platform.textsTo("1")).containsExactly("before", "reply", "after"));
    }
}
