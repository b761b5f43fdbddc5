package dev.lifecycle.spring.actuate;

import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.internal.ManagedQueue;
import dev.lifecycle.queue.spi.QueueBacklog;
import dev.lifecycle.spring.actuate.LifecycleEndpoint.Result;
import dev.lifecycle.spring.actuate.LifecycleReport.FailureEntry;
import dev.lifecycle.spring.actuate.LifecycleReport.QueueEntry;
import dev.lifecycle.spring.internal.Secrets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The part of the {@link LifecycleEndpoint} that shows durable queues, and replays or discards their failed entries. */
record QueueOperations(Supplier<List<ManagedQueue.Source>> sources) {

    static final String UNREACHABLE = "The storage is unreachable";

    private static final int LONGEST_CONTENT = 4000;

    /** What is done with a failed entry. It tells whether there was one. */
    interface Remedy {
        boolean apply(ManagedQueue queue, String id);
    }

    /** All queues, each with that many of its failed entries, or null if the storage is unreachable. */
    @Nullable
    List<QueueEntry> report(int limit, boolean showValues) {
        try {
            return queues().stream()
                    .map(queue -> describe(queue, limit, showValues))
                    .toList();
        } catch (StorageException unreachable) {
            return null;
        }
    }

    /** Applies the remedy to those entries, in the given order. It succeeds if all of them were there. */
    Result applyTo(@Nullable String queue, @Nullable List<String> ids, Remedy remedy) {
        if (ids == null || ids.isEmpty()) {
            throw LifecycleEndpoint.invalid("'ids' must be the ids of failed entries, separated by commas");
        }
        List<String> distinct = ids.stream().distinct().toList();
        Result result = apply(queue, any -> distinct, remedy);
        return result.success() && !Integer.valueOf(distinct.size()).equals(result.count())
                ? new Result(false, "Not every id is that of a failed entry of this queue", result.count())
                : result;
    }

    /** Applies the remedy to all failed entries, or those with that type of error, in the order in which they failed. */
    Result applyToAll(@Nullable String queue, @Nullable String errorType, Remedy remedy) {
        return apply(queue, found -> oldestFirst(found, errorType), remedy);
    }

    /** Discards the entries that wait for that handler or class. It succeeds if there were any. */
    Result discardWaiting(@Nullable String queue, @Nullable String missing) {
        if (missing == null) {
            throw LifecycleEndpoint.invalid(
                    "'missing' must be the id of a handler or the name of a class, as health shows it");
        }
        try {
            int count = named(queue).discardWaitingFor(missing);
            return new Result(
                    count > 0,
                    count > 0 ? null : "No entry of this queue waits for that, or this process has it",
                    count);
        } catch (StorageException unreachable) {
            return new Result(false, UNREACHABLE);
        }
    }

    private ManagedQueue named(@Nullable String name) {
        List<ManagedQueue> queues = queues();
        List<String> names = queues.stream().map(ManagedQueue::name).toList();
        return queues.get(names.indexOf(LifecycleEndpoint.oneOf(names, "queue", name)));
    }

    private Result apply(@Nullable String name, Function<ManagedQueue, List<String>> ids, Remedy remedy) {
        int count = 0;
        try {
            ManagedQueue queue = named(name);
            for (String id : ids.apply(queue)) {
                count += remedy.apply(queue, id) ? 1 : 0;
            }
            return new Result(true, null, count);
        } catch (StorageException unreachable) {
            return new Result(false, UNREACHABLE, count);
        } catch (IllegalStateException refused) {
            return new Result(false, refused.getMessage(), count);
        }
    }

    private static List<String> oldestFirst(ManagedQueue queue, @Nullable String errorType) {
        List<String> ids = new ArrayList<>();
        for (FailedEntry failed : queue.failed(QueueBacklog.MOST_COUNTED)) {
            if (errorType == null || hasType(failed, errorType)) {
                ids.add(failed.id());
            }
        }
        Collections.reverse(ids);
        return ids;
    }

    private static boolean hasType(FailedEntry failed, String fullOrSimpleName) {
        String type = failed.errorType();
        return type.equals(fullOrSimpleName)
                || type.endsWith("." + fullOrSimpleName)
                || type.endsWith("$" + fullOrSimpleName);
    }

    private List<ManagedQueue> queues() {
        return sources.get().stream()
                .flatMap(source -> source.managedQueues().stream())
                .toList();
    }

    private static QueueEntry describe(ManagedQueue queue, int limit, boolean showValues) {
        QueueBacklog backlog = queue.backlog();
        List<FailureEntry> failures = new ArrayList<>();
        for (FailedEntry failed : queue.failed(limit)) {
            failures.add(
                    showValues
                            ? FailureEntry.of(failed, Secrets.inText(failed.errorMessage()), contentOf(queue, failed))
                            : FailureEntry.withoutValues(failed));
        }
        return new QueueEntry(
                queue.name(), backlog.due(), backlog.later(), backlog.oldestAge(), backlog.failed(), failures);
    }

    private static @Nullable String contentOf(ManagedQueue queue, FailedEntry failed) {
        String stored = queue.content(failed.id());
        String content = stored == null ? null : Secrets.inText(stored);
        return content == null || content.codePointCount(0, content.length()) <= LONGEST_CONTENT
                ? content
                : content.substring(0, content.offsetByCodePoints(0, LONGEST_CONTENT)) + "…";
    }
}
