package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.WriteRejectedException;
import dev.lifecycle.queue.spi.FinishEffect;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** The writers of one store, each of which gets the effects of its kind. */
record EffectWriters<T>(List<EffectWriter<T, ?>> writers) {

    void write(T transaction, List<FinishEffect> effects) throws SQLException {
        for (FinishEffect effect : effects) {
            writeWith(writerOf(effect), transaction, effect);
        }
    }

    void prune(T transaction, Instant now) throws SQLException {
        for (EffectWriter<T, ?> writer : writers) {
            writer.prune(transaction, now);
        }
    }

    private EffectWriter<T, ?> writerOf(FinishEffect effect) {
        for (EffectWriter<T, ?> writer : writers) {
            if (writer.kind().isInstance(effect)) {
                return writer;
            }
        }
        throw new WriteRejectedException(
                "This queue has no writer for a " + effect.getClass().getName(), null);
    }

    private <E extends FinishEffect> void writeWith(EffectWriter<T, E> writer, T transaction, FinishEffect effect)
            throws SQLException {
        writer.write(transaction, writer.kind().cast(effect));
    }
}
