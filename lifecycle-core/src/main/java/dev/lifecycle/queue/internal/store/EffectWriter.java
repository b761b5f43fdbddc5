package dev.lifecycle.queue.internal.store;

import dev.lifecycle.queue.spi.FinishEffect;
import java.sql.SQLException;
import java.time.Instant;

/**
 * Writes one kind of {@link FinishEffect} in the transaction that finishes its entry.
 *
 * @param <T> the store's kind of transaction
 */
public interface EffectWriter<T, E extends FinishEffect> {

    /** The effects that it writes. */
    Class<E> kind();

    /** Writes the effect. If it throws, nothing of the transaction is written. */
    void write(T transaction, E effect) throws SQLException;

    /** Deletes what earlier effects wrote and has expired. */
    default void prune(T transaction, Instant now) throws SQLException {}
}
