package dev.lifecycle.queue.internal.store;

import dev.lifecycle.database.WriteRejectedException;
import dev.lifecycle.queue.spi.FinishEffect;
import dev.lifecycle.queue.spi.StagingChange;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The writers of one store, each of which gets the effects of its kind. */
record EffectWriters<T>(List<EffectWriter<T, ?>> writers) {

    /** The writers of a store's own kinds of effect, and the one for staged entries, which every store has. */
    static <T> EffectWriters<T> of(List<EffectWriter<T, ?>> own, EffectWriter<T, StagingChange> staging) {
        List<EffectWriter<T, ?>> all = new ArrayList<>(own);
        all.add(staging);
        return new EffectWriters<>(all);
    }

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
