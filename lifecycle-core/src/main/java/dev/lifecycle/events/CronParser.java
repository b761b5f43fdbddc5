package dev.lifecycle.events;

import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * Reads cron expressions. With Spring's parser it is {@code text -> CronExpression.parse(text)::next}. The scheduler
 * deals with time zones and daylight saving. Must be thread-safe.
 */
@FunctionalInterface
public interface CronParser {

    /** The times that one expression names. */
    @FunctionalInterface
    interface Times {

        /** The first one that is later than the given time, or null if there is none. */
        @Nullable
        LocalDateTime next(LocalDateTime after);
    }

    /**
     * Reads one expression.
     *
     * @throws IllegalArgumentException if it is malformed
     */
    Times parse(String expression);
}
