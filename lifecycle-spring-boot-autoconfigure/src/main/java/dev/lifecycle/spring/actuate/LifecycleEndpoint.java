package dev.lifecycle.spring.actuate;

import dev.lifecycle.bot.AccountStatus;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.handler.Plugins;
import dev.lifecycle.bus.HandlerInfo;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.queue.FailedEntry;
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
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/** Shows the bus and the bot. It changes them only with {@code management.endpoint.lifecycle.access=unrestricted}. */
@Endpoint(id = "lifecycle", defaultAccess = Access.READ_ONLY)
public class LifecycleEndpoint {

    private static final int MOST_FAILED_UPDATES = 100;
    private static final Duration WAIT_FOR_STORAGE = Duration.ofSeconds(5);

    /** Longer than an unload waits for its handlers. */
    private static final Duration WAIT_FOR_CHANGE = Duration.ofSeconds(60);

    /** What can be asked for. */
    public enum Action {
        LOAD,
        UNLOAD,
        RELOAD,
        RELOAD_ALL,
        REPLAY
    }

    /**
     * How a change went.
     *
     * @param reason why it could not be made or awaited; null where it has run, well or not
     */
    public record Result(boolean success, @Nullable String reason) implements OperationResponseBody {}

    private final LifecycleBus bus;
    private final @Nullable Bot bot;

    /** Creates one for an application with or without a bot. */
    public LifecycleEndpoint(LifecycleBus bus, @Nullable Bot bot) {
        this.bus = bus;
        this.bot = bot;
    }

    /** The present state. */
    @ReadOperation
    public LifecycleReport report() {
        List<HandlerInfo> hooks = bus.statistics().handlers();
        Bot shown = bot;
        if (shown == null) {
            return new LifecycleReport(hooks, List.of(), List.of(), List.of());
        }
        return new LifecycleReport(
                hooks,
                shown.plugins().statuses().entrySet().stream()
                        .map(plugin -> new PluginEntry(plugin.getKey(), nameOf(plugin.getValue())))
                        .toList(),
                shown.accounts().stream()
                        .map(account -> describe(shown, account))
                        .toList(),
                shown.runners().stream()
                        .map(runner -> new RunnerEntry(
                                runner.name(),
                                runner.isAsync(),
                                runner.interval().orElse(null)))
                        .toList());
    }

    /** Changes a plugin, or replays an adapter's failed update, and waits for the result. */
    @WriteOperation
    public Result change(Action action, @Nullable String plugin, @Nullable String adapter, @Nullable String update) {
        if (bot == null) {
            throw invalid("The application has no bot");
        }
        Plugins plugins = bot.plugins();
        Set<String> names = plugins.statuses().keySet();
        CompletableFuture<Boolean> change = switch (action) {
            case LOAD -> plugins.load(oneOf(names, "plugin", plugin));
            case UNLOAD -> plugins.unload(oneOf(names, "plugin", plugin));
            case RELOAD -> plugins.reload(oneOf(names, "plugin", plugin));
            case RELOAD_ALL -> plugins.reloadAll();
            case REPLAY -> replay(bot, adapter, update);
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

    private static CompletableFuture<Boolean> replay(Bot bot, @Nullable String adapter, @Nullable String update) {
        String name = oneOf(bot.accounts().stream().map(AccountStatus::name).toList(), "adapter", adapter);
        if (update == null) {
            throw invalid("'update' must be the id of a failed update");
        }
        return bot.replay(name, update);
    }

    private static AdapterEntry describe(Bot bot, AccountStatus account) {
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
                failedUpdates(bot, account.name()));
    }

    private static @Nullable List<FailureEntry> failedUpdates(Bot bot, String adapter) {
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
            throw invalid("'" + parameter + "' must be one of " + names);
        }
        return given;
    }

    private static InvalidEndpointRequestException invalid(String reason) {
        return new InvalidEndpointRequestException(reason, reason);
    }

    private static String nameOf(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
