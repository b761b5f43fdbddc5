package dev.lifecycle.spring.actuate;

import dev.lifecycle.bot.AccountStatus;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.Plugins;
import dev.lifecycle.bus.HandlerInfo;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.spring.actuate.LifecycleEndpoint.Action;
import dev.lifecycle.spring.actuate.LifecycleEndpoint.Result;
import dev.lifecycle.spring.actuate.LifecycleReport.AdapterEntry;
import dev.lifecycle.spring.actuate.LifecycleReport.FailureEntry;
import dev.lifecycle.spring.actuate.LifecycleReport.PluginEntry;
import dev.lifecycle.spring.actuate.LifecycleReport.RunnerEntry;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The bot's part of the {@link LifecycleEndpoint}, which must itself load without the bot's classes. */
final class BotOperations {

    private static final int MOST_FAILED_UPDATES = 100;
    private static final Duration WAIT_FOR_STORAGE = Duration.ofSeconds(5);

    /** Longer than an unload waits for its handlers. */
    private static final Duration WAIT_FOR_CHANGE = Duration.ofSeconds(60);

    private final Bot bot;

    BotOperations(Bot bot) {
        this.bot = bot;
    }

    LifecycleReport report(List<HandlerInfo> hooks) {
        return new LifecycleReport(
                hooks,
                bot.plugins().statuses().entrySet().stream()
                        .map(plugin -> new PluginEntry(plugin.getKey(), nameOf(plugin.getValue())))
                        .toList(),
                bot.accounts().stream().map(this::describe).toList(),
                bot.runners().stream()
                        .map(runner -> new RunnerEntry(
                                runner.name(),
                                runner.isAsync(),
                                runner.interval().orElse(null)))
                        .toList());
    }

    Result change(Action action, @Nullable String plugin, @Nullable String adapter, @Nullable String update) {
        Plugins plugins = bot.plugins();
        Set<String> names = plugins.statuses().keySet();
        CompletableFuture<Boolean> change = switch (action) {
            case LOAD -> plugins.load(oneOf(names, "plugin", plugin));
            case UNLOAD -> plugins.unload(oneOf(names, "plugin", plugin));
            case RELOAD -> plugins.reload(oneOf(names, "plugin", plugin));
            case RELOAD_ALL -> plugins.reloadAll();
            case REPLAY -> replay(adapter, update);
        };
        if (!Deadline.in(WAIT_FOR_CHANGE).await(change)) {
            return new Result(false, "It has not ended yet, and goes on");
        }
        String refusal = action == Action.REPLAY
                ? "This process does not hold the inbox, or cannot reach it"
                : "The bot is not running";
        return change.handle(
                        (success, failure) -> failure == null ? new Result(success, null) : new Result(false, refusal))
                .join();
    }

    private CompletableFuture<Boolean> replay(@Nullable String adapter, @Nullable String update) {
        String name = oneOf(bot.accounts().stream().map(AccountStatus::name).toList(), "adapter", adapter);
        if (update == null) {
            throw LifecycleEndpoint.invalid("'update' must be the id of a failed update");
        }
        return bot.replay(name, update);
    }

    private AdapterEntry describe(AccountStatus account) {
        Throwable problem = account.problem();
        return new AdapterEntry(
                account.name(),
                account.platform(),
                account.accountId(),
                account.status(),
                account.online(),
                problem == null ? null : problem.getClass().getName(),
                nameOf(account.inbox().state()),
                account.inbox().stored(),
                failedUpdates(account.name()));
    }

    private @Nullable List<FailureEntry> failedUpdates(String adapter) {
        CompletableFuture<List<FailedEntry>> read = bot.failedUpdates(adapter, MOST_FAILED_UPDATES);
        if (!Deadline.in(WAIT_FOR_STORAGE).await(read) || read.isCompletedExceptionally()) {
            return null;
        }
        return read.join().stream()
                .map(failed -> new FailureEntry(failed.id(), failed.failedAt(), failed.errorType()))
                .toList();
    }

    private static String oneOf(Collection<String> names, String parameter, @Nullable String given) {
        if (given == null || !names.contains(given)) {
            throw LifecycleEndpoint.invalid("'" + parameter + "' must be one of " + names);
        }
        return given;
    }

    private static String nameOf(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
