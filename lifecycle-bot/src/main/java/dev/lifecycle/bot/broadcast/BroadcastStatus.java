package dev.lifecycle.bot.broadcast;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A broadcast at one moment. Each recipient is counted by the first result; a replay changes no count.
 *
 * @param total the recipients. A chat that is listed twice counts twice until the broadcast comes to the second.
 * @param unreachable the chats that take no messages from the bot, such as users who have blocked it
 * @param failed the other messages that were refused or whose fate is unknown. They are kept among the failed ones.
 * @param endedAt null while messages may still go
 */
public record BroadcastStatus(
        String id,
        State state,
        long total,
        long sent,
        long unreachable,
        long failed,
        Instant startedAt,
        @Nullable Instant endedAt) {

    /** Whether it goes on. */
    public enum State {
        RUNNING,
        PAUSED,
        /** Every recipient has a result. */
        FINISHED,
        CANCELLED
    }

    /** The recipients that have no result. */
    public long remaining() {
        return total - sent - unreachable - failed;
    }
}
