package dev.lifecycle.spring.actuate;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.queue.internal.ManagedQueue;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.Show;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/**
 * Shows the bus, the durable queues and the bot. It changes them only with {@code
 * management.endpoint.lifecycle.access=unrestricted}.
 */
@Endpoint(id = "lifecycle", defaultAccess = Access.READ_ONLY)
class LifecycleEndpoint {

    static final int FAILURES_SHOWN = 100;

    /** What can be asked for. */
    enum Action {
        LOAD,
        UNLOAD,
        RELOAD,
        RELOAD_ALL,
        REPLAY,
        REPLAY_ALL,
        DISCARD,
        DISCARD_ALL,
        DISCARD_WAITING,
        PAUSE,
        RESUME,
        CANCEL
    }

    /**
     * How a change went.
     *
     * @param reason why it could not be made in whole, or awaited
     * @param count how many entries were replayed or discarded; null for other changes
     */
    record Result(
            boolean success,
            @Nullable String reason,
            @Nullable Integer count) implements OperationResponseBody {

        Result(boolean success, @Nullable String reason) {
            this(success, reason, null);
        }
    }

    private final LifecycleBus bus;
    private final QueueOperations queues;
    private final @Nullable BotOperations bot;
    private final Show showValues;

    LifecycleEndpoint(LifecycleBus bus, QueueOperations queues, @Nullable BotOperations bot, Show showValues) {
        this.bus = bus;
        this.queues = queues;
        this.bot = bot;
        this.showValues = showValues;
    }

    /** The present state. Over JMX a caller counts as authorized, as for Boot's own endpoints. */
    @ReadOperation
    public LifecycleReport report() {
        return report(FAILURES_SHOWN, showValues.isShown(true));
    }

    LifecycleReport report(int limit, boolean withValues) {
        return new LifecycleReport(
                bus.statistics().handlers(),
                bot == null ? List.of() : bot.plugins(),
                bot == null ? List.of() : bot.adapters(),
                bot == null ? List.of() : bot.runners(),
                queues.report(limit, withValues));
    }

    /** Makes a change, and waits for the result. Each action reads only some of the parameters. */
    @WriteOperation
    public Result change(
            Action action,
            @Nullable String plugin,
            @Nullable String adapter,
            @Nullable String update,
            @Nullable String queue,
            @Nullable List<String> ids,
            @Nullable String errorType,
            @Nullable String broadcast,
            @Nullable String missing) {
        return switch (action) {
            case LOAD, UNLOAD, RELOAD, RELOAD_ALL -> bot().changePlugins(action, plugin);
            case REPLAY -> adapter == null ? queues.applyTo(queue, ids, ManagedQueue::replay) : replay(adapter, update);
            case REPLAY_ALL -> queues.applyToAll(queue, errorType, ManagedQueue::replay);
            case DISCARD -> queues.applyTo(queue, ids, ManagedQueue::discard);
            case DISCARD_ALL -> queues.applyToAll(queue, errorType, ManagedQueue::discard);
            case DISCARD_WAITING -> queues.discardWaiting(queue, missing);
            case PAUSE, RESUME, CANCEL -> bot().steerBroadcast(action, adapter, broadcast);
        };
    }

    private Result replay(String adapter, @Nullable String update) {
        if (update == null) {
            throw invalid("'update' must be the id of a failed update");
        }
        return queues.applyTo("inbox:" + bot().adapterNamed(adapter), List.of(update), ManagedQueue::replay);
    }

    private BotOperations bot() {
        if (bot == null) {
            throw invalid("The application has no bot");
        }
        return bot;
    }

    static String oneOf(Collection<String> names, String parameter, @Nullable String given) {
        if (given == null || !names.contains(given)) {
            throw invalid("'" + parameter + "' must be one of " + names);
        }
        return given;
    }

    static InvalidEndpointRequestException invalid(String reason) {
        // By default Spring Boot leaves the reason out of the response.
        LoggerFactory.getLogger(LifecycleEndpoint.class)
                .warn("Refused a request to the lifecycle endpoint: {}", reason);
        return new InvalidEndpointRequestException(reason, reason);
    }
}
