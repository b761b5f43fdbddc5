package dev.lifecycle.spring.actuate;

import dev.lifecycle.bus.HandlerInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** What the {@code lifecycle} endpoint shows. Of an exception it has only the type, as a message may quote a user. */
record LifecycleReport(
        List<HandlerInfo> hooks, List<PluginEntry> plugins, List<AdapterEntry> adapters, List<RunnerEntry> runners)
        implements OperationResponseBody {

    /** A plugin. They are listed in load order. */
    record PluginEntry(String name, String status) {}

    /**
     * An adapter and its inbox.
     *
     * @param failedUpdates the newest; null where this process cannot read them, as on a stand-by
     */
    record AdapterEntry(
            String name,
            String platform,
            String accountId,
            String status,
            boolean online,
            @Nullable String errorType,
            String inbox,
            long stored,
            @Nullable List<FailureEntry> failedUpdates) {}

    /** An update that can be replayed. */
    record FailureEntry(String id, Instant failedAt, String errorType) {}

    /** A runner, whose interval is null if it runs once. */
    record RunnerEntry(String name, boolean async, @Nullable Duration interval) {}
}
