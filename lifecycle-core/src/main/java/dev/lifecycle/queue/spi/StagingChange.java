package dev.lifecycle.queue.spi;

import dev.lifecycle.queue.FailedEntry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change to the staged entries of a queue. Staging is how entries reach a queue from outside: any process and any
 * transaction can stage one, and the holder of the queue's lock {@linkplain QueueStore#admit admits} it when it is due.
 */
public sealed interface StagingChange extends FinishEffect {

    /** The name of the queue. */
    String queue();

    /** Which staged entries are admitted first. */
    enum Priority {
        NORMAL,
        /** Admitted only while the queue's memory has room to spare, so a backlog of these holds up no other entry. */
        BULK
    }

    /**
     * Stages an entry.
     *
     * @param id unique in the queue; it stays with the entry, also among the failed ones
     * @param lane entries of one lane and priority run in the order of their due times, and then as they were written
     * @param dueAtMillis 0 for at once
     * @param name null, or a name under which it replaces a staged entry and can be replaced or removed itself
     */
    @SuppressWarnings("ArrayRecordComponent") // Entries are told apart by id, and a copy for each would cost.
    record Put(
            String queue,
            String id,
            @Nullable String lane,
            byte[] payload,
            Priority priority,
            long dueAtMillis,
            @Nullable String name)
            implements StagingChange {

        /** An entry that is due at once, and has no name. */
        public Put(String queue, String id, @Nullable String lane, byte[] payload, Priority priority) {
            this(queue, id, lane, payload, priority, 0, null);
        }
    }

    /** Keeps among the queue's failed entries one that has never been in it. Not for a transaction of the application. */
    @SuppressWarnings("ArrayRecordComponent") // As for Put.
    record Fail(String queue, FailedEntry description, byte[] payload) implements StagingChange {}

    /** Removes the staged entry of that name, unless it has been admitted. */
    record Remove(String queue, String name) implements StagingChange {}

    /**
     * The name for a staged entry that cleans up after a failed entry of the same queue. It becomes due when that entry is discarded,
     * expires or makes room for newer ones.
     */
    static String cleanUpName(String failedId) {
        return "clean-up after " + failedId;
    }

    /**
     * Makes further changes only if the staged entry of that name has that id, or only if it has not. An entry that has
     * the id stays as it is until the transaction ends.
     */
    record Conditional(String queue, String name, String id, boolean ifPresent, List<StagingChange> changes)
            implements StagingChange {}
}
