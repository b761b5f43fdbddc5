package dev.lifecycle.bot.internal.run;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bus.Hook;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.AdapterEventBlocked;
import dev.lifecycle.hooks.AdapterEventDispatched;
import dev.lifecycle.hooks.AdapterEventReceive;
import dev.lifecycle.hooks.CommandExecuted;
import dev.lifecycle.hooks.CommandMatched;
import dev.lifecycle.hooks.EventPreProcess;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.queue.internal.Job;
import org.jspecify.annotations.Nullable;

/** Emits the standard hooks of one update. With no listener it builds no payload. */
record UpdateHooks(LifecycleBus bus, String platform, IncomingUpdate update, Job job) {

    void received() {
        if (bus.hasHandlers(Hooks.ADAPTER_EVENT_RECEIVE)) {
            bus.emitSync(
                    Hooks.ADAPTER_EVENT_RECEIVE, new AdapterEventReceive(platform, update.eventType(), update.type()));
        }
    }

    void blocked(Middleware middleware, String key) {
        if (bus.hasHandlers(Hooks.ADAPTER_EVENT_BLOCKED)) {
            bus.emitSync(
                    Hooks.ADAPTER_EVENT_BLOCKED,
                    new AdapterEventBlocked(
                            middleware.name(), platform, update.eventType(), detailType(), update, key));
        }
    }

    void preProcess() {
        if (bus.hasHandlers(Hooks.EVENT_PRE_PROCESS)) {
            bus.emitSync(Hooks.EVENT_PRE_PROCESS, new EventPreProcess(update.eventType(), platform, detailType()));
        }
    }

    void commandMatched(String command, String arguments) {
        if (bus.hasHandlers(Hooks.COMMAND_MATCHED)) {
            bus.emitSync(Hooks.COMMAND_MATCHED, new CommandMatched(command, arguments, platform, userId()));
        }
    }

    void commandExecuted(String command, String arguments, @Nullable Throwable error) {
        if (bus.hasHandlers(Hooks.COMMAND_EXECUTED)) {
            emitAfterHandler(
                    Hooks.COMMAND_EXECUTED,
                    new CommandExecuted(command, arguments, platform, userId(), error == null, error));
        }
    }

    boolean isDispatchedHeard() {
        return bus.hasHandlers(Hooks.ADAPTER_EVENT_DISPATCHED);
    }

    void dispatched(int handlers) {
        emitAfterHandler(
                Hooks.ADAPTER_EVENT_DISPATCHED,
                new AdapterEventDispatched(platform, update.eventType(), update.type(), handlers));
    }

    private <T> void emitAfterHandler(Hook<T> hook, T payload) {
        job.runTimed("a handler of " + hook.name(), () -> bus.emitSync(hook, payload));
    }

    private @Nullable String detailType() {
        Chat chat = update.chat();
        return chat == null ? null : chat.detailType();
    }

    private @Nullable String userId() {
        Sender sender = update.sender();
        return sender == null ? null : sender.id();
    }
}
