package dev.lifecycle.bot.internal.broadcast;

import dev.lifecycle.bot.broadcast.BroadcastStatus;
import dev.lifecycle.bot.broadcast.BroadcastStatus.State;
import java.time.Instant;

/** A stored broadcast, for the transaction that has read it to change. Not thread-safe. */
public final class BroadcastRow {

    /** The value of {@link #endedAtMillis} while messages may still go. It sorts as the latest. */
    public static final long NOT_ENDED = Long.MAX_VALUE;

    public final String id;

    /** The id of its list of recipients. */
    public final long list;

    /** How long that list is. */
    public final long listed;

    public final long startedAtMillis;
    public long endedAtMillis = NOT_ENDED;
    public State state = State.RUNNING;

    /** How many of the list's recipients have been handed to the outbox or skipped. */
    public long passed;

    /** How many of its messages are in the outbox. */
    public long queued;

    /** How many of those carry a file. */
    public long uploads;

    public long sent;
    public long unreachable;
    public long failed;

    /** Creates one that has sent nothing. */
    public BroadcastRow(String id, long list, long listed, long startedAtMillis) {
        this.id = id;
        this.list = list;
        this.listed = listed;
        this.startedAtMillis = startedAtMillis;
    }

    /** Whether it has recipients to hand to the outbox now. */
    public boolean hasMoreToSend() {
        return state == State.RUNNING && passed < listed;
    }

    BroadcastStatus status() {
        return new BroadcastStatus(
                id,
                state,
                sent + unreachable + failed + queued + listed - passed,
                sent,
                unreachable,
                failed,
                Instant.ofEpochMilli(startedAtMillis),
                endedAtMillis == NOT_ENDED ? null : Instant.ofEpochMilli(endedAtMillis));
    }
}
