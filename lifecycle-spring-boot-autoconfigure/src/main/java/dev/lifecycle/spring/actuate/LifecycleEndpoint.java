package dev.lifecycle.spring.actuate;

import dev.lifecycle.bus.HandlerInfo;
import dev.lifecycle.bus.LifecycleBus;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/** Shows the bus and the bot. It changes them only with {@code management.endpoint.lifecycle.access=unrestricted}. */
@Endpoint(id = "lifecycle", defaultAccess = Access.READ_ONLY)
class LifecycleEndpoint {

    /** What can be asked for. */
    enum Action {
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
    record Result(boolean success, @Nullable String reason) implements OperationResponseBody {}

    private final LifecycleBus bus;
    private final @Nullable BotOperations bot;

    LifecycleEndpoint(LifecycleBus bus, @Nullable BotOperations bot) {
        this.bus = bus;
        this.bot = bot;
    }

    /** The present state. */
    @ReadOperation
    public LifecycleReport report() {
        List<HandlerInfo> hooks = bus.statistics().handlers();
        return bot == null ? new LifecycleReport(hooks, List.of(), List.of(), List.of()) : bot.report(hooks);
    }

    /** Changes a plugin, or replays an adapter's failed update, and waits for the result. */
    @WriteOperation
    public Result change(Action action, @Nullable String plugin, @Nullable String adapter, @Nullable String update) {
        if (bot == null) {
            throw invalid("The application has no bot");
        }
        return bot.change(action, plugin, adapter, update);
    }

    static InvalidEndpointRequestException invalid(String reason) {
        return new InvalidEndpointRequestException(reason, reason);
    }
}
