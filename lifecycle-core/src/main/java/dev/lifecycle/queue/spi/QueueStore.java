package dev.lifecycle.queue.spi;

import dev.lifecycle.SetupException;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.database.WriteRejectedException;
import dev.lifecycle.queue.FailedEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/**
 * One named queue, used by one thread. All but {@link #tryLock} and {@link #close} need the lock.
 *
 * <p>Any call can throw {@link StorageException}. The next one then connects again, and throws {@link
 * LockLostException} if another process has held the lock in between. A call that throws {@link WriteRejectedException}
 * has changed nothing, and the store goes on working. A negative limit is an {@link IllegalArgumentException}. Ids, lanes and
 * messages can be any text.
 */
public interface QueueStore extends AutoCloseable {

    /** How long an id is remembered. Telegram redelivers for a day, and may reuse ids after a week. */
    Duration ID_RETENTION = Duration.ofHours(25);

    /** How long an {@linkplain UndeliverableException undeliverable} message is kept by default, and any failed entry on the heap. */
    Duration FAILED_RETENTION = Duration.ofDays(7);

    /** How many failed entries a queue on the heap keeps; the oldest go first. */
    int FAILED_LIMIT = 10_000;

    /**
     * Takes the queue's lock unless another holder has it. If the last holder did not {@link #release} it, every
     * stored entry may have started, and gets an attempt count of at least 1.
     *
     * @throws SetupException if this storage can never be used as it is
     */
    boolean tryLock();

    /** The name under which entries are staged for it. */
    String name();

    /** Proves that the storage can be written. */
    void probe();

    /** How many entries are stored. Makes no call to the storage. */
    long size();

    /** Brings {@link #size} up to date after another process has discarded entries. */
    default void recount() {}

    /** Commits the changes, and gives those of the arrived entries that were new, in order, with their positions. */
    List<StoredEntry> write(QueueChanges changes);

    /** Moves the first staged entries of that priority that are due to the end of the queue, and gives them in order. */
    List<StoredEntry> admit(StagingChange.Priority priority, Instant now, int limit);

    /** Replaces the payload of an entry whose job has ended for now, and sets its attempt count to 1. */
    void rewrite(long position, byte[] payload);

    /** As {@link #admit} for normal entries, together with the due bulk entries of their lanes, in the order of staging. */
    List<StoredEntry> admitInLaneOrder(Instant now, int limit);

    /** When the first staged entries are due. */
    StagedDue stagedDue();

    /** The first entries after a position. */
    List<StoredEntry> read(long after, int limit);

    /** Whether the entry at that position is still stored. Another process may have finished or discarded it. */
    default boolean contains(long position) {
        return read(position - 1, 1).stream().anyMatch(row -> row.position() == position);
    }

    /** The first entries of one lane in a range of positions that excludes its start. */
    List<StoredEntry> readLane(String lane, long after, long through, int limit);

    /** Whether other queues change the same sessions at the same time. */
    default boolean sharesSessions() {
        return false;
    }

    /** Takes a shared session for the entry at that position, until its finish is written, unless another has it. */
    default boolean tryLockSession(long position, String key) {
        return true;
    }

    /** The queue's failed entries, newest first. */
    List<FailedEntry> failed(int limit);

    /** Moves a failed entry to the end of the queue with an attempt count of 1, and tells whether there was one. */
    boolean replay(String id, Instant now);

    /**
     * Forgets the ids, failed entries and effects that are past their limits, and tells whether more is left to forget. Call it
     * every few seconds, also while idle: it erases the last copies of finished entries.
     */
    default boolean prune(Instant now) {
        return prune(now, false);
    }

    /** As {@link #prune(Instant)}. A durable store that is to keep its failed entries forgets none of them. */
    boolean prune(Instant now, boolean keepFailed);

    /** Records a clean stop. The interrupted positions, and all with a higher count, get an attempt count of 1. */
    void release(Collection<Long> interrupted);

    /** Gives up the lock and the connection. Throws nothing. */
    @Override
    void close();
}
