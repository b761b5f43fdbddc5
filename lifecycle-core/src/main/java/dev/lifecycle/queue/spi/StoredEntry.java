package dev.lifecycle.queue.spi;

import org.jspecify.annotations.Nullable;

/**
 * An entry in the queue.
 *
 * @param position its place in arrival order, never used again in its queue; 0 until it is stored
 * @param lane entries of one lane run in order; null runs alone
 * @param attempts 0 if it has surely never started; else at least 1, plus the recorded starts that a crash cut short
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are told apart by position, and a copy per entry would cost.
public record StoredEntry(
        long position, String id, @Nullable String lane, byte[] payload, int attempts, long receivedAtMillis) {

    /** This entry at that position with that count. */
    public StoredEntry at(long newPosition, int newAttempts) {
        return new StoredEntry(newPosition, id, lane, payload, newAttempts, receivedAtMillis);
    }
}
