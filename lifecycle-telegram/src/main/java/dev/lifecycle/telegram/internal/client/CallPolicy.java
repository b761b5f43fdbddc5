package dev.lifecycle.telegram.internal.client;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How long a call keeps trying, and whether it gives way to others.
 *
 * @param patience how long after the call its last attempt may start; null for no limit
 * @param bulk whether it waits while there are interactive calls, for which a user is waiting
 */
public record CallPolicy(boolean retries, @Nullable Duration patience, boolean bulk) {

    /** One attempt. */
    public static final CallPolicy ONCE = new CallPolicy(false, null, false);

    /** Waits out flood limits, outages and a revoked token. */
    public static final CallPolicy UNTIL_CANCELLED = new CallPolicy(true, null, false);

    /** Gives up where it would have to wait longer than that. */
    public static CallPolicy within(Duration patience) {
        return new CallPolicy(true, patience, false);
    }

    /** The same, behind all interactive calls. */
    public CallPolicy asBulk() {
        return new CallPolicy(retries, patience, true);
    }
}
