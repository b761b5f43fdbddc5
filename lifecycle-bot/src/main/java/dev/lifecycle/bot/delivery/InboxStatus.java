package dev.lifecycle.bot.delivery;

import java.time.Duration;
import java.util.Map;

/**
 * An account's inbox at one moment.
 *
 * @param stored the unfinished updates
 * @param inMemory those of them that are running or queued for a worker
 * @param oldestAge how long ago the oldest arrived; zero with none
 * @param outcomes how many updates have ended in each way in this run
 */
public record InboxStatus(State state, long stored, int inMemory, Duration oldestAge, Map<Outcome, Long> outcomes) {

    /** What an inbox is doing. */
    public enum State {
        /** The bot is not running, or only sends. */
        CLOSED,
        /** Another process holds the account's lock. */
        STANDING_BY,
        /** This process holds the lock. */
        ACTIVE,
        /** It holds as many updates as it may, so intake pauses. */
        FULL,
        /** The storage cannot be used, so nothing is taken in or started. */
        UNREACHABLE
    }
}
