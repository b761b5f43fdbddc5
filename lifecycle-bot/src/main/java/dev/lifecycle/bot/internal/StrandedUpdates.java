package dev.lifecycle.bot.internal;

import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.internal.store.QueueName;
import dev.lifecycle.queue.spi.QueueBacklog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks for updates that a cluster has left in its partitions' inboxes, which a process without the cluster does not read. */
final class StrandedUpdates {

    private static final Logger log = LoggerFactory.getLogger(StrandedUpdates.class);

    private StrandedUpdates() {}

    /** Warns of them, in the background. Call it with the account's lock, as before that a node may still be running them. */
    static void warnOf(InboxParts parts) {
        // No other storage can have served a cluster.
        if (parts.storage().backend().equals("datasource")) {
            parts.workers().callbacks().execute(() -> countAndWarn(parts));
        }
    }

    private static void countAndWarn(InboxParts parts) {
        String partitions = Inbox.accountOf(parts.adapter()) + QueueName.SEPARATOR;
        try {
            long left = parts
                    .storage()
                    .queues()
                    .backlogs(partitions, parts.clock().instant())
                    .stream()
                    .mapToLong(QueueBacklog::due)
                    .sum();
            if (left > 0) {
                log.warn(
                        "A cluster has left {} confirmed updates of {} in its partitions' inboxes, and a process without the "
                                + "cluster does not run them. Stop this process, run a node with lifecycle.cluster.enabled=true "
                                + "until its inboxes and the topic are empty, and then switch the cluster off again.",
                        left,
                        parts.adapter().name());
            }
        } catch (StorageException outage) {
            log.debug("Could not look for updates that a cluster has left", outage);
        }
    }
}
