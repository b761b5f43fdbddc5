package dev.lifecycle.spring.actuate;

import static dev.lifecycle.spring.actuate.LifecycleEndpoint.oneOf;

import dev.lifecycle.bot.AccountStatus;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.broadcast.Broadcasts;
import dev.lifecycle.bot.handler.Plugins;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.spring.actuate.LifecycleEndpoint.Action;
import dev.lifecycle.spring.actuate.LifecycleEndpoint.Result;
import dev.lifecycle.spring.actuate.LifecycleReport.AdapterEntry;
import dev.lifecycle.spring.actuate.LifecycleReport.BroadcastEntry;
import dev.lifecycle.spring.actuate.LifecycleReport.FailureEntry;
import dev.lifecycle.spring.actuate.LifecycleReport.PluginEntry;
import dev.lifecycle.spring.actuate.LifecycleReport.RunnerEntry;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The bot's part of the {@link LifecycleEndpoint}, which must itself load without the bot's classes. */
final class BotOperations {

    private static final int BROADCASTS_SHOWN = 100;
    private static final Duration WAIT_FOR_STORAGE = Duration.ofSeconds(5);

    /** Longer than an unload waits for its handlers. */
    private static final Duration WAIT_FOR_CHANGE = Duration.ofSeconds(60);

    private final Bot bot;

    BotOperations(Bot bot) {
        this.bot = bot;
    }

    List<PluginEntry> plugins() {
        return bot.plugins().statuses().entrySet().stream()
                .map(plugin -> new PluginEntry(plugin.getKey(), nameOf(plugin.getValue())))
                .toList();
    }

    List<AdapterEntry> adapters() {
        return bot.accounts().stream().map(this::describe).toList();
    }

    List<RunnerEntry> runners() {
        return bot.runners().stream()
                .map(runner -> new RunnerEntry(
                        runner.name(), runner.isAsync(), runner.interval().orElse(null)))
                .toList();
    }

    Result changePlugins(Action action, @Nullable String plugin) {
        Plugins plugins = bot.plugins();
        Set<String> names = plugins.statuses().keySet();
        CompletableFuture<Boolean> change = switch (action) {
            case LOAD -> plugins.load(oneOf(names, "plugin", plugin));
            case UNLOAD -> plugins.unload(oneOf(names, "plugin", plugin));
            case RELOAD -> plugins.reload(oneOf(names, "plugin", plugin));
            default -> plugins.reloadAll();
        };
        if (!Deadline.in(WAIT_FOR_CHANGE).await(change)) {
            return new Result(false, "It has not ended yet, and goes on");
        }
        return change.handle((success, failure) ->
                        failure == null ? new Result(success, null) : new Result(false, "The bot is not running"))
                .join();
    }

    /** Pauses, resumes or cancels a broadcast of that adapter, or by default of the first. */
    Result steerBroadcast(Action action, @Nullable String adapter, @Nullable String id) {
        Broadcasts broadcasts = adapter == null ? bot.broadcasts() : bot.broadcasts(adapterNamed(adapter));
        try {
            if (id == null || broadcasts.status(id).isEmpty()) {
                throw LifecycleEndpoint.invalid("'broadcast' must be the id of one of the adapter's broadcasts");
            }
            boolean changed = switch (action) {
                case PAUSE -> broadcasts.pause(id);
                case RESUME -> broadcasts.resume(id);
                default -> broadcasts.cancel(id);
            };
            return new Result(
                    changed,
                    changed
                            ? null
                            : "It is "
                                    + nameOf(broadcasts.status(id).orElseThrow().state()));
        } catch (StorageException unreachable) {
            return new Result(false, QueueOperations.UNREACHABLE);
        } catch (IllegalStateException closed) {
            return new Result(false, closed.getMessage());
        }
    }

    /** The name, if an adapter has it. */
    String adapterNamed(@Nullable String name) {
        return oneOf(bot.accounts().stream().map(AccountStatus::name).toList(), "adapter", name);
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
                failedUpdates(account.name()),
                broadcasts(account.name()));
    }

    private @Nullable List<BroadcastEntry> broadcasts(String adapter) {
        try {
            return bot.broadcasts(adapter).list(BROADCASTS_SHOWN).stream()
                    .map(each -> new BroadcastEntry(
                            each.id(),
                            nameOf(each.state()),
                            each.total(),
                            each.sent(),
                            each.unreachable(),
                            each.failed(),
                            each.startedAt(),
                            each.endedAt()))
                    .toList();
        } catch (StorageException | IllegalStateException | UnsupportedOperationException unavailable) {
            return null;
        }
    }

    private @Nullable List<FailureEntry> failedUpdates(String adapter) {
        CompletableFuture<List<FailedEntry>> read = bot.failedUpdates(adapter, LifecycleEndpoint.FAILURES_SHOWN);
        if (!Deadline.in(WAIT_FOR_STORAGE).await(read) || read.isCompletedExceptionally()) {
            return null;
        }
        return read.join().stream().map(FailureEntry::withoutValues).toList();
    }

    private static String nameOf(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
