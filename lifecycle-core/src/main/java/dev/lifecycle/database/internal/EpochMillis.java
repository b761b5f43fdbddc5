package dev.lifecycle.database.internal;

import dev.lifecycle.database.WriteRejectedException;
import java.time.Instant;

/** The form in which moments are stored. */
public final class EpochMillis {

    private EpochMillis() {}

    /**
     * The milliseconds since 1970.
     *
     * @throws WriteRejectedException if they do not fit into 64 bits
     */
    public static long of(Instant moment) {
        try {
            return moment.toEpochMilli();
        } catch (ArithmeticException overflow) {
            throw new WriteRejectedException(
                    "The storage cannot hold the moment " + moment + ": its milliseconds since 1970 exceed 64 bits",
                    overflow);
        }
    }
}
