package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.bot.adapter.SendTerms;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * How long a call keeps trying, and whether it gives way to others.
 *
 * @param patience how long after the call its last attempt may start; null for no limit
 * @param mayBeSkipped whether the caller expects that it may not be attempted, so that no hook reports that as a failure
 * @param recall ends the call's patience when it completes
 */
public record CallPolicy(
        boolean retries,
        @Nullable Duration patience,
        Kind kind,
        boolean mayBeSkipped,
        @Nullable CompletionStage<?> recall) {

    /** What a call is to the bot's overall pace. */
    public enum Kind {
        /** It answers a user, so it may be part of a burst. */
        REPLY,
        /** The application has made it, perhaps in a loop. */
        DIRECT,
        /** Nobody waits for it, so it gets what the others leave. */
        BULK
    }

    /** One attempt. */
    public static final CallPolicy ONCE = new CallPolicy(false, null, Kind.DIRECT, false, null);

    /** Waits out flood limits, outages and a revoked token. */
    public static final CallPolicy UNTIL_CANCELLED = new CallPolicy(true, null, Kind.DIRECT, false, null);

    /** Gives up where it would have to wait longer than that. */
    public static CallPolicy within(Duration patience) {
        return new CallPolicy(true, patience, Kind.DIRECT, false, null);
    }

    /** As {@link #within}, for a reply that its caller will drop or send later. */
    public static CallPolicy unlessDelayedBeyond(Duration patience) {
        return new CallPolicy(true, patience, Kind.REPLY, true, null);
    }

    /** Waits as the terms of a stored message allow. */
    public static CallPolicy of(SendTerms terms) {
        return new CallPolicy(true, null, terms.bulk() ? Kind.BULK : Kind.REPLY, true, terms.recall());
    }

    /** The same, behind all other calls. */
    public CallPolicy asBulk() {
        return new CallPolicy(retries, patience, Kind.BULK, mayBeSkipped, recall);
    }

    /** The same, as a reply. */
    public CallPolicy asReply() {
        return new CallPolicy(retries, patience, Kind.REPLY, mayBeSkipped, recall);
    }
}
