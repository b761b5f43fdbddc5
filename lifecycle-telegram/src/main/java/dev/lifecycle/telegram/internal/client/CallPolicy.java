package dev.lifecycle.telegram.internal.client;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How long a call keeps trying, and whether it gives way to others.
 *
 * @param patience how long after the call its last attempt may start; null for no limit
 * @param bulk whether it waits while there are interactive calls, for which a user is waiting
 * @param mayBeSkipped whether the caller expects that it may not be attempted, so that no hook reports that as a failure
 */
public record CallPolicy(boolean retries, @Nullable Duration patience, boolean bulk, boolean mayBeSkipped) {

    /** One attempt. */
    public static final CallPolicy ONCE = new CallPolicy(false, null, false, false);

    /** Waits out flood limits, outages and a revoked token. */
    public static final CallPolicy UNTIL_CANCELLED = new CallPolicy(true, null, false, false);

    /** Gives up where it would have to wait longer than that. */
    public static CallPolicy within(Duration patience) {
        return new CallPolicy(true, patience, false, false);
    }

    /** As {@link #within}, for a call that its caller will drop or make later. */
    public static CallPolicy unlessDelayedBeyond(Duration patience) {
        return new CallPolicy(true, patience, false, true);
    }

    /** The same, behind all interactive calls. */
    public CallPolicy asBulk() {
        return new CallPolicy(retries, patience, true, mayBeSkipped);
    }
}
