package dev.lifecycle.spring.actuate;

import dev.lifecycle.bus.HandlerInfo;
import dev.lifecycle.queue.FailedEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * What the {@code lifecycle} endpoint shows. Unless values are allowed, it has only the type of an exception, as a
 * message may quote a user.
 *
 * @param queues null while the storage is unreachable
 */
record LifecycleReport(
        List<HandlerInfo> hooks,
        List<PluginEntry> plugins,
        List<AdapterEntry> adapters,
        List<RunnerEntry> runners,
        @Nullable List<QueueEntry> queues)
        implements OperationResponseBody {

    /** A plugin. They are listed in load order. */
    record PluginEntry(String name, String status) {}

    /**
     * An adapter and its inbox.
     *
     * @param failedUpdates the newest; null where this process cannot read them, as on a stand-by
     * @param broadcasts the latest; null if the adapter is disabled or the storage is unreachable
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
            @Nullable List<FailureEntry> failedUpdates,
            @Nullable List<BroadcastEntry> broadcasts) {}

    /** A broadcast, as {@code BroadcastStatus} describes it. */
    record BroadcastEntry(
            String id,
            String state,
            long total,
            long sent,
            long unreachable,
            long failed,
            Instant startedAt,
            @Nullable Instant endedAt) {}

    /** A durable queue in all processes. The figures are those of {@link dev.lifecycle.queue.spi.QueueBacklog}. */
    record QueueEntry(
            String name, long due, long later, Duration oldestAge, long failed, List<FailureEntry> failures) {}

    /** An update, message or event that can be replayed. */
    record FailureEntry(
            String id,
            Instant failedAt,
            @Nullable String key,
            @Nullable String handler,
            String errorType,
            String errorMessage,
            @Nullable String content) {

        /** What Boot's endpoints put in place of a value. */
        private static final String HIDDEN = "******";

        static FailureEntry of(FailedEntry failed, String errorMessage, @Nullable String content) {
            return new FailureEntry(
                    failed.id(),
                    failed.failedAt(),
                    failed.key(),
                    failed.handler(),
                    failed.errorType(),
                    errorMessage,
                    content);
        }

        static FailureEntry withoutValues(FailedEntry failed) {
            return of(failed, HIDDEN, HIDDEN);
        }
    }

    /** A runner, whose interval is null if it runs once. */
    record RunnerEntry(String name, boolean async, @Nullable Duration interval) {}
}
