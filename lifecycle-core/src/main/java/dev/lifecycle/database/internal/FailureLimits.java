package dev.lifecycle.database.internal;

import dev.lifecycle.database.DatabaseOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How long and how many failed updates and messages a database keeps. Null means no limit. */
public record FailureLimits(
        @Nullable Duration retention, @Nullable Integer count) {

    static FailureLimits of(DatabaseOptions options) {
        return new FailureLimits(options.failedRetention(), options.failedLimit());
    }
}
